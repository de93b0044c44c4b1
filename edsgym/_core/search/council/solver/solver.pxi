"""The voice that solves puzzles.

It is a state machine. Each mode has a method that does a move's work and returns an event, and
`Solver.handle` alone turns an event into the next mode. The usual way round is:

    RESTING -> PROBING -> SEARCHING -> FOLLOWING -> RESTING
                                        |     ^
                                        v     |
                                       REPAIRING

While SEARCHING it may play a lead-in: the start of a line that scores or lasts, but does not win.
"""

from edsgym._core.model cimport NO_ACTION, Model
from edsgym._core.rng cimport random_word


cdef enum Mode:
    RESTING  # it abstains
    PROBING  # it finds out what is random, and for how long idling is safe
    SEARCHING  # for a route
    REPAIRING  # it searches for a way back to the route
    FOLLOWING  # the route


cdef enum Event:
    RAISED = -1  # a Python exception
    NO_EVENT
    RESTED
    PROBED
    NO_PUZZLE  # idling or luck wins, or there is chance and no sprite to put it down to
    ROUTE_FOUND
    LINE_FOUND  # which is worth starting on, though it does not win
    NO_ROUTE
    LEFT_ROUTE  # by chance
    TOO_LATE  # the route may have failed only for having been found after its departure
    SETBACK  # chance has undone the route, and there is time to find another
    FAILED  # the route does not work, and it is not to try again for now
    OUTDATED  # the route has ended, or the game has moved far on since the probe
    OVERRULED  # another action than its choice was played
    ILLEGAL_MOVE  # it cannot make the move that it needs


