from edsgym._core.territory.layout cimport MOST_CELLS, Orders, World
from edsgym._core.territory.state cimport State


cdef class Commander:
    cdef int command(self, State seen, int player, Orders* orders) except -1


cdef struct Foes:  # by cell
    int[MOST_CELLS] soldiers
    int[MOST_CELLS] power  # in hundredths, if they stay and do as they did last turn

cdef void count_foes(const World* world, int player, Foes* foes) noexcept nogil
