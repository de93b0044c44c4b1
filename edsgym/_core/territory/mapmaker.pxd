from edsgym._core.territory.layout cimport Map


cdef void make_map(Map* map) noexcept nogil
