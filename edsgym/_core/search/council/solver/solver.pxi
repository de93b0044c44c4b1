"""The voice that solves puzzles."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport LOSS, MOVABLE, NO_ACTION, WIN, Model
from edsgym._core.rng cimport random_word


cdef enum Task:
    REST
    PROBE
    SEARCH
    REPAIR
    FOLLOW

cdef enum:
    LEISURE = 200  # it stands and thinks only if idling is safe for this many ticks
    LONGEST_RESTLESS_WAIT = 344  # where things move meanwhile, more may be lost than shows
    LONGEST_CHANCY_WAIT = 100  # where chance matters, the game is seldom a puzzle
    LONGEST_CONTESTED_WAIT = 15  # while another player gets on
    FIRST_WAIT = 8
    LONGEST_REST = 64
    REHEARSALS = 5  # in a game of chance, of which two must win at first, and then one
    SETBACKS = 4  # routes that luck undoes, before it retires

cdef double CAREFUL_SHARE = 0.95  # of the budget, where chance means trying the move out too
cdef double THINKING_SHARE = 0.6  # of an episode, as others need time to try
cdef double WARY_SHARE = 0.25  # while a hazard is near


cdef class Solver(Dodger):
    """Solver()\n--\n
    Best-first width search, on what the avatar can affect.

    While idling is safe, it idles and grows one tree over many moves. It is certain while it does
    so, and while it follows a route that it has found, unless something random that it could meet
    is near. It checks a route under other luck, and repairs it. At all other times it abstains.
    """

    cdef Task task
    cdef Probe probe
    cdef WidthSearch tree
    cdef Route route
    cdef Model origin  # of the search: the state as it will be on the tick of `departure`
    cdef int now, rest, rest_until, wait, departure, deadline, attempt, planted_at
    cdef int setbacks, followed  # since the last probe
    cdef int hopeful_at  # the tick of the probe, or of the last step along a route
    cdef int least_left, gained_at  # the fewest moves that the route has had left, and when
    cdef bint planted, coarse, may_wait
    cdef int stood  # ticks for which it has stood to think, in this episode
    cdef bint futile  # standing to think has been found to be so
    cdef bint is_stalled  # others have long failed to score, so it has nothing to lose
    cdef double score
    cdef int active_at  # the last tick on which the score changed, or it had time to think
    cdef bint set_out_late  # on its route, trusting that nothing had changed
    cdef bint clocked  # such a route has failed, so the time matters though nothing shows it
    cdef bint racing  # against another player, with no puzzle to think about
    cdef Buffer traced

    def __init__(self):
        self.specialise({})

    def __dealloc__(self):
        free(self.traced.data)

    cdef int forget(self) except -1:
        self.observer = self.probe = self.tree = self.route = self.origin = None
        self.task, self.rest, self.rest_until, self.futile = REST, 1, 0, False
        self.racing = self.stood = self.active_at = self.clocked = 0
        self.score = 0
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.probe is None:
            self.observer, self.origin = Observer(real, self.player), real.clone()
            self.route = Route(real, self.observer)
            self.probe = Probe(real, self.observer)
        return 0

    cdef int follow(self, int action) except -1:
        if self.confidence and action != self.choice:  # overruled
            if self.probe is None or not self.observer.random:
                self.task, self.rest_until = REST, 0
        return 0

    cdef tuple intended(self):
        if not (self.task == FOLLOW and self.route.taken):
            return ()
        return tuple([
            self.route.waypoints[index].move
            for index in range(self.route.taken - 1, self.route.length)
        ])

    cdef int search(self) except -1 nogil:
        self.now, self.confidence, self.guarding = self.root.steps_taken(), 0, False
        if self.root.player_count > 1 or self.root.action_count > 0xFFFF:
            return 0
        self.racing |= self.root.guesses_others and self.task <= PROBE and not self.has_pieces()
        if self.racing:
            return 0
        if self.root.score_of(self.player) != self.score or self.task > PROBE and self.may_wait:
            self.score, self.active_at = self.root.score_of(self.player), self.now
        self.threatened = self.observer.is_threatened(self.root)
        if self.task == REST and self.now >= self.rest_until:
            self.is_stalled = self.now > self.active_at + LEISURE
            self.futile &= not self.is_stalled
            self.probe.begin(self.root, random_word(&self.rng))
            self.task, self.setbacks, self.followed, self.hopeful_at = PROBE, 0, 0, self.now
        if self.task == PROBE:
            self.investigate()
        while self.task >= SEARCH and not self.confidence:
            if self.task == FOLLOW:
                self.go_on()
            else:
                self.think()
        if self.confidence and self.observer.random and self.is_at_risk(self.next_move()):
            self.beware(self.task == FOLLOW)
        return 0

    cdef inline int next_move(self) noexcept nogil:
        if self.task == FOLLOW and 0 < self.route.taken < self.route.length:
            return self.route.waypoints[self.route.taken].move
        return self.root.idle_action

    cdef bint has_pieces(self) noexcept nogil:
        """Things to push, which nothing else moves: the sign of a puzzle that repays thought."""
        cdef int kind
        for kind in range(self.root.kind_count):
            if self.root.population(kind) and self.root.category_of(kind) == MOVABLE:
                if not self.observer.traits[kind] & (RESTLESS | RANDOM):
                    return True
        return False

    cdef void allow(self, bint all) noexcept nogil:
        cdef double most = CAREFUL_SHARE if self.observer.random else 1
        ration(&self.budget, WARY_SHARE if self.threatened else most if all else HURRIED_SHARE)

    cdef void insist(self, int action) noexcept nogil:
        if self.allows(action):
            self.choice, self.confidence = action, 1
            self.worth = self.values[action] = 1
        else:
            self.task, self.rest_until = REST, self.now + 1

    cdef void retire(self) noexcept nogil:
        """Leave the game to others, for longer each time."""
        self.rest = min(2 * self.rest, <int>LONGEST_REST)
        if self.may_wait and self.now <= self.deadline:  # it may have left them no budget
            self.insist(self.root.idle_action)
        self.task, self.rest_until = REST, self.now + self.rest

    cdef int investigate(self) except -1 nogil:
        self.may_wait = False
        self.allow(False)
        while not self.probe.done and affords(&self.budget, 2):
            self.probe.advance(&self.budget)
            if not (self.may_wait or self.futile) and self.probe.safe_until - self.now > LEISURE:
                self.may_wait, self.deadline = True, self.now
                self.allow(not self.observer.chance_matters())
        if self.probe.idling_wins or (self.observer.random and not self.root.kind_count):
            self.rest = LONGEST_REST
            self.retire()
        elif self.probe.done:
            self.deadline = self.now + self.patience()
            self.may_wait = self.deadline > self.now
            self.set_out(SEARCH, self.now)
        elif self.may_wait:
            self.insist(self.root.idle_action)
        elif self.allows(self.root.idle_action):
            self.choice = self.root.idle_action
        return 0

    cdef int patience(self) noexcept nogil:
        """Where time is short it still risks a little, on its first attempt."""
        cdef int safe = self.probe.safe_until - self.now
        cdef int risked = safe // (3 if self.has_pieces() else 8)
        cdef int ticks = safe // 2 if self.may_wait else risked if self.rest == 1 else 0
        ticks = min(ticks, <int>(THINKING_SHARE * self.probe.safe_until) - self.stood)
        if self.futile or ticks < 0:
            return 0
        if self.root.guesses_others:
            return min(ticks, <int>LONGEST_CONTESTED_WAIT) if self.rest == 1 else 0
        return ticks if self.probe.is_still() else min(ticks, <int>LONGEST_RESTLESS_WAIT)

    cdef inline int chancy_patience(self) noexcept nogil:
        cdef int ticks = (self.probe.safe_until - self.hopeful_at) // 6
        if self.is_stalled or self.has_pieces():
            return ticks
        return min(ticks, <int>LONGEST_CHANCY_WAIT)

    cdef inline void keep_hoping(self) noexcept nogil:
        self.hopeful_at = self.now
        self.deadline = max(self.deadline, self.now + self.chancy_patience())

    cdef int set_out(self, Task task, int departure) except -1 nogil:
        if task != self.task:
            self.task, self.attempt, self.wait, self.coarse = task, 0, 0, task == SEARCH
        self.departure, self.planted = departure, False
        self.origin.load(self.root)
        return self.origin.reseed(random_word(&self.rng))

    cdef int think(self) except -1 nogil:
        cdef int began = self.probe.start.steps_taken()
        if self.tree is None or self.may_wait > self.tree.large:
            with gil:
                self.tree = WidthSearch(self.root, self.observer, self.may_wait)
                self.tree.aim = self.route
        if self.now > self.departure and (self.clocked or not self.probe.is_still()):
            # The tree is of a time gone by.
            self.wait = max(6 * self.wait, <int>FIRST_WAIT)
            self.set_out(self.task, min(self.now + self.wait, self.deadline))
        self.allow(self.may_wait or self.task == REPAIR)
        self.grow()
        cdef bint chancy = self.observer.chance_matters()
        if self.task == SEARCH and self.is_too_large():
            self.futile, self.deadline = True, self.now
        elif self.task == SEARCH and chancy:
            self.deadline = min(self.deadline, self.hopeful_at + self.chancy_patience())
        cdef Verdict verdict = self.tree.verdict if self.planted else SEARCHING
        cdef bint thorough = self.planted and self.now > began + FIRST_WAIT
        thorough |= verdict == EXHAUSTED and self.root.idle_action == NO_ACTION
        if verdict == SEARCHING and self.now < self.deadline:
            self.stood += 1
            self.insist(self.root.idle_action)
        elif verdict == SOLVED:
            self.take_up(True)
        elif self.task == REPAIR:
            self.give_up()
        elif thorough and self.tree.best and not chancy:
            self.take_up(False)
        else:
            self.retire()
            if self.may_wait:  # thinking has had its turn
                self.rest_until += (self.probe.safe_until - self.now) // 4
                self.futile |= self.observer.random and self.now > began + FIRST_WAIT
        return 0

    cdef bint is_too_large(self) noexcept nogil:
        """Whether the search is too slow to matter, or the game too long to leave time for it."""
        cdef int spent = self.now - self.planted_at, left = self.deadline - self.now
        if not (self.may_wait and self.planted and self.tree.verdict == SEARCHING) or self.attempt:
            return False
        if self.now + 2 * self.tree.foreseen_length > self.probe.safe_until:
            return True
        cdef double nodes = <double>self.tree.opened_count * (spent + left) / (spent + 1)
        return spent >= FIRST_WAIT and left > LEISURE and nodes < QUEUES * self.tree.breadth

    cdef int grow(self) except -1 nogil:
        cdef int attempts = 1 if self.root.idle_action == NO_ACTION else ATTEMPTS_AT_WIDTH
        while affords(&self.budget, 1):
            if self.origin.steps_taken() < self.departure and not self.origin.ended():
                take_step(self.origin, self.root.idle_action, &self.budget)
            elif self.origin.ended() and self.observer.random:
                self.set_out(self.task, self.departure)
            elif not self.planted:
                self.origin.reseed(random_word(&self.rng))
                self.tree.begin(self.origin, self.attempt, self.coarse, self.probe.last_event())
                self.tree.aiming = self.task == REPAIR
                self.planted, self.planted_at = True, self.now
            elif self.coarse and self.has_had_coarse_turn():
                self.coarse = self.tree.coarse = False
                self.planted = not self.observer.overlooked
            elif self.tree.verdict == SEARCHING:
                self.tree.run(&self.budget)
            elif self.tree.verdict == EXHAUSTED and self.attempt + 1 < attempts:
                self.attempt, self.planted = self.attempt + 1, False  # timing may be what it lacks
            else:
                break
        return 0

    cdef inline bint has_had_coarse_turn(self) noexcept nogil:
        cdef int began = self.probe.start.steps_taken()
        if self.tree.verdict != SEARCHING:
            return self.tree.verdict != SOLVED
        return COARSE_SHARE * (self.deadline - began) < self.now - began <= self.deadline - began

    cdef int take_up(self, bint winning) except -1 nogil:
        cdef int count = self.tree.trace(self.tree.best, 0, &self.traced)
        if self.task == SEARCH:
            self.least_left = INT_MAX
        self.task, self.route.winning = FOLLOW, winning
        self.set_out_late = self.now > self.departure
        return self.route.lay(self.origin, <uint16_t*>self.traced.data, count, self.tree.joined)

    cdef int go_on(self) except -1 nogil:
        """Take the route's next step, if the rest still works."""
        cdef Look look
        cdef bint early = self.route.taken == 0 and self.now < self.departure, astray = False
        cdef int found
        if self.observer.random:
            self.allow(self.may_wait or self.followed)
            if not self.route.survey(&self.budget):
                self.insist(self.root.idle_action)
                return 0
            self.observer.observe(self.root, &look)
            found = self.route.find(&look, self.route.taken)
            astray = found == OFF_ROUTE
            self.route.taken = self.route.taken if astray else found
        if self.route.length - self.route.taken < self.least_left or early:
            self.least_left, self.gained_at = self.route.length - self.route.taken, self.now
        if self.now > self.gained_at + LONGEST_REST:  # something stays in the way
            return self.give_up()
        if not astray and self.works(early):
            self.route.taken, self.followed = self.route.taken + 1, self.followed + 1
            self.insist(self.route.waypoints[self.route.taken - 1].move)
            self.visits[self.choice] += 1  # for the rehearsal
            if self.may_wait and self.observer.random:  # a route that works shows it to be a puzzle
                self.keep_hoping()
            if self.route.taken == self.route.length:
                if not (self.observer.random and self.route.winning):  # its last step may fail
                    self.task, self.rest_until = REST, 0
        elif early:
            self.insist(self.root.idle_action)
        elif self.has_missed_its_time():
            self.clocked, self.task, self.wait = True, SEARCH, 2 * (self.now - self.planted_at)
            self.set_out(SEARCH, min(self.now + self.wait, self.deadline))
        elif not self.observer.random:
            self.retire()
        elif self.route.winning and self.route.joined_by(&look) == OFF_ROUTE:
            if self.followed and not self.futile:
                self.deadline = max(self.deadline, self.now + FIRST_WAIT)
            self.set_out(REPAIR, self.now)
        else:
            self.give_up()
        return 0

    cdef inline bint has_missed_its_time(self) noexcept nogil:
        if self.clocked or self.observer.chance_matters():
            return False
        return self.set_out_late and self.now < self.deadline

    cdef bint works(self, bint early) except -1 nogil:
        """A route that the budget is too small to rehearse is trusted, once it is due."""
        cdef int _, wins = 0, enough = 2 if self.observer.random and not self.followed else 1
        for _ in range(REHEARSALS if self.observer.random else 1):
            if not self.route.rehearse(self.root, &self.rng, &self.budget):
                return not early
            if self.route.state.outcome_of(self.player) == WIN:
                wins += 1
            elif self.setbacks:  # no long route may last, but it can be repaired on the way
                wins += self.route.reached > self.route.taken + LONGEST_REST
            if wins == enough:
                return True
            if not self.route.winning and self.route.state.outcome_of(self.player) != LOSS:
                return self.route.state.score_of(self.player) >= self.tree.best_score
        return False

    cdef int give_up(self) except -1 nogil:
        """Luck has undone the route."""
        self.setbacks += 1
        if self.may_wait and self.route.reached > LONGEST_REST // 2:
            self.keep_hoping()
        if self.followed > FIRST_WAIT:
            self.insist(self.root.idle_action)
            self.task, self.rest_until = REST, 0
        elif self.setbacks < SETBACKS and self.now < self.deadline:
            self.set_out(SEARCH, self.now)
        else:
            self.futile |= self.setbacks >= SETBACKS
            self.retire()
        return 0
