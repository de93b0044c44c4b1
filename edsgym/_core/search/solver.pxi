"""The voice that solves deterministic games."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport LOSS, NO_ACTION, WIN, Model
from edsgym._core.rng cimport random_word


cdef enum Task:
    REST
    PROBE
    SEARCH
    FOLLOW

cdef enum:
    LEISURE = 200  # it stands and thinks only if idling is safe for this many ticks
    LONGEST_RESTLESS_WAIT = 170  # where things move meanwhile, more may be lost than shows
    FIRST_WAIT = 8
    MOST_PHASES = 27
    LONGEST_REST = 64

cdef double HURRIED_SHARE = 0.5  # of the budget, while other voices have the move to make


cdef class Solver(Specialist):
    """Solver()\n--\n
    Best-first width search, for games that it observes to be deterministic.

    While idling is safe, it idles and grows one tree over many moves. It is certain while it does
    so, and while it follows a route that it has found. At all other times it abstains.
    """

    cdef Task task
    cdef Probe probe
    cdef WidthSearch tree
    cdef Model origin  # of the search: the state as it will be on the tick of `departure`
    cdef int now, rest, rest_until, wait, departure, deadline, phases
    cdef bint planted, may_wait
    cdef Buffer route
    cdef int route_length, route_taken

    def __init__(self):
        self.specialise({})

    def __dealloc__(self):
        free(self.route.data)

    cdef int forget(self) except -1:
        self.probe = self.tree = self.origin = None
        self.task, self.rest, self.rest_until = REST, 1, 0
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.probe is None:
            self.probe, self.origin = Probe(real), real.clone()
        return 0

    cdef int follow(self, int action) except -1:
        if self.confidence and action != self.choice:  # overruled
            self.task, self.rest_until = REST, 0
        return 0

    cdef tuple intended(self):
        cdef const uint16_t* route = <uint16_t*>self.route.data
        if not (self.task == FOLLOW and self.route_taken):
            return ()
        return tuple([route[index] for index in range(self.route_taken - 1, self.route_length)])

    cdef int search(self) except -1 nogil:
        self.now, self.confidence = self.root.steps_taken(), 0
        if self.root.player_count > 1 or self.root.action_count > 0xFFFF:
            return 0
        if self.task == REST and self.now >= self.rest_until:
            self.probe.begin(self.root, self.player, random_word(&self.rng))
            self.task = PROBE
        if self.task == PROBE:
            self.investigate()
        if self.task == SEARCH:
            self.think()
        if self.task == FOLLOW:
            self.go_on()
        return 0

    cdef void insist(self, int action) noexcept nogil:
        if self.allows(action):
            self.choice, self.confidence = action, 1
            self.worth = self.values[action] = 1

    cdef void retire(self) noexcept nogil:
        """Leave the game to others, for longer each time."""
        self.rest = min(2 * self.rest, <int>LONGEST_REST)
        self.task, self.rest_until = REST, self.now + self.rest
        if self.may_wait and self.now <= self.deadline:  # it may have left them no budget
            self.insist(self.root.idle_action)

    cdef int investigate(self) except -1 nogil:
        cdef int safe, patience
        self.may_wait = False
        ration(&self.budget, HURRIED_SHARE)
        while not self.probe.done and affords(&self.budget, 2):
            self.probe.advance(&self.budget)
            if not self.may_wait and self.probe.safe_until - self.now > LEISURE:
                self.may_wait = True
                self.deadline = self.now
                ration(&self.budget, 1)
        if self.probe.random or self.probe.idling_wins:
            self.rest = LONGEST_REST
            self.retire()
        elif self.probe.done:
            safe = self.probe.safe_until - self.now
            # Where time is short it still risks a little, on its first attempt.
            patience = safe // 2 if self.may_wait else safe // 8 if self.rest == 1 else 0
            self.deadline = self.now + patience
            self.may_wait = self.deadline > self.now
            if not self.probe.still:
                self.deadline = min(self.deadline, self.now + LONGEST_RESTLESS_WAIT)
            self.task, self.phases, self.wait = SEARCH, 1, 0
            self.set_out(self.now)
        elif self.may_wait:
            self.insist(self.root.idle_action)
        elif self.allows(self.root.idle_action):
            self.choice = self.root.idle_action
        return 0

    cdef int set_out(self, int departure) except -1 nogil:
        self.departure, self.planted = departure, False
        return self.origin.load(self.root)

    cdef int think(self) except -1 nogil:
        if self.tree is None or self.may_wait > self.tree.large:
            with gil:
                self.tree = WidthSearch(self.root, self.may_wait)
        if self.now > self.departure and not self.probe.still:  # the tree is of a time gone by
            self.wait = max(4 * self.wait, <int>FIRST_WAIT)
            self.set_out(min(self.now + self.wait, self.deadline))
        ration(&self.budget, 1 if self.may_wait else HURRIED_SHARE)
        self.grow()
        cdef Verdict verdict = self.tree.verdict if self.planted else SEARCHING
        cdef bint thorough = self.planted and self.now > self.probe.start.steps_taken() + FIRST_WAIT
        thorough |= verdict == EXHAUSTED and self.root.idle_action == NO_ACTION
        if verdict == SEARCHING and self.now < self.deadline:
            self.insist(self.root.idle_action)
        elif verdict == SOLVED or (thorough and self.tree.best):  # to a win, or else to a gain
            self.route_length = self.tree.trace(self.tree.best, 0, &self.route)
            self.task, self.route_taken = FOLLOW, 0
        else:
            self.retire()
            if self.may_wait:  # thinking has had its turn
                self.rest_until += (self.probe.safe_until - self.now) // 4
        return 0

    cdef int grow(self) except -1 nogil:
        cdef int most_phases = 1 if self.root.idle_action == NO_ACTION else MOST_PHASES
        while affords(&self.budget, 1):
            if self.origin.steps_taken() < self.departure and not self.origin.ended():
                self.origin.advance(self.root.idle_action)
                spend(&self.budget)
            elif not self.planted:
                self.tree.begin(self.origin, self.player, self.probe.restless, self.phases)
                self.planted = True
            elif self.tree.verdict == SEARCHING:
                self.tree.run(&self.budget)
            elif self.tree.verdict == EXHAUSTED and self.phases < most_phases:
                self.phases, self.planted = 3 * self.phases, False  # timing may be what it lacks
            else:
                break
        return 0

    cdef int go_on(self) except -1 nogil:
        """Rehearse the rest of the route with fresh luck, and take a step if it still works."""
        cdef const uint16_t* route = <uint16_t*>self.route.data
        cdef int index = self.route_taken
        cdef bint early = self.route_taken == 0 and self.now < self.departure
        self.restart()
        while index < self.route_length and affords(&self.budget, 1):
            self.play(route[index])
            index += 1
        cdef bint works = self.state.outcome_of(self.player) == WIN
        if self.tree.verdict != SOLVED and self.state.outcome_of(self.player) != LOSS:
            works |= self.state.score_of(self.player) >= self.tree.best_score
        if works or (index < self.route_length and not early):
            self.insist(route[self.route_taken])
            self.route_taken += 1
            if self.route_taken == self.route_length:
                self.task, self.rest_until = REST, 0
        elif early:
            self.insist(self.root.idle_action)
        else:
            self.retire()
        return 0
