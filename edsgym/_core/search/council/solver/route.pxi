"""A line of moves, and in a game of chance the scene before each, so that it can be found again."""

from libc.stdint cimport int32_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport WIN, Model, Touch
from edsgym._core.rng cimport random_word
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    OFF_ROUTE = -1
    REHEARSAL_EFFORT = 4  # steps for each move


cdef enum Verdict:
    INTERRUPTED = -1  # by a Python exception
    FAILS, WORKS, UNCHECKED


cdef struct Waypoint:
    uint64_t scene
    int32_t health, move


cdef class Route:
    """Holds the moves that the Solver follows, and rehearses them."""

    cdef const Parameters* params
    cdef Observer observer
    cdef Checkpoints checkpoints
    cdef Model state  # where the survey, or the last rehearsal, has got to
    cdef Waypoint* waypoints
    cdef int length, taken
    cdef int index, reached, steps_left  # of the last rehearsal, which has none left once it ends
    cdef int rehearsals, wins  # of the check that is under way
    cdef double score  # with which it wins
    cdef bint untouched  # it wins without the avatar's doing anything at the last
    cdef bint lucky  # it wins by meeting something random
    cdef bint aimless  # and changes nothing else on the way
    cdef uint64_t first_world
    cdef int surveyed, new  # of the waypoints at its start
    cdef int least_left, nearer_at  # the fewest moves that have been left, and on which tick
    cdef KeySet scenes
    cdef Buffer memory

    def __cinit__(self, Model real not None, Observer observer not None):
        self.params, self.observer = observer.params, observer
        self.state, self.checkpoints = real.clone(), Checkpoints(observer)

    def __dealloc__(self):
        free(self.memory.data)
        forget_keys(&self.scenes)

    cdef int lay(self, Model origin, const uint16_t* moves, int count, int joined) except -1 nogil:
        """Make a route of moves that lead from the origin to the end, or to waypoint `joined`."""
        cdef int index, kept = 0 if joined == OFF_ROUTE else self.length - joined
        require(&self.memory, (count + kept + 1) * sizeof(Waypoint))
        self.waypoints = <Waypoint*>self.memory.data
        memmove(self.waypoints + count, self.waypoints + max(joined, 0), kept * sizeof(Waypoint))
        forget_keys(&self.scenes)
        for index in range(count):
            self.waypoints[index] = Waypoint(0, 0, moves[index])
        for index in range(count, count + kept):
            add_key(&self.scenes, self.waypoints[index].scene)
        self.length, self.taken, self.steps_left = count + kept, 0, 0
        self.aimless = False
        self.surveyed, self.new = 0, count if self.observer.random else 0
        return self.state.load(origin)

    cdef bint survey(self, SearchBudget* budget) except -1 nogil:
        """Note the scenes along the new moves. Return False if the budget ends first."""
        cdef Snapshot snapshot
        cdef Waypoint* waypoint
        while self.surveyed < self.new and affords(budget, 1):
            self.observer.observe(self.state, &snapshot)
            waypoint = &self.waypoints[self.surveyed]
            self.first_world = self.first_world if self.surveyed else snapshot.world
            waypoint.scene, waypoint.health = scene_of(&snapshot), snapshot.health
            add_key(&self.scenes, waypoint.scene)
            take_step(self.state, waypoint.move, budget)
            self.surveyed += 1
            if self.state.ended():
                self.lucky = self.observer.touched_chance(self.state)
                self.aimless = self.lucky and snapshot.world == self.first_world
        return self.surveyed == self.new

    cdef int find(self, const Snapshot* snapshot, int near) noexcept nogil:
        """Return the waypoint with that scene that is closest to `near`, or OFF_ROUTE."""
        cdef uint64_t scene = scene_of(snapshot)
        cdef int gap
        for gap in range(self.length + 1 if has_key(&self.scenes, scene) else 0):
            if near + gap < self.length and self.waypoints[near + gap].scene == scene:
                return near + gap
            if 0 < gap <= near and self.waypoints[near - gap].scene == scene:
                return near - gap
        return OFF_ROUTE

    cdef int joined_by(self, const Snapshot* snapshot) noexcept nogil:
        """Do as `find` does, if the avatar is no weaker than it was meant to be there."""
        cdef int found = self.find(snapshot, self.taken)
        if found != OFF_ROUTE and snapshot.health >= self.waypoints[found].health:
            return found
        return OFF_ROUTE

    cdef bint is_stuck(self, int now, bint excused) noexcept nogil:
        """Note any progress, and say whether something has stayed in the way for too long."""
        if self.length - self.taken < self.least_left or excused:
            self.least_left, self.nearer_at = self.length - self.taken, now
        return now > self.nearer_at + self.params.solver_stuck_ticks

    cdef Verdict check(
        self, Model real, bint is_new, bint lenient, uint64_t* rng, SearchBudget* budget
    ) except INTERRUPTED nogil:
        """Rehearse the route. The check of a new one goes on from where the budget ended."""
        cdef const Touch* touches = NULL
        cdef int player = self.observer.player, most = self.params.solver_rehearsals
        if not (is_new and self.steps_left):
            self.rehearsals = self.wins = self.steps_left = 0
        while self.rehearsals < (most if self.observer.random else 1):
            if not self.steps_left:
                self.index = self.reached = self.taken
                self.steps_left = REHEARSAL_EFFORT * (self.length - self.taken + 16)
                self.state.load(real)
                self.state.reseed(random_word(rng))
                self.checkpoints.begin(self.state, self.index)
            if not self.rehearse(rng, budget):
                return UNCHECKED
            self.rehearsals += 1
            if self.state.outcome_of(player) == WIN:
                self.wins, self.score = self.wins + 1, self.state.score_of(player)
                self.untouched = not self.state.touches(&touches)
            elif lenient and not self.lucky:  # a long route can be repaired on the way
                self.wins += self.reached > self.taken + self.params.solver_rehearsal_reach
            if self.wins == (self.params.solver_first_wins + self.lucky if is_new else 1):
                return WORKS
        return FAILS

    cdef bint rehearse(self, uint64_t* rng, SearchBudget* budget) except -1 nogil:
        """Play on into `state`. Return False if the budget ends first."""
        cdef Snapshot snapshot
        cdef int retries, player = self.observer.player
        while 0 <= self.index < self.length and self.steps_left and not self.state.ended():
            if not affords(budget, 1):
                return False
            take_step(self.state, self.waypoints[self.index].move, budget)
            self.index, self.steps_left = self.index + 1, self.steps_left - 1
            if not self.observer.random or self.state.outcome_of(player) == WIN:
                continue
            self.observer.observe(self.state, &snapshot)
            self.index = OFF_ROUTE if self.state.ended() else self.find(&snapshot, self.index)
            self.reached = max(self.reached, self.index)
            if self.index != OFF_ROUTE:
                self.checkpoints.passed(self.state, self.index)
            else:
                retries = (self.reached - self.taken) // self.params.solver_rehearsal_retry_moves
                self.index = self.checkpoints.retry(self.state, random_word(rng), retries)
        self.steps_left = 0
        return True
