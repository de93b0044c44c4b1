"""The player that randomises."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from edsgym._core.rng cimport random_unit
from edsgym._core.territory.layout cimport Orders, own_cell

cdef double ERROR = 0.6  # the most, as a share of a cell's value; half of that for its danger


cdef class Gambler(RandomOrders):
    """Gambler(seed=0)\n--\n
    A swarm that misjudges each cell's value and danger at random, and so is hard to foresee."""

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        cdef uint64_t rng = turn_seed(&seen.world, player, self.seed)
        cdef Situation* now = new_situation()
        cdef int index, cell
        try:
            draw_maps(now, &seen.world, player, EVERY_PART)
            for index in range(seen.world.map.cell_count):
                cell = own_cell(&seen.world, player, index)
                now.values[cell] *= 1 + ERROR * (2 * random_unit(&rng) - 1)
                now.danger[cell] = <int>(now.danger[cell] * (1 + ERROR * (random_unit(&rng) - 0.5)))
            return swarm_orders(now, orders)
        finally:
            free(now)
