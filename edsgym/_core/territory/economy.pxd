from edsgym._core.territory.layout cimport World


cdef int price(int resource) noexcept nogil
cdef int income(const World* world, int player, int resource) noexcept nogil
cdef void provide(World* world, int player) noexcept nogil
