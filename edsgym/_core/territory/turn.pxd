from edsgym._core.model cimport Outcome
from edsgym._core.territory.layout cimport Orders, World


cdef void admit(World* world) noexcept nogil
cdef void give(World* world, int player, const Orders* orders) noexcept nogil
cdef void resolve(World* world) noexcept nogil
cdef double standing(const World* world, int player) noexcept nogil
cdef double lead(const World* world, int player) noexcept nogil
cdef Outcome outcome(const World* world, int player) noexcept nogil
