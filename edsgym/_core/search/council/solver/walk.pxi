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
    cdef Look look  # where the walk began
    cdef Buffer strides
    cdef int stride_count, stride
    cdef int times  # for which the action that is being tried has been held

    def __cinit__(self, Model real not None, Observer observer not None, bint large):
        self.state, self.observer, self.player = real.clone(), observer, observer.player
        self.params, self.large, self.table = observer.params, large, Transpositions(large)
        self.gait, self.times = Gait(real, self.params.solver_most_lag_credit), 1
        require(&self.strides, sizeof(Stride))

    def __dealloc__(self):
        free(self.strides.data)

    cdef inline int play(self, int action) except -1 nogil:
        return take_step(self.state, action, self.budget)

    cdef inline int observe(self, Look* look) except -1 nogil:
        return self.observer.observe_as(self.state, look, self.coarse)

    cdef inline const Stride* last_stride(self) noexcept nogil:
        return <Stride*>self.strides.data + self.stride

    cdef inline bint is_pointless(self, int action) noexcept nogil:
        if self.table.phases > 1 or self.look.shots or not self.stride:
            return False
        if action == self.state.idle_action:
            return True
        return self.gait.repeats_a_turn(self.last_stride(), action)

    cdef inline int hold(self, int action, Look* look) except -1 nogil:
        """Repeat a move until an avatar that lags or is slow has gone a whole cell."""
        cdef const Stride* stride = self.last_stride()
        cdef Place last = stride.place
        cdef bint slow, lags = self.gait.credit and action != self.state.idle_action
        lags = (lags or stride.transforms) and is_ignored(self.state, stride, look)
        while same_world(look, &self.look) and not (look.shots or self.state.ended()):
            if lags and not is_ignored(self.state, stride, look):
                lags = False
                self.gait.add_credit(self.params.solver_lag_reward)
            if lags and self.times == self.params.solver_longest_lag:
                self.gait.add_credit(-1)
                break
            slow = is_between_cells(last, look.place, self.state.cell_size)
            if not (lags or slow and self.table.phases == 1) or not affords(self.budget, 1):
                break
            last, self.times = look.place, self.times + 1
            self.play(action)
            self.observe(look)
        return 0

    cdef inline Stride stride_to(self, const Look* look, int action) noexcept nogil:
        cdef Stride stride = Stride(
            self.stride, action, self.times, look.form, look.facing, look.place, False,
            look.form != self.last_stride().form,
        )
        cdef Look spot = look[0]
        cdef Key key
        if look.facing:
            spot.pose = look.form
            key = self.table.key_of(self.state, &spot)
            stride.revisits = self.table.is_marked(key, WALKED)
            self.table.mark(key, WALKED)
        return stride

    cdef bint has_launched(self, const Look* look, int node_count) noexcept nogil:
        """Whether the step fired a shot, or made a new change that is worth watching."""
        if self.state.idle_action == NO_ACTION or self.state.ended():
            return False
        if look.shots or self.look.shots:
            return not self.look.shots
        if self.table.phases > 1:
            return False
        cdef Key key = self.table.key_of(self.state, look)
        cdef bint is_known = self.table.is_marked(key, WALKED)
        if same_world(look, &self.look):
            if not (is_known and self.has_nudged()):
                return False
        elif is_known or self.table.is_marked(key, QUEUED):
            return False
        if self.slides or node_count < self.params.solver_first_slide_checks:
            return True
        return node_count % self.params.solver_slide_check_interval == 0

    cdef inline bint has_nudged(self) noexcept nogil:
        """Whether the step met something that may only start to move on the next."""
        cdef const Touch* touches = NULL
        cdef int index
        for index in range(self.state.touches(&touches)):
            if touches[index].fired or self.state.category_of(touches[index].kind) == MOVABLE:
                return True
        return False

    cdef int settle(self, Look* look) except -3 nogil:
        """Idle until shots are gone and nothing slides, and return the ticks; -1 if that fails.

        A shot has MISSED as soon as it is on the path of one that did.
        """
        cdef Look last
        cdef Key[LONGEST_FLIGHT] path
        cdef Key key = self.table.key_of(self.state, look)
        cdef uint64_t fired_with = look.holdings
        cdef int waits = 0
        cdef bint shot = look.shots != 0, moving = True
        while moving and not self.state.ended():
            if waits == LONGEST_FLIGHT:
                return -1
            if not affords(self.budget, 2):
                return waits
            last = look[0]
            last.place = Place(-1, -1, 0)
            path[waits] = self.table.key_of(self.state, &last)
            if shot and self.table.phases == 1 and self.table.is_marked(path[waits], WALKED):
                return self.note_miss(path, waits)
            last.place = look.place
            self.play(self.state.idle_action)
            self.observe(look)
            waits += 1
            moving = look.shots or (self.table.phases == 1 and not same_world(look, &last))
        if self.state.ended():
            return waits if self.state.outcome_of(self.player) == WIN else -1
        if shot and self.table.phases == 1 and look.place.cell == last.place.cell:
            last = self.look  # as it would be, had the shot only used up ammunition
            last.world += fired_with - last.holdings
            if same_world(look, &last):
                return self.note_miss(path, waits)
        if not shot and waits == 1 and scene_of(look) == scene_of(&last):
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
        """The walk so far, the action, and so many idle moves. Returns how many those are."""
        cdef const Stride* strides = <Stride*>self.strides.data
        cdef int times = self.times * (action != NO_ACTION)
        cdef int stride = self.stride, count = waits + times
        while stride:
            stride, count = strides[stride].parent, count + strides[stride].times
        require(moves, (at + count + 1) * sizeof(uint16_t))
        cdef uint16_t* end = <uint16_t*>moves.data + at + count
        end = write_before(write_before(end, self.state.idle_action, waits), action, times)
        stride = self.stride
        while stride:
            end = write_before(end, strides[stride].action, strides[stride].times)
            stride = strides[stride].parent
        return count


cdef inline uint16_t* write_before(uint16_t* end, int move, int times) noexcept nogil:
    cdef int index
    for index in range(times):
        end[-1 - index] = move
    return end - times
