"""Many grid games, stepped and observed in one call without the GIL."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from edsgym._core.grid.layout cimport ACTION_COUNT
from edsgym._core.grid.planes cimport Planes
from edsgym._core.grid.state cimport GridState


cdef struct Slot:
    PyObject* state  # both are kept alive by Batch.owners
    PyObject* planes
    bint claimed  # by a thread that does not hold the GIL
    bint resting  # sits out the next step


@cython.auto_pickle(False)
@cython.boundscheck(False)
@cython.wraparound(False)
cdef class Batch:
    cdef Slot* slots
    cdef list owners
    cdef int count
    cdef Py_ssize_t size
    cdef int[ACTION_COUNT] meanings
    cdef int action_count

    def __cinit__(self, int count, Py_ssize_t size, actions):
        self.owners, self.count, self.size = [None] * count, count, size
        self.action_count = min(len(actions), <int>ACTION_COUNT)
        for index in range(self.action_count):
            self.meanings[index] = range(ACTION_COUNT).index(actions[index])
        self.slots = <Slot*>calloc(count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)

    cdef Slot* idle_slot(self, int index) except NULL:
        if not 0 <= index < self.count:
            raise IndexError(f"the batch has environments 0 to {self.count - 1}, not {index}")
        if self.slots[index].claimed:
            raise RuntimeError("another thread is in the middle of stepping these environments")
        return &self.slots[index]

    def put(self, int index, GridState state not None, Planes planes not None, bint resting):
        """Take over a state, which nobody else may keep."""
        cdef Slot* slot = self.idle_slot(index)
        if planes.board is not state.board or planes.size != self.size:
            raise ValueError("these planes are not for this state and batch")
        owner = (state, planes)
        slot[0] = Slot(<PyObject*>state, <PyObject*>planes, False, resting)
        self.owners[index] = owner

    def get(self, int index):
        """A copy of a state, and its planes; or None before the first `put`."""
        self.idle_slot(index)
        if self.owners[index] is None:
            return None
        state, planes = self.owners[index]
        return state.copy(), planes

    def step(
        self, int first, int last, const int64_t[::1] actions not None,
        int8_t[:, ::1] observations not None, double[::1] rewards not None,
        double[::1] scores not None, int64_t[::1] ticks not None, uint8_t[::1] outcomes not None,
    ):
        """Step the games from `first` to `last - 1`. Threads may take separate stretches."""
        cdef int index
        cdef Slot* slot
        cdef double before
        if observations.shape[1] != self.size or self.count != min(
            len(actions), len(observations), len(rewards), len(scores), len(ticks), len(outcomes)
        ):
            raise ValueError("the arrays do not fit the batch")
        for index in range(first, last):
            if self.idle_slot(index).state == NULL:
                raise ValueError(f"environment {index} has not been reset")
        for index in range(first, last):
            self.slots[index].claimed = True
        try:
            with nogil:
                for index in range(first, last):
                    slot = &self.slots[index]
                    before = (<GridState>slot.state).world.head.players[0].score
                    if not slot.resting:
                        (<GridState>slot.state).advance(
                            self.meanings[<size_t>actions[index] % self.action_count]
                        )
                    slot.resting = False
                    scores[index] = (<GridState>slot.state).world.head.players[0].score
                    rewards[index] = scores[index] - before
                    ticks[index] = (<GridState>slot.state).world.head.tick + 1
                    outcomes[index] = (<GridState>slot.state).world.head.players[0].outcome
                    (<Planes>slot.planes).write(
                        &(<GridState>slot.state).world, &observations[index, 0]
                    )
        finally:
            for index in range(first, last):
                self.slots[index].claimed = False
