"""The order in which a best-first search opens its nodes: several orders, in turn.

Each is misled by some games: greed by dead ends that pay, novelty by clutter. Taking turns costs
a small factor, and a plain breadth-first order keeps the search complete.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.search.council.hashes cimport mixed
from edsgym._core.search.council.heap cimport Heap, pop, push


cdef enum:
    QUEUES = 6
    NODE_BITS = 24


cdef enum:
    COUNTERS = 1 << 17
    MOST = 0xFFFF  # of a count, and of either part of a priority
    MOST_MERIT = 30000  # for a score, which leaves room within MOST // 2 for vanished sprites


cdef inline int tally(uint16_t* counts, uint64_t feature) noexcept nogil:
    """Count a feature, and return how often it had been met before."""
    cdef int before = counts[feature % COUNTERS]
    counts[feature % COUNTERS] += before < MOST
    return before


cdef inline int doublings(int count) noexcept nogil:
    cdef int found = 0
    while count >> found:
        found += 1
    return found


cdef inline uint64_t ranked(int first, int second, int node) noexcept nogil:
    cdef uint64_t priority = <uint64_t>min(first, <int>MOST) << 16 | min(second, <int>MOST)
    return priority << NODE_BITS | node


cdef class Frontier:
    """Holds the nodes that are yet to be opened, in a queue for each order."""

    cdef Heap[QUEUES] queues
    cdef int turn
    cdef uint16_t* counts  # how often each feature has been met, by its hash
    cdef Buffer memory

    def __cinit__(self):
        require(&self.memory, COUNTERS * sizeof(uint16_t))
        self.counts = <uint16_t*>self.memory.data

    def __dealloc__(self):
        free(self.memory.data)
        for queue in range(<int>QUEUES):
            free(self.queues[queue].memory.data)

    cdef void clear(self) noexcept nogil:
        cdef int queue
        memset(self.counts, 0, COUNTERS * sizeof(uint16_t))
        for queue in range(QUEUES):
            self.queues[queue].count = 0

    cdef int add(
        self, int node, int depth, int merit, uint64_t place, uint64_t numbers,
        const uint64_t* features, int count,
    ) except -1 nogil:
        """Queue a node. It is as novel as its rarest feature, among all or those of its merit.

        Games end by counts of sprites, so one order seeks the counts that it has met least.
        """
        cdef uint64_t peers = mixed(merit, 0)
        cdef int index, visits = tally(self.counts, place)
        cdef int overall = visits, among_peers = tally(self.counts, place + peers)
        cdef int cost = max(0, MOST // 2 - merit)
        for index in range(count):
            overall = min(overall, tally(self.counts, features[index]))
            among_peers = min(among_peers, tally(self.counts, features[index] + peers))
        push(&self.queues[0], ranked(overall, depth, node))
        push(&self.queues[1], ranked(doublings(among_peers), cost, node))
        push(&self.queues[2], ranked(cost, among_peers, node))
        push(&self.queues[3], ranked(visits, cost, node))
        push(&self.queues[4], ranked(depth, 0, node))
        push(&self.queues[5], ranked(doublings(tally(self.counts, numbers)), among_peers, node))
        return 0

    cdef int take(self) noexcept nogil:
        """Return the next node, which another order may already have given, or -1 for none."""
        cdef int _
        for _ in range(QUEUES):
            self.turn = (self.turn + 1) % QUEUES
            if self.queues[self.turn].count:
                return pop(&self.queues[self.turn]) & ((1 << NODE_BITS) - 1)
        return -1
