"""A width search that is spread over many moves, while the real game goes on."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport NO_ACTION, Model
from edsgym._core.rng cimport random_word
from edsgym._core.search.council.parameters cimport Parameters


cdef class RouteFinder:
    """Searches from the state as it will be at the departure, after a lead-in or after idling."""

    cdef Lines lines
    cdef WidthSearch search
    cdef int departure  # the tick on which the avatar is to set out
    cdef bint started  # the search is from that tick

    cdef const Parameters* params
    cdef SearchBudget* budget  # the Solver's, as are the next two
    cdef uint64_t* rng
    cdef Model root
    cdef Observer observer
    cdef Probe probe
    cdef Patience patience
    cdef Route route
    cdef Model origin  # of the search
    cdef int delay, started_at
    cdef int wins, improved_at  # those that it has seen the search find, and the tick of the last
    cdef bint repairing  # it looks for a way back to the route
    cdef bint found_late  # the route was found after the departure, as nothing seemed to change
    cdef bint time_matters  # such a route has failed, so there is a clock that does not show
    cdef Buffer moves  # of the best line of the last search, whose start is the lead-in
    cdef int move_count, lead_start, lead_end  # the last two are ticks

    def __cinit__(
        self, Specialist voice not None, Patience patience not None, Route route not None
    ):
        self.params, self.budget, self.rng = &voice.params, &voice.budget, &voice.rng
        self.root, self.observer, self.probe = patience.root, patience.observer, patience.probe
        self.patience, self.route, self.origin = patience, route, self.root.clone()
        self.lines = Lines(self.root, self.observer)

    def __dealloc__(self):
        free(self.moves.data)

    cdef inline SearchStatus status(self) noexcept nogil:
        return self.lines.status if self.started else UNFINISHED

    cdef inline int ticks_since_probe(self) noexcept nogil:
        return self.patience.now - self.probe.start.steps_taken()

    cdef inline bint is_leading(self) noexcept nogil:
        return self.patience.now < self.lead_end

    cdef inline int move_at(self, int tick) noexcept nogil:
        if self.lead_start <= tick < self.lead_end:
            return (<uint16_t*>self.moves.data)[tick - self.lead_start]
        return self.root.idle_action

    cdef int begin(self, bint repairing) except -1 nogil:
        """Begin a new search from the present state."""
        self.repairing, self.delay, self.lead_end = repairing, 0, 0
        return self.set_departure(self.patience.now)

    cdef int lead_in(self) except -1 nogil:
        """Play the first half of the best line, and meanwhile search on from there.

        The other half shows that those moves are safe, and leaves its gains still to be had.
        """
        self.lead_start = max(self.patience.now, self.departure)
        self.lead_end = self.lead_start + (self.move_count + 1) // 2
        return self.set_departure(self.lead_end)

    cdef int begin_later(self) except -1 nogil:
        """Search again after a route has come too late, from far enough ahead to be in time."""
        self.repairing, self.time_matters = False, True
        cdef int taken = self.patience.now - self.started_at
        return self.put_off(2 * taken)

    cdef int put_off(self, int delay) except -1 nogil:
        self.delay = delay
        return self.set_departure(min(self.patience.now + delay, self.patience.deadline))

    cdef int set_departure(self, int tick) except -1 nogil:
        self.departure, self.started = tick, False
        self.origin.load(self.root)
        return self.origin.reseed(random_word(self.rng))

    cdef int run(self) except -1 nogil:
        """Search on, until the budget ends or the search is finished."""
        self.catch_up()
        while affords(self.budget, 1):
            if self.origin.steps_taken() < self.departure and not self.origin.ended():
                take_step(self.origin, self.move_at(self.origin.steps_taken()), self.budget)
            elif self.origin.ended() and self.observer.random:
                self.set_departure(self.departure)
            elif not self.started:
                self.start_search()
            elif self.search.coarse and self.has_had_coarse_turn():
                self.search.refine()
            elif self.lines.status == UNFINISHED:
                self.search.run(self.budget)
            else:
                break
        if self.started and self.lines.wins:
            self.hold_win()
        return 0

    cdef void hold_win(self) noexcept nogil:
        """Keep a win in reserve while better ones keep coming, and the time costs nothing."""
        if self.lines.wins > self.wins:
            self.wins, self.improved_at = self.lines.wins, self.patience.now
        cdef bint is_due = self.patience.now >= self.departure and not self.probe.is_still()
        is_due |= self.patience.now >= self.improved_at + self.params.solver_improving_ticks
        if is_due or self.patience.ticks_left() <= 0 or self.lines.status != UNFINISHED:
            self.lines.status = SOLVED

    cdef int start_search(self) except -1 nogil:
        cdef int played = self.lead_end - self.lead_start
        if self.departure != self.lead_end or not self.lead_end:
            played, self.move_count = 0, self.probe.idle_moves(self.departure, &self.moves)
        self.origin.reseed(random_word(self.rng))
        self.lines.begin(self.origin, self.patience.is_hurried())
        self.lines.greedy = not (self.repairing or self.observer.chance_matters())
        self.started, self.started_at, self.wins = True, self.patience.now, 0
        with gil:
            self.lines.target = self.route if self.repairing else None
        return self.search.begin(
            not self.repairing, self.probe.is_still(), random_word(self.rng),
            <uint16_t*>self.moves.data + played, self.move_count - played,
        )

    cdef int catch_up(self) except -1 nogil:
        """Make sure that the search's table is large enough, and is not of a time gone by."""
        cdef bint large = self.patience.may_wait or self.is_leading()
        if self.search is None or large > self.search.large:
            with gil:
                self.search, self.started = WidthSearch(self.lines, large), False
        cdef bint rejoins = self.observer.chance_matters() and not self.observer.momentum
        cdef bint moves_on = not (self.probe.is_still() or rejoins)
        if self.patience.now > self.departure and (self.time_matters or moves_on):
            self.put_off(
                max(self.params.solver_delay_growth * self.delay, self.params.solver_first_delay)
            )
        return 0

    cdef inline bint has_had_coarse_turn(self) noexcept nogil:
        cdef int spent = self.ticks_since_probe(), whole = spent + self.patience.ticks_left()
        return self.params.solver_coarse_share * whole < spent <= whole

    cdef bint is_outgrown(self) noexcept nogil:
        """Say whether another voice has picked something up since the search began."""
        cdef int player = self.observer.player, most = self.params.map_most_stock
        if not self.started or self.patience.scored_at <= self.started_at or self.is_leading():
            return False
        return avatar_in(self.root, player, most).stock > avatar_in(self.origin, player, most).stock

    cdef bint is_too_large(self) noexcept nogil:
        """Say whether the search is too slow to matter, or the game too long to leave it time."""
        cdef const Parameters* params = self.params
        cdef int spent = self.patience.now - self.started_at, left = self.patience.ticks_left()
        if not self.patience.may_wait or self.observer.momentum or self.is_leading():
            return False
        if not self.started or self.lines.status or self.lines.wins or self.search.walked_out:
            return False
        cdef double needed = params.solver_length_margin * self.search.expected_length
        if self.patience.now + needed > self.probe.safe_until:
            return True
        if spent < params.solver_speed_sample_ticks or left <= params.solver_least_saved_ticks:
            return False
        cdef double nodes = <double>self.search.opened_count * (spent + left) / (spent + 1)
        return nodes < <double>params.solver_least_nodes * self.search.breadth

    cdef bint has_a_line(self) except -1 nogil:
        """Say whether it has found a sure way to score or to live on, though none to win."""
        if not self.started or self.observer.chance_matters() and not self.observer.momentum:
            return False
        self.move_count = self.lines.trace(self.lines.best, 0, &self.moves)
        if self.lines.hurried:  # where there is chance, a line that lasts may be just lucky
            if self.root.guesses_others or self.observer.random and not self.observer.momentum:
                return False
            return self.move_count >= self.params.solver_least_line
        cdef bint thorough = self.ticks_since_probe() > self.params.solver_settle_ticks
        thorough &= not self.patience.futile or self.observer.momentum
        thorough |= self.search.walked_out and self.root.idle_action == NO_ACTION
        return thorough and self.lines.best_score > self.origin.score_of(self.observer.player)

    cdef int lay_route(self) except -1 nogil:
        """Make the way to the best node the route."""
        cdef Buffer* moves = &self.search.trail
        cdef int count = self.lines.trace(self.lines.best, 0, moves)
        if self.lines.joined == OFF_ROUTE:
            self.route.score = self.lines.best_score
        if not self.repairing:
            self.route.least_left = INT_MAX
        self.found_late = self.patience.now > self.departure
        return self.route.lay(self.origin, <uint16_t*>moves.data, count, self.lines.joined)

    cdef bint may_have_missed_its_time(self) noexcept nogil:
        """Say whether a hidden clock could explain why the route fails, with time to try again."""
        if self.time_matters or self.observer.chance_matters():
            return False
        return self.found_late and self.patience.ticks_left() > 0
