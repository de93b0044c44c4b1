"""Many grid games, stepped and observed in one call without the GIL."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, int8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memchr, memset

from edsgym._core.arrays cimport Outputs, outputs, sized
from edsgym._core.buffer cimport Buffer
from edsgym._core.grid.layout cimport ACTION_COUNT, Header
from edsgym._core.model cimport UNDECIDED, expect_idle


cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefetch(const void* address) noexcept nogil


cdef struct Slot:
    PyObject* state  # both are kept alive by Slots.owners
    PyObject* planes


cdef class Slots:
    """Slots(count, size, actions)\n--\n
    A state and its planes for each environment of a batch.
    """

    cdef Slot* slots
    cdef list owners
    cdef bytearray claims  # who is being stepped; kept together, as visiting each state is slow
    cdef int count
    cdef Py_ssize_t size
    cdef int[ACTION_COUNT] meanings
    cdef int action_count

    def __cinit__(self, int count, Py_ssize_t size, actions):
        self.owners, self.count, self.size = [None] * count, count, size
        self.claims = bytearray(count)
        self.action_count = min(len(actions), <int>ACTION_COUNT)
        for index in range(self.action_count):
            self.meanings[index] = range(ACTION_COUNT).index(actions[index])
        self.slots = <Slot*>calloc(count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)

    def put(self, int index, GridState state not None, Planes planes not None):
        if not 0 <= index < self.count:
            raise IndexError(f"the batch has environments 0 to {self.count - 1}, not {index}")
        if planes.board is not state.board or planes.scheme.size != self.size:
            raise ValueError("these planes are not for this state and batch")
        owner = (state, planes)
        cdef char* claim = <char*>self.claims + index
        cdef Slot* slot = &self.slots[index]
        expect_idle(claim[0], state)
        state.idle()
        if slot.state != NULL and (<GridState>slot.state).busy == claim:
            (<GridState>slot.state).busy = NULL
        state.busy, state.claims = claim, self.claims
        slot[0] = Slot(<PyObject*>state, <PyObject*>planes)
        self.owners[index] = owner

    def step(self, int first, int last, action_array, resting_array, *arrays):
        """Step the games from `first` to `last - 1`. Threads may take separate stretches."""
        cdef int index
        cdef char* claims = self.claims
        cdef Slot* slot
        cdef const Header* head
        cdef double before
        cdef const int64_t* actions = <int64_t*>sized(action_array, 8 * self.count, False)
        cdef const char* resting = <char*>sized(resting_array, self.count, False)
        cdef Outputs out = outputs(arrays, self.count, self.size)
        if not 0 <= first <= last <= self.count:
            raise IndexError(f"the batch has {self.count} environments, not {first} to {last}")
        expect_idle(memchr(claims + first, True, last - first) != NULL, self)
        memset(claims + first, True, last - first)
        try:
            with nogil:
                for index in range(first, last):
                    slot = &self.slots[index]
                    if slot.state == NULL or (<GridState>slot.state).busy != claims + index:
                        with gil:
                            raise ValueError(f"environment {index} is not reset in this batch")
                    if index + 2 < last:
                        prefetch_after(slot)
                    before = (<GridState>slot.state).world.head.players[0].score
                    if not resting[index]:
                        (<GridState>slot.state).advance(
                            self.meanings[<size_t>actions[index] % self.action_count]
                        )
                    head = (<GridState>slot.state).world.head
                    out.scores[index], out.ticks[index] = head.players[0].score, head.tick + 1
                    out.rewards[index] = out.scores[index] - before
                    out.over[index] = head.players[0].outcome != UNDECIDED
                    (<Planes>slot.planes).write(
                        &(<GridState>slot.state).world,
                        <int8_t*>out.observations + index * self.size,
                    )
        finally:
            memset(claims + first, False, last - first)


cdef inline void prefetch_after(const Slot* slot) noexcept nogil:
    """A large batch is far beyond the cache. A state's bytes are found through its object."""
    cdef int line
    cdef const Buffer* data
    if slot[1].state != NULL and slot[2].state != NULL:
        for line in range(4):
            prefetch(<char*>slot[2].state + 64 * line)
        data = &(<GridState>slot[1].state).world.state
        for line in range(min(<int>(data.capacity // 64), 24)):
            prefetch(data.data + 64 * line)
