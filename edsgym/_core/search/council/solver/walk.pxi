"""The steps of a width search's walk: moves are held, and shots and slides are watched."""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport MOVABLE, NO_ACTION, WIN, Model, Place, Touch
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    LONGEST_FLIGHT = 32
    MISSED = -2


cdef class Walk:
    """Moves the avatar about within one node of a width search."""

    cdef const Parameters* params
    cdef Model state
    cdef Observer observer
    cdef int player
    cdef SearchBudget* budget
    cdef Transpositions table
    cdef Gait gait
    cdef bint large
    cdef bint coarse  # it overlooks which of the clutter has gone
    cdef bint slides  # some change has gone on by itself
    cdef Snapshot base  # where the walk began
    cdef Buffer steps
    cdef int step_count, step
    cdef int times  # for which the action that is being tried has been held

    def __cinit__(self, Model real not None, Observer observer not None, bint large):
        self.state, self.observer, self.player = real.clone(), observer, observer.player
        self.params, self.large, self.table = observer.params, large, Transpositions(large)
        self.gait, self.times = Gait(real, self.params.solver_most_lag_credit), 1
        require(&self.steps, sizeof(WalkStep))

    def __dealloc__(self):
        free(self.steps.data)

    cdef inline int play(self, int action) except -1 nogil:
        return take_step(self.state, action, self.budget)

    cdef inline int observe(self, Snapshot* snapshot) except -1 nogil:
        return self.observer.observe_as(self.state, snapshot, self.coarse)

    cdef inline const WalkStep* last_step(self) noexcept nogil:
        return <WalkStep*>self.steps.data + self.step

    cdef inline bint is_pointless(self, int action) noexcept nogil:
        if self.table.phases > 1 or self.base.shots or not self.step:
            return False
        if action == self.state.idle_action:
            return True
        return self.gait.repeats_a_turn(self.last_step(), action)

    cdef inline int hold(self, int action, Snapshot* snapshot) except -1 nogil:
        """Repeat a move until an avatar that lags or is slow has gone a whole cell."""
        cdef const WalkStep* step = self.last_step()
        cdef Place last = step.place
        cdef bint slow, lags = self.gait.credit and action != self.state.idle_action
        lags = (lags or step.transforms) and is_ignored(self.state, step, snapshot)
        while same_world(snapshot, &self.base) and not (snapshot.shots or self.state.ended()):
            if lags and not is_ignored(self.state, step, snapshot):
                lags = False
                self.gait.add_credit(self.params.solver_lag_reward)
            if lags and self.times == self.params.solver_longest_lag:
                self.gait.add_credit(-1)
                break
            slow = is_between_cells(last, snapshot.place, self.state.cell_size)
            if not (lags or slow and self.table.phases == 1) or not affords(self.budget, 1):
                break
            last, self.times = snapshot.place, self.times + 1
            self.play(action)
            self.observe(snapshot)
        return 0

    cdef inline WalkStep step_to(self, const Snapshot* snapshot, int action) noexcept nogil:
        cdef WalkStep step = WalkStep(
            self.step, action, self.times, snapshot.form, snapshot.facing, snapshot.place, False,
            snapshot.form != self.last_step().form,
        )
        cdef Snapshot spot = snapshot[0]
        cdef Key key
        if snapshot.facing:
            spot.pose = snapshot.form
            key = self.table.key_of(self.state, &spot)
            step.revisits = self.table.is_marked(key, WALKED)
            self.table.mark(key, WALKED)
        return step

    cdef bint has_launched(self, const Snapshot* snapshot, int node_count) noexcept nogil:
        """Say whether the step fired a shot, or made a new change that is worth watching."""
        if self.state.idle_action == NO_ACTION or self.state.ended():
            return False
        if snapshot.shots or self.base.shots:
            return not self.base.shots
        if self.table.phases > 1:
            return False
        cdef Key key = self.table.key_of(self.state, snapshot)
        cdef bint is_known = self.table.is_marked(key, WALKED)
        if same_world(snapshot, &self.base):
            if not (is_known and self.met_a_movable()):
                return False
        elif is_known or self.table.is_marked(key, QUEUED):
            return False
        if self.slides or node_count < self.params.solver_first_slide_checks:
            return True
        return node_count % self.params.solver_slide_check_interval == 0

    cdef inline bint met_a_movable(self) noexcept nogil:
        """Say whether the step met something that may only start to move on the next."""
        cdef const Touch* touches = NULL
        cdef int index
        for index in range(self.state.touches(&touches)):
            if touches[index].fired or self.state.category_of(touches[index].kind) == MOVABLE:
                return True
        return False

    cdef int settle(self, Snapshot* snapshot) except -3 nogil:
        """Idle until shots are gone and nothing slides, and return the ticks; -1 if that fails.

        A shot has MISSED as soon as it is on the path of one that did.
        """
        cdef Snapshot last
        cdef Key[LONGEST_FLIGHT] path
        cdef Key key = self.table.key_of(self.state, snapshot)
        cdef uint64_t fired_with = snapshot.holdings
        cdef int waits = 0
        cdef bint shot = snapshot.shots != 0, moving = True
        while moving and not self.state.ended():
            if waits == LONGEST_FLIGHT:
                return -1
            if not affords(self.budget, 2):
                return waits
            last = snapshot[0]
            last.place = Place(-1, -1, 0)
            path[waits] = self.table.key_of(self.state, &last)
            if shot and self.table.phases == 1 and self.table.is_marked(path[waits], WALKED):
                return self.note_miss(path, waits)
            last.place = snapshot.place
            self.play(self.state.idle_action)
            self.observe(snapshot)
            waits += 1
            moving = snapshot.shots or (self.table.phases == 1 and not same_world(snapshot, &last))
        if self.state.ended():
            return waits if self.state.outcome_of(self.player) == WIN else -1
        if shot and self.table.phases == 1 and snapshot.place.cell == last.place.cell:
            last = self.base  # as it would be, had the shot only used up ammunition
            last.world += fired_with - last.holdings
            if same_world(snapshot, &last):
                return self.note_miss(path, waits)
        if not shot and waits == 1 and scene_of(snapshot) == scene_of(&last):
            return 0
        if not shot:
            self.slides = True
            self.table.mark(key, WALKED)
        return waits

    cdef int note_miss(self, const Key* path, int length) noexcept nogil:
        cdef int index
        for index in range(length):
            self.table.mark(path[index], WALKED)
        return MISSED

    cdef int write_moves(self, Buffer* moves, int at, int action, int waits) except -1 nogil:
        """Write the walk so far, the action, and so many idle moves. Return how many those are."""
        cdef const WalkStep* steps = <WalkStep*>self.steps.data
        cdef int times = self.times * (action != NO_ACTION)
        cdef int step = self.step, count = waits + times
        while step:
            step, count = steps[step].parent, count + steps[step].times
        require(moves, (at + count + 1) * sizeof(uint16_t))
        cdef uint16_t* end = <uint16_t*>moves.data + at + count
        end = write_before(write_before(end, self.state.idle_action, waits), action, times)
        step = self.step
        while step:
            end = write_before(end, steps[step].action, steps[step].times)
            step = steps[step].parent
        return count


cdef inline uint16_t* write_before(uint16_t* end, int move, int times) noexcept nogil:
    cdef int index
    for index in range(times):
        end[-1 - index] = move
    return end - times
