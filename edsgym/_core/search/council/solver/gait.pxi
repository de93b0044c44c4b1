"""What a width search learns of how its avatar walks, so that a walk takes few steps."""

from libc.stdint cimport int32_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport Model, Place, Touch


cdef enum:
    UNKNOWN = -1  # the way that an action turns the avatar
    VARIOUS = -2


cdef struct WalkStep:  # a step of the walk around the open node
    int32_t parent
    int32_t action, times
    int32_t form, facing, health
    Place place
    bint revisits  # the walk has been to that place, facing another way
    bint transforms  # and a new form may take a tick to start, whatever it stands on


cdef struct Habit:  # of an action
    int facing  # the way that it leaves the avatar facing
    int strides  # different ones that it has made: none, one, or more
    Place stride


cdef class Gait:
    """Remembers how each action turns and moves the avatar, and whether it lags."""

    cdef Habit* habits
    cdef int credit  # moves that it may yet hold in vain, in case the avatar lags
    cdef int most_credit
    cdef Buffer memory

    def __cinit__(self, Model real not None, int most_credit):
        self.most_credit = most_credit
        require(&self.memory, real.action_count * sizeof(Habit))
        self.habits = <Habit*>self.memory.data
        for action in range(real.action_count):
            self.habits[action] = Habit(UNKNOWN, 0, Place(0, 0, 0))

    def __dealloc__(self):
        free(self.memory.data)

    cdef inline void note_turn(self, const WalkStep* step, int action, int facing) noexcept nogil:
        cdef Habit* habit = &self.habits[action]
        if facing != step.facing:
            habit.facing = facing if habit.facing in (UNKNOWN, facing) else VARIOUS

    cdef inline void note_stride(self, int action, Place last, Place place) noexcept nogil:
        cdef Habit* habit = &self.habits[action]
        cdef Place stride = Place(place.x - last.x, place.y - last.y, place.cell - last.cell)
        if pixels_between(stride, habit.stride):
            habit.strides, habit.stride = min(habit.strides + 1, 2), stride

    cdef inline bint repeats_a_turn(self, const WalkStep* step, int action) noexcept nogil:
        """Say whether it would only do what it did when the walk first came to this place."""
        return step.revisits and 0 <= self.habits[action].facing != step.facing

    cdef inline void add_credit(self, int credit) noexcept nogil:
        self.credit = max(0, min(self.credit + credit, self.most_credit))


cdef inline bint is_ignored(
    Model state, const WalkStep* step, const Snapshot* snapshot
) noexcept nogil:
    """Say whether the move has neither moved the avatar, nor turned it, nor met anything."""
    cdef const Touch* touches = NULL
    if snapshot.facing != step.facing or pixels_between(snapshot.place, step.place):
        return False
    return step.transforms or not state.touches(&touches)


cdef inline bint is_between_cells(Place last, Place place, int size) noexcept nogil:
    """Say whether more such steps would bring a slow avatar exactly into a cell."""
    cdef int pace = pixels_between(last, place)
    if not 0 < pace < size or (place.x != last.x and place.y != last.y):
        return False
    cdef int beyond = (place.x if place.x != last.x else place.y) % size
    return beyond and not beyond % pace and not size % pace
