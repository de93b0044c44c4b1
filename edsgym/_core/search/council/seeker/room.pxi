"""How much room an avatar has, among characters that would harm it.

A plan of a few moves cannot see a chaser close a dead end. The room left at its end shows that.
"""

from libc.math cimport logf
from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION, NPC, Model, Place, Sighting
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    MOST_ROOM = 256  # cells


cdef class Room:
    """Counts the cells that the avatar can reach without passing a foe."""

    cdef const Parameters* params
    cdef CostMap cost_map
    cdef Goals goals
    cdef uint32_t* stamps  # for each cell: the last count in which it was taken
    cdef uint32_t stamp
    cdef Buffer memory, seen

    def __cinit__(self, Goals goals not None):
        self.params, self.cost_map, self.goals = goals.params, goals.cost_map, goals
        require(&self.memory, (self.cost_map.cell_count + 1) * sizeof(uint32_t))
        memset(self.memory.data, 0, self.memory.capacity)
        self.stamps = <uint32_t*>self.memory.data

    def __dealloc__(self):
        free(self.memory.data)
        free(self.seen.data)

    cdef float mobility_penalty(self, Model state) except -1 nogil:
        """Return 0 with ample room, and 1 more for each factor of e by which it falls short."""
        cdef int kind, foes = 0
        cdef Place place = self.cost_map.after.place
        cdef int start = self.cost_map.cell_at(place.x, place.y)
        self.stamp += 1
        for kind in range(self.cost_map.kind_count if start >= 0 else 0):
            if kind == self.goals.goal_kind:  # which it may now be able to beat
                continue
            if self.is_harmful(kind) and state.population(kind) and state.category_of(kind) == NPC:
                foes += self.block_around(state, kind)
        return logf(<float>self.params.seeker_ample_room / self.count_from(start)) if foes else 0

    cdef inline bint is_harmful(self, int kind) noexcept nogil:
        if self.cost_map.is_likely(self.cost_map.kills[kind]):
            return True
        return self.goals.heals[kind].value < -self.params.seeker_foe_damage

    cdef int block_around(self, Model state, int kind) except -1 nogil:
        """Take the cells at and beside those foes, and return how many foes there are."""
        require(&self.seen, state.population(kind) * sizeof(Sighting))
        cdef Sighting* seen = <Sighting*>self.seen.data
        cdef int index, heading, cell, other, foes = 0
        for index in range(state.sightings(kind, seen)):
            cell = self.cost_map.cell_at(seen[index].x, seen[index].y)
            if cell < 0:
                continue
            self.stamps[cell], foes = self.stamp, foes + 1
            for heading in range(HEADINGS):
                other = self.cost_map.beside(cell, heading)
                if other >= 0:
                    self.stamps[other] = self.stamp
        return foes

    cdef int count_from(self, int start) noexcept nogil:
        cdef int[MOST_ROOM + HEADINGS] cells
        cdef int heading, other, index = 0, count = 1, ample = self.params.seeker_ample_room
        cells[0], self.stamps[start] = start, self.stamp
        while index < count < ample:
            for heading in range(HEADINGS):
                other = self.cost_map.beside(cells[index], heading)
                if other < 0 or self.stamps[other] == self.stamp:
                    continue
                if self.cost_map.moves[heading] != NO_ACTION and self.is_open(other):
                    cells[count], self.stamps[other], count = other, self.stamp, count + 1
            index += 1
        return min(count, ample)

    cdef inline bint is_open(self, int cell) noexcept nogil:
        cdef const Cell* found = &self.cost_map.cells[cell]
        return found.entry_cost - found.bumps < self.params.seeker_closed_cell_cost
