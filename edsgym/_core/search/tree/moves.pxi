"""How each move has done wherever it was played, for rollouts to prefer those that did well.

This is MAST (Finnsson and Björnsson, 2008), with the pairs of moves of Tak et al. (2012). A move
that has just won a rollout is urgent: its player tries it at once, and the others try to take it
first. Such decisive moves are found with no look ahead, so they are trusted only at the depths
where they often win again.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION


cdef enum:
    RECORD_BITS = 15
    DEPTHS = 128  # any greater one counts as the last


cdef struct MoveRecord:
    float visits, total


cdef inline void update_record(MoveRecord* record, float value) noexcept nogil:
    record.visits += <float>1
    record.total += value


cdef struct Played:
    int player, action
    int shared  # the place in `winners` of this move, whoever makes it
    uint32_t move  # a hash of both, and of how often the action had been played before


cdef inline uint32_t move_hash(int player, int action, int uses) noexcept nogil:
    return ((<uint32_t>action * 1021 + <uint32_t>uses) * 67 + <uint32_t>player + 1) * 0x9E3779B1U


@cython.final
cdef class MoveStatistics:
    """The second use of an action is another move than the first, as in a column of discs."""

    cdef MoveRecord[1 << RECORD_BITS] singles, pairs
    cdef uint8_t[1 << RECORD_BITS] winners  # a bit for each player whose last such move won
    cdef MoveRecord[DEPTHS] repeats  # by depth, how often such a move was made, and won again
    cdef Buffer played_memory, action_memory
    cdef Played* played  # in this simulation
    cdef int* uses  # by action, in this simulation
    cdef int* latest  # by action, its last place in this simulation; or -1
    cdef int* first_player  # by action, from some move of this simulation on; or -1
    cdef int count

    def __cinit__(self, int action_count):
        require(&self.action_memory, 3 * sizeof(int) * action_count)
        self.uses = <int*>memset(self.action_memory.data, 0, sizeof(int) * action_count)
        self.latest = <int*>memset(self.uses + action_count, -1, 2 * sizeof(int) * action_count)
        self.first_player = self.latest + action_count

    def __dealloc__(self):
        free(self.played_memory.data)
        free(self.action_memory.data)

    cdef void forget(self) noexcept nogil:
        memset(self.singles, 0, sizeof(self.singles))
        memset(self.pairs, 0, sizeof(self.pairs))
        memset(self.winners, 0, sizeof(self.winners))
        memset(self.repeats, 0, sizeof(self.repeats))

    cdef inline void begin(self) noexcept nogil:
        cdef int index, action
        for index in range(self.count):
            action = self.played[index].action
            self.uses[action], self.latest[action], self.first_player[action] = 0, -1, -1
        self.count = 0

    cdef inline int note(self, int player, int action) except -1 nogil:
        require(&self.played_memory, (<size_t>self.count + 1) * sizeof(Played))
        self.played = <Played*>self.played_memory.data
        self.played[self.count] = Played(
            player, action, self.shared_place(action), move_hash(player, action, self.uses[action])
        )
        self.uses[action] += 1
        self.latest[action] = self.count
        self.count += 1
        return 0

    cdef inline void note_first(self, int index) noexcept nogil:
        """Take in one more move, from the last backwards."""
        self.first_player[self.played[index].action] = self.played[index].player

    cdef inline int shared_place(self, int action) noexcept nogil:
        return move_hash(0, action, self.uses[action]) >> (32 - RECORD_BITS)

    cdef inline MoveRecord* single(self, uint32_t move) noexcept nogil:
        return &self.singles[move >> (32 - RECORD_BITS)]

    cdef inline MoveRecord* pair(self, int index, uint32_t move) noexcept nogil:
        """The record of a move that is played at that place in the simulation."""
        cdef uint32_t before = self.played[index - 1].move if index else 0
        return &self.pairs[(move ^ before >> 7) * 0x85EBCA6BU >> (32 - RECORD_BITS)]

    cdef void learn(self, const double* returns, uint64_t winners) noexcept nogil:
        """Take in a simulation. The `winners` are those of its rollout, with a bit for each."""
        cdef int index, bit, won, had_won
        cdef const Played* each
        cdef MoveRecord* record
        for index in range(self.count):
            each = &self.played[index]
            update_record(self.single(each.move), returns[each.player])
            update_record(self.pair(index, each.move), returns[each.player])
            won = index == self.count - 1 and winners >> (each.player & 63) & 1
            bit = 1 << (each.player & 7)
            record = &self.repeats[min(index, DEPTHS - 1)]
            had_won = self.winners[each.shared] & bit != 0
            record.visits += <float>had_won
            record.total += <float>(had_won & won)
            self.winners[each.shared] = self.winners[each.shared] & ~bit | bit * won

    cdef inline float trust(self) noexcept nogil:
        """The share of moves that won again, of those made about as deep as the next will be."""
        cdef const MoveRecord* record = &self.repeats[min(self.count, DEPTHS - 2)]
        return (record[0].total + record[1].total + <float>1) / (
            record[0].visits + record[1].visits + <float>2
        )

    cdef inline int urgency(self, int player, int action) noexcept nogil:
        """2 if this move won when the player last made it, 1 if it did for another, or else 0."""
        cdef int winners = self.winners[self.shared_place(action)]
        return (winners != 0) + (winners >> (player & 7) & 1)

    cdef inline int most_urgent(
        self, int player, const int* actions, int count, int start
    ) noexcept nogil:
        """Return that action, or NO_ACTION if none is urgent."""
        cdef int place
        cdef uint64_t best = 0
        for place in range(count):
            best = max(best, whole_rank(self.urgency(player, actions[place]), place, start))
        return actions[place_ranked(best, start)] if best >> 32 else NO_ACTION

    cdef inline float estimate(
        self, int player, int action, float hope, float pair_prior
    ) noexcept nogil:
        """The mean return after this move, were it next. It starts with one visit worth `hope`."""
        cdef uint32_t move = move_hash(player, action, self.uses[action])
        cdef const MoveRecord* alone = self.single(move)
        cdef const MoveRecord* reply = self.pair(self.count, move)
        cdef float visits = alone.visits + <float>1
        return (reply.total * visits + pair_prior * (alone.total + hope)) / (
            (reply.visits + pair_prior) * visits
        )

    cdef int favourite(
        self, int player, const int* actions, int count, float hope, float pair_prior, int start
    ) noexcept nogil:
        cdef int place
        cdef uint64_t best = 0
        cdef float value
        for place in range(count):
            value = self.estimate(player, actions[place], hope, pair_prior)
            best = max(best, rank_of(value, place, start))
        return actions[place_ranked(best, start)]
