"""How each move has done wherever it was played, for rollouts to prefer those that did well.

This is MAST (Finnsson and Björnsson, 2008), with the pairs of moves of Tak et al. (2012).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport random_below


cdef enum:
    RECORD_BITS = 15


cdef struct MoveRecord:
    float visits, total


cdef struct Played:
    int player, action
    uint32_t move  # a hash of both, and of how often the action had been played before


cdef inline uint32_t move_hash(int player, int action, int uses) noexcept nogil:
    return ((<uint32_t>action * 1021 + <uint32_t>uses) * 67 + <uint32_t>player + 1) * 0x9E3779B1U


@cython.final
cdef class MoveStatistics:
    """The second use of an action is another move than the first, as in a column of discs."""

    cdef MoveRecord[1 << RECORD_BITS] singles, pairs
    cdef Buffer played_memory, action_memory
    cdef Played* played  # in this simulation
    cdef int* uses  # by action, in this simulation
    cdef int* first_player  # by action, from some move of this simulation on; or -1
    cdef int count

    def __cinit__(self, int action_count):
        require(&self.action_memory, 2 * sizeof(int) * action_count)
        self.uses = <int*>memset(self.action_memory.data, 0, sizeof(int) * action_count)
        self.first_player = <int*>memset(self.uses + action_count, -1, sizeof(int) * action_count)

    def __dealloc__(self):
        free(self.played_memory.data)
        free(self.action_memory.data)

    cdef void forget(self) noexcept nogil:
        memset(self.singles, 0, sizeof(self.singles))
        memset(self.pairs, 0, sizeof(self.pairs))

    cdef inline void begin(self) noexcept nogil:
        cdef int index
        for index in range(self.count):
            self.uses[self.played[index].action] = 0
            self.first_player[self.played[index].action] = -1
        self.count = 0

    cdef inline int note(self, int player, int action) except -1 nogil:
        require(&self.played_memory, (<size_t>self.count + 1) * sizeof(Played))
        self.played = <Played*>self.played_memory.data
        self.played[self.count] = Played(
            player, action, move_hash(player, action, self.uses[action])
        )
        self.uses[action] += 1
        self.count += 1
        return 0

    cdef inline void note_first(self, int index) noexcept nogil:
        """Take in one more move, from the last backwards."""
        self.first_player[self.played[index].action] = self.played[index].player

    cdef inline MoveRecord* single(self, uint32_t move) noexcept nogil:
        return &self.singles[move >> (32 - RECORD_BITS)]

    cdef inline MoveRecord* pair(self, int index, uint32_t move) noexcept nogil:
        """The record of a move that is played at that place in the simulation."""
        cdef uint32_t before = self.played[index - 1].move if index else 0
        return &self.pairs[(move ^ before >> 7) * 0x85EBCA6BU >> (32 - RECORD_BITS)]

    cdef void learn(self, const double* returns) noexcept nogil:
        cdef int index
        cdef const Played* each
        cdef MoveRecord* record
        for index in range(self.count):
            each = &self.played[index]
            record = self.single(each.move)
            record.visits, record.total = record.visits + 1, record.total + returns[each.player]
            record = self.pair(index, each.move)
            record.visits, record.total = record.visits + 1, record.total + returns[each.player]

    cdef inline float estimate(
        self, int player, int action, float hope, float pair_prior
    ) noexcept nogil:
        """The mean return after this move, were it next. It starts with one visit worth `hope`."""
        cdef uint32_t move = move_hash(player, action, self.uses[action])
        cdef const MoveRecord* alone = self.single(move)
        cdef const MoveRecord* reply = self.pair(self.count, move)
        cdef float usual = (alone.total + hope) / (alone.visits + 1)
        return (reply.total + pair_prior * usual) / (reply.visits + pair_prior)

    cdef int favourite(
        self, int player, const int* actions, int count, float hope, float pair_prior, uint64_t* rng
    ) noexcept nogil:
        cdef int _, index = random_below(rng, count), chosen = actions[index]
        cdef float value, best = -INFINITY
        for _ in range(count):  # from a random start, so that ties fall at random
            value = self.estimate(player, actions[index], hope, pair_prior)
            if value > best:
                best, chosen = value, actions[index]
            index = index + 1 if index + 1 < count else 0
        return chosen
