"""How often training has been in each cell: the avatar's place, holdings and score."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from edsgym._core.model cimport Condition, Model
from edsgym._core.rng cimport digest_of, scramble


cdef enum:
    CELLS = 65536  # in a table; those that share a place in it count as one
    NO_CELL = -1


cdef uint64_t place_of(Model state, int player) noexcept nogil:
    cdef Condition avatar = state.condition_of(player)
    cdef uint64_t key = scramble(state.place_of(player).cell + (<uint64_t>avatar.kind << 32))
    return digest_of(<char*>avatar.holdings, 4 * avatar.slots, key)


cdef class Visits:
    """Visits(exact)\n--\n
    With `exact`, each state is a cell of its own.
    """

    cdef int64_t[CELLS] counts
    cdef int32_t[CELLS] ticks  # of the state that is kept for the cell
    cdef bint exact

    def __cinit__(self, bint exact):
        self.exact = exact

    cdef int note(self, Model state, uint64_t place, double score) except -2 nogil:
        """Count a visit. Return the cell, if this is the first visit or a clearly earlier one."""
        cdef uint64_t key = state.digest() if self.exact else digest_of(<char*>&score, 8, place)
        cdef int cell = key % CELLS, tick = state.steps_taken()
        self.counts[cell] += 1
        if self.counts[cell] > 1 and tick >= 0.9 * self.ticks[cell]:
            return NO_CELL
        self.ticks[cell] = tick
        return cell

    def count(self, size_t cell):
        return self.counts[cell % CELLS]

    def add(self, size_t cell):
        self.counts[cell % CELLS] += 1
