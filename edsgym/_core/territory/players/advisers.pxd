from edsgym._core.territory.layout cimport World
from edsgym._core.territory.players.commander cimport Foes


cdef class Economist:
    cdef bint informed, weighs_needs
    cdef void appraise(self, const World* world, int player, double* values) noexcept


cdef class Strategist:
    cdef bint informed, spreads
    cdef void assess(self, const World* world, int player, const Foes* foes, int* danger) noexcept


cdef class Diplomat:
    cdef int treaty(self, const World* world, int player) noexcept
