"""A width search that is spread over many moves, while the real game goes on."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport NO_ACTION, Model
from edsgym._core.rng cimport random_word
from edsgym._core.search.council.parameters cimport Parameters


cdef class RouteFinder:
    """Searches from the state as it will be when the avatar sets out, if it idles until then."""

    cdef WidthSearch tree
    cdef int departure  # the tick on which the avatar is to set out
    cdef bint started  # the tree is a search from that tick

    cdef const Parameters* params
    cdef SearchBudget* budget  # the Solver's, as are the next two
    cdef uint64_t* rng
    cdef Model root
    cdef Observer observer
    cdef Probe probe
    cdef Patience patience
    cdef Route route
    cdef Model origin  # of the search
    cdef int delay, attempt, started_at
    cdef bint repairing  # it looks for a way back to the route
    cdef bint coarse  # it overlooks clutter
    cdef bint found_late  # the route was found after the departure, as nothing seemed to change
    cdef bint time_matters  # such a route has failed, so there is a clock that does not show
    cdef Buffer moves

    def __cinit__(
        self, Specialist voice not None, Patience patience not None, Route route not None
    ):
        self.params, self.budget, self.rng = &voice.params, &voice.budget, &voice.rng
        self.root, self.observer, self.probe = patience.root, patience.observer, patience.probe
        self.patience, self.route, self.origin = patience, route, self.root.clone()

    def __dealloc__(self):
        free(self.moves.data)

    cdef inline SearchStatus status(self) noexcept nogil:
        return self.tree.status if self.started else UNFINISHED

    cdef inline int ticks_since_probe(self) noexcept nogil:
        return self.patience.now - self.probe.start.steps_taken()

    cdef int begin(self, bint repairing) except -1 nogil:
        """Begin a new search from the present state."""
        self.repairing, self.coarse, self.attempt, self.delay = repairing, not repairing, 0, 0
        return self.set_departure(self.patience.now)

    cdef int begin_later(self) except -1 nogil:
        """Search again after a route has come too late, from far enough ahead to be in time."""
        self.repairing, self.time_matters = False, True
        cdef int taken = self.patience.now - self.started_at
        return self.put_off(self.params.solver_late_delay_factor * taken)

    cdef int put_off(self, int delay) except -1 nogil:
        self.delay = delay
        return self.set_departure(min(self.patience.now + delay, self.patience.deadline))

    cdef int set_departure(self, int tick) except -1 nogil:
        self.departure, self.started = tick, False
        self.origin.load(self.root)
        return self.origin.reseed(random_word(self.rng))

    cdef int run(self) except -1 nogil:
        """Search on, until the budget ends or the search is finished."""
        cdef int attempts = 1 if self.root.idle_action == NO_ACTION else self.params.solver_attempts
        self.catch_up()
        while affords(self.budget, 1):
            if self.origin.steps_taken() < self.departure and not self.origin.ended():
                take_step(self.origin, self.root.idle_action, self.budget)
            elif self.origin.ended() and self.observer.random:
                self.set_departure(self.departure)
            elif not self.started:
                self.origin.reseed(random_word(self.rng))
                self.tree.begin(self.origin, self.attempt, self.coarse, self.probe.last_event())
                self.tree.has_target = self.repairing
                self.started, self.started_at = True, self.patience.now
            elif self.coarse and self.has_had_coarse_turn():
                self.coarse = self.tree.coarse = False
                self.started = not self.observer.overlooked
            elif self.tree.status == UNFINISHED:
                self.tree.run(self.budget)
            elif self.tree.status == EXHAUSTED and self.attempt + 1 < attempts:
                self.attempt, self.started = self.attempt + 1, False  # timing may be what it lacks
            else:
                break
        return 0

    cdef int catch_up(self) except -1 nogil:
        """Make sure that the tree is large enough, and is not of a time gone by."""
        if self.tree is None or self.patience.may_wait > self.tree.large:
            with gil:
                self.tree = WidthSearch(self.root, self.observer, self.patience.may_wait)
                self.tree.target = self.route
        if self.patience.now > self.departure and (self.time_matters or not self.probe.is_still()):
            self.put_off(
                max(self.params.solver_delay_growth * self.delay, self.params.solver_first_delay)
            )
        return 0

    cdef inline bint has_had_coarse_turn(self) noexcept nogil:
        if self.tree.status != UNFINISHED:
            return self.tree.status != SOLVED
        cdef int spent = self.ticks_since_probe(), whole = spent + self.patience.ticks_left()
        return self.params.solver_coarse_share * whole < spent <= whole

    cdef bint is_too_large(self) noexcept nogil:
        """Say whether the search is too slow to matter, or the game too long to leave it time."""
        cdef const Parameters* params = self.params
        cdef int spent = self.patience.now - self.started_at, left = self.patience.ticks_left()
        if self.attempt or not (self.patience.may_wait and self.started):
            return False
        if self.tree.status != UNFINISHED:
            return False
        cdef double needed = params.solver_length_margin * self.tree.expected_length
        if self.patience.now + needed > self.probe.safe_until:
            return True
        if spent < params.solver_speed_sample_ticks or left <= params.solver_least_saved_ticks:
            return False
        cdef double nodes = <double>self.tree.opened_count * (spent + left) / (spent + 1)
        return nodes < <double>params.solver_least_nodes * self.tree.breadth

    cdef bint has_a_gain_to_settle_for(self) noexcept nogil:
        """Say whether a thorough search has found a sure way to score, though none to win."""
        cdef bint thorough = self.ticks_since_probe() > self.params.solver_settle_ticks
        thorough |= self.status() == EXHAUSTED and self.root.idle_action == NO_ACTION
        return self.started and thorough and self.tree.best and not self.observer.chance_matters()

    cdef int lay_route(self) except -1 nogil:
        """Make the way to the best node the route."""
        cdef int count = self.tree.trace(self.tree.best, 0, &self.moves)
        if not self.repairing:
            self.route.least_left = INT_MAX
        self.route.winning = self.status() == SOLVED
        self.found_late = self.patience.now > self.departure
        return self.route.lay(self.origin, <uint16_t*>self.moves.data, count, self.tree.joined)

    cdef bint may_have_missed_its_time(self) noexcept nogil:
        """Say whether a hidden clock could explain why the route fails, with time to try again."""
        if self.time_matters or self.observer.chance_matters():
            return False
        return self.found_late and self.patience.ticks_left() > 0
