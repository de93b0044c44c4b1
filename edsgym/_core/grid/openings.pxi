"""Starting a batch's episodes without Python."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from edsgym._core.buffer cimport require
from edsgym._core.grid.layout cimport Tables


cdef struct BitGenerator:  # NumPy's bitgen_t
    void* state
    void* next_uint64
    void* next_uint32
    void* next_double
    uint64_t (*next_raw)(void* state) noexcept nogil


cdef struct Opening:  # both are kept alive by Openings.owners
    PyObject* state
    PyObject* writer


cdef inline int64_t drawn_level(uint64_t word, uint64_t count) noexcept nogil:
    return (word >> 32) * count >> 32


cdef inline int64_t drawn_seed(uint64_t word) noexcept nogil:
    """In GVGAI's range, which is that of a signed 32-bit integer."""
    return <int64_t>(word & 0x7FFFFFFFU) - <int64_t>(word & 0x80000000U)


def drawn_start(uint64_t word, uint64_t count):
    """Return the number of a level among so many, and a seed, from one raw draw."""
    return drawn_level(word, count), drawn_seed(word)


cdef class Openings:
    """Openings(states, writers)\n--\n
    The first state of each level that a game draws from, with the writer of its observations.
    """

    cdef Opening* openings
    cdef list owners
    cdef int count

    def __cinit__(self, states, writers):
        cdef GridState state
        cdef Writer writer
        cdef int index
        self.owners = list(zip(states, writers, strict=True))
        self.openings = <Opening*>calloc(len(self.owners) + 1, sizeof(Opening))
        if self.openings == NULL:
            raise MemoryError
        for index, (state, writer) in enumerate(self.owners):
            if state is None or writer is None or writer.board is not state.board:
                raise ValueError("these writers are not for these states")
            if index and writer.form is not (<Writer>self.openings[0].writer).form:
                raise ValueError("these writers are not of one form")
            self.openings[index] = Opening(<PyObject*>state, <PyObject*>writer)
        self.count = range(1, 2**31).index(len(self.owners)) + 1

    def __dealloc__(self):
        free(self.openings)


cdef int start_over(GridState state, GridState opening, uint64_t seed) except -1 nogil:
    """Make a state what `opening.copy(seed)` would be, but for what `take_names` does."""
    cdef const Tables* tables = opening.world.tables
    if state.world.tables != tables:
        require(&state.world.state, state_size(&opening.world))  # before anything has changed
        state.world.tables, state.world.stride = tables, opening.world.stride
        make_room(&state.world, state_size(&opening.world))
        state.cell_count, state.columns = opening.cell_count, opening.columns
        state.cell_size, state.kind_count = opening.cell_size, opening.kind_count
    state.take(&opening.world)
    return state.reseed(seed)


cdef inline void take_names(GridState state, GridState opening) noexcept:
    """The part of starting over that needs the GIL."""
    state.board, state.level_name = opening.board, opening.level_name
    state.observer, state.context = opening.observer, None
