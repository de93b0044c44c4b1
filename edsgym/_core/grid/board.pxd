from edsgym._core.grid.layout cimport Tables, World


cdef class Board:
    cdef Tables tables
    cdef World opening  # the state before the first move
    cdef list blocks  # own the memory that the tables point to

    cdef void* allocate(self, size_t size) except NULL
    cdef int read_rules(self, plan) except -1
    cdef int index_tiles(self, plan) except -1
    cdef int populate(self, plan) except -1


cdef void release(World* world) noexcept nogil
