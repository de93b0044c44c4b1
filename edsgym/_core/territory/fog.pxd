from edsgym._core.territory.layout cimport World


cdef void veil(World* world, int viewer) noexcept nogil
