"""Many grid games, stepped and observed in one call without the GIL."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, int8_t, uint8_t
from libc.stdlib cimport calloc, free

from edsgym._core.grid.layout cimport ACTION_COUNT, Header
from edsgym._core.model cimport UNDECIDED


cdef struct Slot:
    PyObject* state  # both are kept alive by Slots.owners
    PyObject* planes


@cython.boundscheck(False)
@cython.wraparound(False)
cdef class Slots:
    """Slots(count, size, actions)\n--\n
    A state and its planes for each environment of a batch.
    """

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
        if self.slots[index].state != NULL:
            (<GridState>self.slots[index].state).idle()
        return &self.slots[index]

    def put(self, int index, GridState state not None, Planes planes not None):
        if planes.board is not state.board or planes.size != self.size:
            raise ValueError("these planes are not for this state and batch")
        owner = (state, planes)
        cdef Slot* slot = self.idle_slot(index)
        slot[0] = Slot(<PyObject*>state, <PyObject*>planes)
        self.owners[index] = owner

    def step(
        self, int first, int last, const int64_t[::1] actions not None,
        const uint8_t[::1] resting not None, int8_t[:, ::1] observations not None,
        double[::1] rewards not None, double[::1] scores not None, int64_t[::1] ticks not None,
        uint8_t[::1] over not None,
    ):
        """Step the games from `first` to `last - 1`. Threads may take separate stretches."""
        cdef int index, claimed = first
        cdef Slot* slot
        cdef const Header* head
        cdef double before
        if observations.shape[1] != self.size or self.count != min(
            len(actions), len(resting), len(observations), len(rewards), len(scores), len(ticks),
            len(over),
        ):
            raise ValueError("the arrays do not fit the batch")
        try:
            while claimed < last:
                if self.idle_slot(claimed).state == NULL:
                    raise ValueError(f"environment {claimed} has not been reset")
                (<GridState>self.slots[claimed].state).busy = True
                claimed += 1
            with nogil:
                for index in range(first, last):
                    slot = &self.slots[index]
                    before = (<GridState>slot.state).world.head.players[0].score
                    if not resting[index]:
                        (<GridState>slot.state).advance(
                            self.meanings[<size_t>actions[index] % self.action_count]
                        )
                    head = (<GridState>slot.state).world.head
                    scores[index], ticks[index] = head.players[0].score, head.tick + 1
                    rewards[index] = scores[index] - before
                    over[index] = head.players[0].outcome != UNDECIDED
                    (<Planes>slot.planes).write(
                        &(<GridState>slot.state).world, &observations[index, 0]
                    )
        finally:
            for index in range(first, claimed):
                (<GridState>self.slots[index].state).busy = False