cdef class Solver(Specialist):
    """Solver(**parameters)\n--\n
    Finds a whole route, by best-first width search and an archive of states.

    It grows one search over many moves. Meanwhile it stands, or plays the start of its best line,
    or in a game of chance lets other voices move as long as they change nothing that it needs. It
    checks a route under other seeds, and repairs it. It is certain unless a hazard is near, or the
    win is so close that another voice may find one that scores more.
    """

    cdef Mode mode
    cdef Observer observer
    cdef Probe probe
    cdef Patience patience
    cdef RouteFinder finder
    cdef Route route
    cdef int rest, rest_until  # the length of its last rest after a failure, and the end of this
    cdef int setbacks, followed  # routes lost and moves made, since the last probe
    cdef bint racing  # against another player, with no puzzle to think about
    cdef bint threatened  # a hazard is near
    cdef bint yielding  # it leaves the move to others, and vetoes what would spoil its search
    cdef int keeps_until  # the tick until which it does so even with no route, as one has worked
    cdef int reserved_at  # when it first had a win close at hand, or -1
    cdef bint in_reserve  # it holds a win back, while the other voices look for more points

    PARAMETERS = tuning.parameters_of("solver")

    def __init__(self, **parameters):
        self.specialise("solver", parameters)

    cdef int handle(self, Event event) except -1 nogil:
        """Make the transition that an event calls for."""
        if event == RESTED:
            self.mode, self.setbacks, self.followed = PROBING, 0, 0
            self.patience.note_new_probe()
            self.finder.lead_end = 0
            self.probe.begin(self.root, random_word(&self.rng))
        elif event in (PROBED, SETBACK):
            self.mode = SEARCHING
            self.finder.begin(False)
        elif event == LINE_FOUND:
            self.finder.lead_in()
            self.patience.resume_at(self.finder.departure)
        elif event == TOO_LATE:
            self.mode = SEARCHING
            self.finder.begin_later()
        elif event == LEFT_ROUTE:
            self.mode = REPAIRING
            self.finder.begin(True)
        elif event == ROUTE_FOUND:
            self.mode = FOLLOWING
            self.finder.lay_route()
        elif event in (NO_PUZZLE, NO_ROUTE, FAILED):
            self.mode, self.rest_until = RESTING, self.patience.now + self.back_off(event)
        elif event == ILLEGAL_MOVE:
            self.mode, self.rest_until = RESTING, self.patience.now + 1
        elif event in (OUTDATED, OVERRULED):
            self.mode, self.rest_until = RESTING, 0
        return 0

    cdef int forget(self) except -1:
        self.observer = self.probe = self.patience = self.finder = self.route = None
        self.racing = self.postponed = self.keeps_until = 0
        self.rest, self.reserved_at = 1, -1
        return self.handle(OUTDATED)

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.finder is None:
            self.observer = Observer(real, self.player, self)
            self.probe, self.route = Probe(real, self.observer), Route(real, self.observer)
            self.patience = Patience(self.root, self.probe)
            self.finder = RouteFinder(self, self.patience, self.route)
        return 0

    cdef int follow(self, int action) except -1:
        """In a game of chance it keeps its work when overruled, as it can find its route again."""
        if self.confidence and action != self.choice:
            if self.observer is None or not self.observer.random or self.finder.is_leading():
                self.handle(OVERRULED)
        return 0

    cdef tuple intended(self):
        if not (self.mode == FOLLOWING and self.route.taken):
            return ()
        return tuple([
            self.route.waypoints[index].move
            for index in range(self.route.taken - 1, self.route.length)
        ])

    cdef frozenset vetoes(self):
        return self.valued_below(1e-9) if self.yielding else frozenset()

    cdef int search(self) except -1 nogil:
        self.confidence, self.yielding = 0, False
        if self.root.player_count > 1 or self.root.action_count > 0xFFFF:  # a move has 16 bits
            return 0
        if self.root.guesses_others and not self.is_working():
            self.racing |= not self.observer.sees_pieces(self.root)
        if self.racing:
            return 0
        self.patience.note_move(self.is_working())
        self.threatened = self.is_threatened()
        self.review_reserve()
        if self.patience.now < self.keeps_until:  # it is a puzzle, whatever chance has done
            self.patience.futile, self.rest_until = False, min(self.rest_until, self.patience.now)
        if self.mode == RESTING and self.patience.now >= self.rest_until:
            self.handle(RESTED)
        if self.mode == PROBING:
            self.handle(self.run_probe())
        while self.is_working() and not (self.confidence or self.yielding):
            self.handle(self.follow_route() if self.mode == FOLLOWING else self.think())
        if not self.confidence and self.patience.now < self.keeps_until:
            self.choice, self.yielding = self.idle_action(), True
        if self.yielding or self.confidence and self.threatened:
            value_others(self, self.observer)
        return 0

    cdef void review_reserve(self) noexcept nogil:
        """An exact route is not held back near danger, where a veto could undo it."""
        cdef int until = max(self.reserved_at, self.patience.scored_at) + self.params.win_patience
        self.in_reserve = self.reserved_at >= 0 and self.patience.now <= until
        if self.mode == FOLLOWING and not self.observer.random:
            self.in_reserve &= not (self.threatened or self.observer.momentum)
            self.threatened = False

    cdef inline bint is_working(self) noexcept nogil:
        return self.mode in (SEARCHING, REPAIRING, FOLLOWING)

    cdef Event run_probe(self) except RAISED nogil:
        """Do the work of PROBING."""
        self.patience.may_wait = False
        self.limit_budget(False)
        while not self.probe.done and affords(&self.budget, 2):
            self.probe.advance(&self.budget)
            if self.patience.starts_waiting():
                self.limit_budget(True)
        if self.probe.idling_wins or (self.observer.random and not self.root.kind_count):
            return NO_PUZZLE
        if self.probe.done:
            self.patience.set_deadline(self.rest == 1)
            return PROBED
        if self.patience.may_wait:
            return self.wait()
        if self.allows(self.root.idle_action):
            self.choice = self.root.idle_action
        return NO_EVENT

    cdef Event think(self) except RAISED nogil:
        """Do the work of SEARCHING or REPAIRING."""
        cdef bint leading = self.finder.is_leading()
        if self.mode == SEARCHING and self.finder.is_outgrown():
            self.patience.note_progress()
            self.finder.begin(False)
        self.limit_budget(self.patience.may_wait or self.mode == REPAIRING or leading)
        self.finder.run()
        if self.mode == SEARCHING and self.finder.is_too_large():
            self.patience.futile, self.patience.deadline = True, self.patience.now
        elif self.mode == SEARCHING and self.observer.chance_matters() and not leading:
            self.patience.deadline = min(self.patience.deadline, self.patience.chance_deadline())
        elif self.threatened and not self.observer.random:
            self.patience.deadline = self.patience.now
        if self.finder.status() == SOLVED:
            return ROUTE_FOUND
        if leading or self.finder.status() == UNFINISHED and self.patience.ticks_left() > 0:
            self.patience.waited += not leading
            return self.wait()
        if self.mode == REPAIRING:
            return self.lose_route()
        if self.finder.has_a_line():
            return LINE_FOUND
        if self.finder.ticks_since_probe() > self.params.solver_futile_ticks:
            self.patience.futile |= self.patience.may_wait and self.observer.random
        return NO_ROUTE

    cdef Event follow_route(self) except RAISED nogil:
        """Do the work of FOLLOWING: take the route's next step, if the rest still works."""
        cdef Snapshot snapshot
        cdef bint early = self.route.taken == 0 and self.patience.now < self.finder.departure
        cdef int found = self.route.taken
        if early and (self.finder.is_leading() or self.observer.momentum):
            return self.wait()
        if self.observer.random:
            self.limit_budget(self.patience.may_wait or self.followed)
            if not self.route.survey(&self.budget):
                return self.wait()
            if self.route.aimless and self.route.length > self.params.solver_rehearsal_reach:
                return NO_PUZZLE
            self.observer.observe(self.root, &snapshot)
            found = self.route.find(&snapshot, self.route.taken)
            self.route.taken = self.route.taken if found == OFF_ROUTE else found
        if self.route.is_stuck(self.patience.now, early):
            return self.lose_route()
        cdef bint is_new = self.observer.chance_matters() and not self.followed
        cdef Verdict verdict = FAILS
        if found != OFF_ROUTE:
            verdict = self.route.check(self.root, is_new, self.setbacks, &self.rng, &self.budget)
        if verdict == UNCHECKED and is_new:
            return self.wait()
        if verdict == WORKS or verdict == UNCHECKED and not early:
            return self.step_along()
        if early:
            return self.wait()
        if self.finder.may_have_missed_its_time():
            return TOO_LATE
        if not self.observer.random:
            return FAILED
        if self.route.joined_by(&snapshot) != OFF_ROUTE:
            return self.lose_route()
        if self.observer.momentum:  # the same place at another speed is not on the route
            return OUTDATED
        self.patience.allow_repair()
        return LEFT_ROUTE

    cdef Event step_along(self) noexcept nogil:
        cdef int left = self.route.length - self.route.taken
        cdef bint is_near = left <= self.params.solver_reserve_moves
        cdef bint may_gain = self.observer.chance_matters() or not self.probe.is_still()
        may_gain &= self.observer.points and (is_near or self.is_timed())
        if may_gain and self.reserved_at < 0:
            self.reserved_at = self.patience.now
            self.review_reserve()
        cdef bint unheard = self.patience.now < self.reserved_at + self.params.solver_hearing_ticks
        if left == 1 and self.in_reserve and unheard and not self.threatened:
            return self.wait()
        cdef Event event = self.insist(self.route.waypoints[self.route.taken].move)
        if 0 < self.confidence < PRIORITY.solver_insists and (is_near or not self.is_timed()):
            self.confidence = self.priority_of_win(self.route.score, left)
        self.route.taken, self.followed = self.route.taken + 1, self.followed + 1
        self.visits[self.choice] += 1  # for the rehearsal
        if self.observer.random:
            self.patience.note_progress()
            if self.observer.sees_pieces(self.root):
                self.keeps_until = self.patience.now + self.params.solver_keeping_ticks
            return event  # as its last step may yet fail
        return OUTDATED if self.route.taken == self.route.length else event

    cdef Event lose_route(self) noexcept nogil:
        """Count a route that chance has undone, and decide whether to try again."""
        self.setbacks += 1
        if self.route.reached > self.params.solver_rehearsal_reach // 2:
            self.patience.note_progress()
        if self.followed > self.params.solver_reprobe_moves:
            self.wait()
            return OUTDATED
        if self.setbacks >= self.params.solver_most_setbacks:
            self.patience.futile = True
            return FAILED
        return SETBACK if self.patience.ticks_left() > 0 else FAILED

    cdef int back_off(self, Event event) noexcept nogil:
        """Leave the game to the other voices, and return for how many ticks: more each time."""
        cdef int longest = self.params.solver_longest_rest
        self.rest = min(2 * self.rest, longest)
        if event == NO_PUZZLE:
            self.rest = longest
        if self.patience.may_wait and self.patience.ticks_left() >= 0:
            self.wait()  # as it may have left them no budget
        if self.patience.may_wait and event == NO_ROUTE:  # thinking has had its turn
            return self.rest + self.patience.safe_ticks() // self.params.solver_rest_divisor
        return self.rest

    cdef Event insist(self, int action) noexcept nogil:
        """Choose the action, if it is legal."""
        if not self.allows(action):
            return ILLEGAL_MOVE
        self.choice, self.confidence = action, PRIORITY.solver_insists
        if self.in_reserve or self.threatened:
            self.confidence = PRIORITY.solver_bides if self.is_timed() else PRIORITY.solver_works
        self.worth = self.values[action] = 1
        return NO_EVENT

    cdef inline bint is_timed(self) noexcept nogil:
        """Say whether the win comes by itself, to an avatar that gets by until then."""
        return self.route.untouched and self.observer.random and not self.observer.momentum

    cdef Event wait(self) noexcept nogil:
        """Pass a tick before the departure."""
        cdef Event event = self.insist(self.finder.move_at(self.patience.now))
        if self.finder.is_leading():
            return OUTDATED if self.threatened and self.observer.random else event
        if event == NO_EVENT and self.lets_others_move():
            self.confidence, self.yielding = 0, True
        return event

    cdef bint lets_others_move(self) noexcept nogil:
        """Say whether they may move while it waits. With chance, it can find its route again."""
        if not self.observer.random or self.finder.is_leading():
            return False
        if self.threatened:
            return True
        if self.mode in (REPAIRING, FOLLOWING) or self.in_reserve or self.observer.momentum:
            return False
        cdef bint has_stood = self.finder.ticks_since_probe() >= self.params.solver_standing_ticks
        return has_stood and not self.observer.sees_pieces(self.root)

    cdef void limit_budget(self, bint makes_the_move) noexcept nogil:
        cdef double share = 1
        if self.threatened and self.observer.random:
            share = self.params.solver_threatened_share
        elif not makes_the_move or self.in_reserve or self.threatened or self.lets_others_move():
            share = self.params.solver_background_share
        ration(&self.budget, share)

    cdef int planned_move(self, int ahead) noexcept nogil:
        cdef int tick = self.patience.now + ahead, index = self.route.taken + ahead
        if self.mode != FOLLOWING or self.route.taken == 0 and tick < self.finder.departure:
            return self.finder.move_at(tick)
        return self.route.waypoints[min(index, self.route.length - 1)].move

    cdef bint is_threatened(self) except -1 nogil:
        """Say whether a hazard is near, or its next moves can lose. An exact route cannot."""
        cdef int idle = self.root.idle_action, ticks = self.params.solver_watch_ticks
        if self.observer.is_threatened(self.root):
            return True
        if self.mode == RESTING or idle == NO_ACTION:
            return False
        if self.mode == FOLLOWING and not self.observer.random:  # but a veto could leave it idle
            return self.reserved_at >= 0 and can_lose(self, self.observer, idle, idle, ticks)
        ticks = 2 if self.mode == FOLLOWING or self.finder.is_leading() else ticks
        return can_lose(self, self.observer, self.planned_move(0), self.planned_move(1), ticks)
