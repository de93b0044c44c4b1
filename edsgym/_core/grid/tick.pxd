from edsgym._core.grid.layout cimport World


cdef void tick(World* world, int action, int second_action) noexcept nogil
