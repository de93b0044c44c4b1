from edsgym._core.territory.layout cimport World


cdef void clash(World* world) noexcept nogil
