from edsgym._core.grid.layout cimport World


cdef void check_endings(World* world) noexcept nogil
