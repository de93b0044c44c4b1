"""The voice that solves puzzles.

It is a state machine. Each mode has a method that does a move's work and returns an event, and
`Solver.handle` alone turns an event into the next mode. The usual way round is:

    RESTING -> PROBING -> SEARCHING -> FOLLOWING -> RESTING
                                        |     ^
                                        v     |
                                       REPAIRING
"""

from edsgym._core.model cimport LOSS, WIN, Model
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
    NO_PUZZLE  # idling wins, or there is chance and no sprite to put it down to
    ROUTE_FOUND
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
    Finds a whole route by best-first width search, on what the avatar can affect.

    While idling is safe, it idles and grows one tree over many moves. It is certain while it does
    so, and while it follows a route that it has found, unless something random that it could meet
    is near. It checks a route under other seeds, and repairs it. At all other times it abstains.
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
    cdef bint vetoing  # it leaves the dodging to others, and vetoes what would spoil its search

    PARAMETERS = tuning.parameters_of("solver")

    def __init__(self, **parameters):
        self.specialise("solver", parameters)

    cdef int handle(self, Event event) except -1 nogil:
        """Make the transition that an event calls for."""
        if event == RESTED:
            self.mode, self.setbacks, self.followed = PROBING, 0, 0
            self.patience.note_new_probe()
            self.probe.begin(self.root, random_word(&self.rng))
        elif event in (PROBED, SETBACK):
            self.mode = SEARCHING
            self.finder.begin(False)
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
        self.rest, self.racing = 1, False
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
            if self.observer is None or not self.observer.random:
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
        if not self.vetoing:
            return frozenset()
        return self.valued_below(min(self.params.solver_harmless_dodge_value, self.worth))

    cdef int search(self) except -1 nogil:
        self.confidence, self.vetoing = 0, False
        if self.root.player_count > 1 or self.root.action_count > 0xFFFF:  # a move has 16 bits
            return 0
        if self.root.guesses_others and not self.is_working():
            self.racing |= not self.observer.sees_pieces(self.root)
        if self.racing:
            return 0
        self.patience.note_move(self.is_working())
        self.threatened = self.observer.is_threatened(self.root)
        if self.mode == RESTING and self.patience.now >= self.rest_until:
            self.handle(RESTED)
        if self.mode == PROBING:
            self.handle(self.run_probe())
        while self.is_working() and not self.confidence:
            self.handle(self.follow_route() if self.mode == FOLLOWING else self.think())
        if self.confidence and self.observer.random:
            self.avoid_hazards()
        return 0

    cdef inline bint is_working(self) noexcept nogil:
        return self.mode in (SEARCHING, REPAIRING, FOLLOWING)

    cdef Event run_probe(self) except RAISED nogil:
        """Do the work of PROBING."""
        self.patience.may_wait = False
        self.limit_budget(False)
        while not self.probe.done and affords(&self.budget, 2):
            self.probe.advance(&self.budget)
            if self.patience.starts_waiting():
                self.limit_budget(not self.observer.chance_matters())
        if self.probe.idling_wins or (self.observer.random and not self.root.kind_count):
            return NO_PUZZLE
        if self.probe.done:
            self.patience.set_deadline(self.rest == 1)
            return PROBED
        if self.patience.may_wait:
            return self.insist(self.root.idle_action)
        if self.allows(self.root.idle_action):
            self.choice = self.root.idle_action
        return NO_EVENT

    cdef Event think(self) except RAISED nogil:
        """Do the work of SEARCHING or REPAIRING."""
        self.limit_budget(self.patience.may_wait or self.mode == REPAIRING)
        self.finder.run()
        if self.mode == SEARCHING and self.finder.is_too_large():
            self.patience.futile, self.patience.deadline = True, self.patience.now
        elif self.mode == SEARCHING and self.observer.chance_matters():
            self.patience.deadline = min(self.patience.deadline, self.patience.chance_deadline())
        if self.finder.status() == UNFINISHED and self.patience.ticks_left() > 0:
            self.patience.waited += 1
            return self.insist(self.root.idle_action)
        if self.finder.status() == SOLVED:
            return ROUTE_FOUND
        if self.mode == REPAIRING:
            return self.lose_route()
        if self.finder.has_a_gain_to_settle_for():
            return ROUTE_FOUND
        if self.finder.ticks_since_probe() > self.params.solver_futile_ticks:
            self.patience.futile |= self.patience.may_wait and self.observer.random
        return NO_ROUTE

    cdef Event follow_route(self) except RAISED nogil:
        """Do the work of FOLLOWING: take the route's next step, if the rest still works."""
        cdef Snapshot snapshot
        cdef bint early = self.route.taken == 0 and self.patience.now < self.finder.departure
        cdef int found = self.route.taken
        if self.observer.random:
            self.limit_budget(self.patience.may_wait or self.followed)
            if not self.route.survey(&self.budget):
                return self.insist(self.root.idle_action)
            self.observer.observe(self.root, &snapshot)
            found = self.route.find(&snapshot, self.route.taken)
            self.route.taken = self.route.taken if found == OFF_ROUTE else found
        if self.route.is_stuck(self.patience.now, early):
            return self.lose_route()
        if found != OFF_ROUTE and self.route_works(early):
            return self.step_along()
        if early:
            return self.insist(self.root.idle_action)
        if self.finder.may_have_missed_its_time():
            return TOO_LATE
        if not self.observer.random:
            return FAILED
        if not self.route.winning or self.route.joined_by(&snapshot) != OFF_ROUTE:
            return self.lose_route()
        if self.followed:
            self.patience.allow_repair()
        return LEFT_ROUTE

    cdef Event step_along(self) noexcept nogil:
        cdef Event event = self.insist(self.route.waypoints[self.route.taken].move)
        self.route.taken, self.followed = self.route.taken + 1, self.followed + 1
        self.visits[self.choice] += 1  # for the rehearsal
        if self.observer.random:
            self.patience.note_progress()
        if self.observer.random and self.route.winning:  # its last step may yet fail
            return event
        return OUTDATED if self.route.taken == self.route.length else event

    cdef bint route_works(self, bint early) except -1 nogil:
        """Rehearse the route. One that the budget is too small for is trusted, once it is due."""
        cdef bint random = self.observer.random
        cdef int _, wins = 0, far = self.route.taken + self.params.solver_rehearsal_reach
        cdef int enough = self.params.solver_first_wins if random and not self.followed else 1
        for _ in range(self.params.solver_rehearsals if random else 1):
            if not self.route.rehearse(self.root, &self.rng, &self.budget):
                return not early
            if self.route.state.outcome_of(self.player) == WIN:
                wins += 1
            elif self.setbacks:  # no long route may last, but it can be repaired on the way
                wins += self.route.reached > far
            if wins == enough:
                return True
            if not self.route.winning and self.route.state.outcome_of(self.player) != LOSS:
                return self.route.state.score_of(self.player) >= self.finder.tree.best_score
        return False

    cdef Event lose_route(self) noexcept nogil:
        """Count a route that chance has undone, and decide whether to try again."""
        self.setbacks += 1
        if self.route.reached > self.params.solver_promising_reach:
            self.patience.note_progress()
        if self.followed > self.params.solver_reprobe_moves:
            self.insist(self.root.idle_action)
            return OUTDATED
        if self.setbacks >= self.params.solver_most_setbacks:
            self.patience.futile = True
            return FAILED
        return SETBACK if self.patience.ticks_left() > 0 else FAILED

    cdef int back_off(self, Event event) noexcept nogil:
        """Leave the game to the other voices, and return for how many ticks: more each time."""
        cdef int longest = self.params.solver_longest_rest
        self.rest = min(self.params.solver_rest_growth * self.rest, longest)
        if event == NO_PUZZLE:
            self.rest = longest
        if self.patience.may_wait and self.patience.ticks_left() >= 0:
            self.insist(self.root.idle_action)  # as it may have left them no budget
        if self.patience.may_wait and event == NO_ROUTE:  # thinking has had its turn
            return self.rest + self.patience.safe_ticks() // self.params.solver_rest_divisor
        return self.rest

    cdef Event insist(self, int action) noexcept nogil:
        """Choose the action with certainty, if it is legal."""
        if not self.allows(action):
            return ILLEGAL_MOVE
        self.choice, self.confidence = action, PRIORITY.solver_insists
        self.worth = self.values[action] = 1
        return NO_EVENT

    cdef void limit_budget(self, bint makes_the_move) noexcept nogil:
        cdef double share = self.params.solver_chance_share if self.observer.random else 1
        if self.threatened:
            share = self.params.solver_threatened_share
        elif not makes_the_move:
            share = self.params.solver_background_share
        ration(&self.budget, share)

    cdef int avoid_hazards(self) except -1 nogil:
        """Dodge, if a hazard is near or the next two moves can lose.

        If it has no route and some action is lethal, the other voices choose among the harmless.
        """
        cdef int next_move = self.root.idle_action
        if self.mode == FOLLOWING and 0 < self.route.taken < self.route.length:
            next_move = self.route.waypoints[self.route.taken].move
        if self.threatened or can_lose(self, self.observer, next_move):
            self.vetoing = dodge(self, self.observer) and self.mode != FOLLOWING
            self.confidence = 0 if self.vetoing else PRIORITY.solver_dodges
        return 0
