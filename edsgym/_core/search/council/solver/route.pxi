"""A line of moves, and in a game of chance the scene before each, so that it can be found again."""

from libc.stdint cimport int32_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport WIN, Model
from edsgym._core.rng cimport random_word
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    OFF_ROUTE = -1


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
    cdef int reached  # by the last rehearsal
    cdef bint winning  # it leads to a win, and not just to a gain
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
        self.length, self.taken = count + kept, 0
        self.surveyed, self.new = 0, count if self.observer.random else 0
        return self.state.load(origin)

    cdef bint survey(self, SearchBudget* budget) except -1 nogil:
        """Note the scenes along the new moves. Return False if the budget ends first."""
        cdef Snapshot snapshot
        cdef Waypoint* waypoint
        while self.surveyed < self.new and affords(budget, 1):
            self.observer.observe(self.state, &snapshot)
            waypoint = &self.waypoints[self.surveyed]
            waypoint.scene, waypoint.health = scene_of(&snapshot), snapshot.health
            add_key(&self.scenes, waypoint.scene)
            take_step(self.state, waypoint.move, budget)
            self.surveyed += 1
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

    cdef bint rehearse(self, Model real, uint64_t* rng, SearchBudget* budget) except -1 nogil:
        """Play the rest with a fresh seed, into `state`. Return False if the budget ends first."""
        cdef Snapshot snapshot
        cdef int retries, index = self.taken, player = self.observer.player
        cdef int steps = self.params.solver_rehearsal_effort * (self.length - index)
        steps += self.params.solver_rehearsal_spare_steps
        self.reached = index
        self.state.load(real)
        self.state.reseed(random_word(rng))
        if self.observer.random:
            self.checkpoints.begin(self.state, index)
        while 0 <= index < self.length and steps and self.state.outcome_of(player) != WIN:
            if not affords(budget, 1):
                return False
            take_step(self.state, self.waypoints[index].move, budget)
            index, steps = index + 1, steps - 1
            if not self.observer.random or self.state.outcome_of(player) == WIN:
                continue
            if index == self.length and not self.winning:
                break
            self.observer.observe(self.state, &snapshot)
            index = OFF_ROUTE if self.state.ended() else self.find(&snapshot, index)
            self.reached = max(self.reached, index)
            if index != OFF_ROUTE:
                self.checkpoints.passed(self.state, index)
            else:
                retries = (self.reached - self.taken) // self.params.solver_rehearsal_retry_moves
                index = self.checkpoints.retry(self.state, random_word(rng), retries)
        return True
