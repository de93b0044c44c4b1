"""The steps of a width search's walk: moves are held, and shots and slides are watched."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport AVATAR, MOVABLE, NO_ACTION, UNSEEN, WIN, Place, Sighting, Touch
from edsgym._core.search.council.hashes cimport hash_at, mixed


cdef enum:
    LONGEST_FLIGHT = 32
    MISSED = -2


cdef class Walk(Cursor):
    """Moves the avatar about within one node of a width search."""

    cdef Transpositions table
    cdef Gait gait
    cdef bint large
    cdef bint coarse  # it overlooks which of the clutter has gone
    cdef bint still  # nothing moves by itself
    cdef bint slides  # some change has gone on by itself
    cdef Snapshot base  # where the walk began
    cdef uint64_t census  # there
    cdef uint32_t[SPOTS] changed  # marks, by their hashes, the places there that have changed
    cdef uint32_t mark
    cdef Buffer steps
    cdef int step_count, step
    cdef int times  # for which the action that is being tried has been held

    def __cinit__(self, Lines lines not None, bint large):
        self.large, self.table = large, Transpositions(large)
        self.gait, self.times = Gait(self.state, self.params.solver_most_lag_credit), 1
        require(&self.steps, sizeof(WalkStep))

    def __dealloc__(self):
        free(self.steps.data)

    cdef inline int observe(self, Snapshot* snapshot) except -1 nogil:
        return self.observer.observe_as(self.state, snapshot, self.coarse)

    cdef inline const WalkStep* last_step(self) noexcept nogil:
        return <WalkStep*>self.steps.data + self.step

    cdef inline bint is_known(self, Key key) noexcept nogil:
        return self.table.is_marked(key, WALKED) or self.table.is_marked(key, QUEUED)

    cdef int set_off(self) except -1 nogil:
        """Begin a walk from the state."""
        self.observe(&self.base)
        cdef const Sighting* seen = <Sighting*>self.observer.seen.data
        cdef int index
        self.census, self.mark = self.observer.census(self.state, &self.base), self.mark + 1
        for index in range(self.observer.seen_count):
            if seen[index].category != AVATAR:
                self.changed[hash_at(0, seen[index].x, seen[index].y) % SPOTS] = self.mark
        self.table.mark(self.table.key_of(self.state, &self.base), WALKED)
        self.step_count = self.step = 0
        (<WalkStep*>self.steps.data).form = self.lines.origin.condition_of(self.player).kind
        return self.add_step(&self.base, NO_ACTION)

    cdef inline bint is_pointless(self, int action) noexcept nogil:
        """Say whether the action would only idle, repeat a turn, retrace a step or hit a wall."""
        cdef const WalkStep* step = self.last_step()
        if self.base.shots or not self.step:
            return False
        if action == self.state.idle_action or self.gait.repeats_a_turn(step, action):
            return True
        cdef Snapshot ahead
        if not self.look_ahead(action, &ahead):
            return False
        if self.table.is_marked(self.table.key_of(self.state, &ahead), WALKED):
            return True
        return self.may_be_wall(action, &ahead) and self.table.is_marked(
            self.table.key_of(self.state, &ahead), WALKED
        )

    cdef inline bint look_ahead(self, int action, Snapshot* ahead) noexcept nogil:
        """Foresee a plain step, if the action has always made the same one."""
        cdef const WalkStep* step = self.last_step()
        cdef const Habit* habit = &self.gait.habits[action]
        if not self.still or habit.strides != 1 or habit.facing not in (UNKNOWN, step.facing):
            return False
        ahead[0] = self.base
        ahead.pose, ahead.health = hash_at(step.form, step.facing, 0), step.health
        ahead.place = Place(
            step.place.x + habit.stride.x, step.place.y + habit.stride.y,
            step.place.cell + habit.stride.cell,
        )
        return True

    cdef inline bint may_be_wall(self, int action, Snapshot* ahead) noexcept nogil:
        """Make the snapshot stand for a bump, unless something has changed in that place."""
        ahead.world, ahead.score = mixed(self.census, action), 0
        return self.changed[hash_at(0, ahead.place.x, ahead.place.y) % SPOTS] != self.mark

    cdef inline void note_stride(self, int action, const Snapshot* snapshot) noexcept nogil:
        """Learn from a move that has changed nothing but the avatar."""
        cdef const WalkStep* step = self.last_step()
        cdef const Touch* touches = NULL
        cdef Snapshot ahead
        if pixels_between(step.place, snapshot.place):
            self.gait.note_stride(action, step.place, snapshot.place)
        elif snapshot.form == step.form and self.state.touches(&touches) == 1:
            if self.state.category_of(touches.kind) != UNSEEN and snapshot.health == step.health:
                if self.look_ahead(action, &ahead) and self.may_be_wall(action, &ahead):
                    self.table.mark(self.table.key_of(self.state, &ahead), WALKED)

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
            if not (lags or slow) or not affords(self.budget, 1):
                break
            last, self.times = snapshot.place, self.times + 1
            self.play(action)
            self.observe(snapshot)
        return 0

    cdef inline int add_step(self, const Snapshot* snapshot, int action) except -1 nogil:
        cdef WalkStep step = WalkStep(
            self.step, action, self.times, snapshot.form, snapshot.facing, snapshot.health,
            snapshot.place, False, snapshot.form != self.last_step().form,
        )
        cdef Snapshot spot = snapshot[0]
        cdef Key key
        if snapshot.facing:
            spot.pose = snapshot.form
            key = self.table.key_of(self.state, &spot)
            step.revisits = self.table.is_marked(key, WALKED)
            self.table.mark(key, WALKED)
        require(&self.steps, (self.step_count + 1) * sizeof(WalkStep))
        (<WalkStep*>self.steps.data)[self.step_count], self.step_count = step, self.step_count + 1
        return 0

    cdef bint has_launched(self, const Snapshot* snapshot) noexcept nogil:
        """Say whether the step fired a shot, or made a new change that is worth watching."""
        if self.state.idle_action == NO_ACTION or self.state.ended():
            return False
        if snapshot.shots or self.base.shots:
            return not self.base.shots
        cdef Key key = self.table.key_of(self.state, snapshot)
        if same_world(snapshot, &self.base):
            if not (self.table.is_marked(key, WALKED) and self.met_a_movable()):
                return False
        elif self.is_known(key):
            return False
        if self.slides or self.mark <= <uint32_t>self.params.solver_first_slide_checks:
            return True
        return self.mark % self.params.solver_slide_check_interval == 0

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
            if shot and self.table.is_marked(path[waits], WALKED):
                return self.note_miss(path, waits)
            last.place = snapshot.place
            self.play(self.state.idle_action)
            self.observe(snapshot)
            waits += 1
            moving = snapshot.shots or not same_world(snapshot, &last)
        if self.state.ended():
            return waits if self.state.outcome_of(self.player) == WIN else -1
        if shot and snapshot.place.cell == last.place.cell:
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

    cdef int add_node(self, int action, int waits) except -1 nogil:
        """Add a node after the walk so far, the action, and so many idle moves."""
        cdef const WalkStep* steps = <WalkStep*>self.steps.data
        cdef int step = self.step, times = self.times, count = waits + times
        while step:
            step, count = steps[step].parent, count + steps[step].times
        cdef uint16_t* end = self.lines.room_for(count) + count
        end = write_before(write_before(end, self.state.idle_action, waits), action, times)
        step = self.step
        while step:
            end = write_before(end, steps[step].action, steps[step].times)
            step = steps[step].parent
        return self.lines.add(self.node, count)


cdef inline uint16_t* write_before(uint16_t* end, int move, int times) noexcept nogil:
    cdef int index
    for index in range(times):
        end[-1 - index] = move
    return end - times
