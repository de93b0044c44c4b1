"""The order in which a best-first search opens its nodes: several orders, in turn.

Each is misled by some games: greed by dead ends that pay, novelty by clutter. Taking turns costs
a small factor, and a plain breadth-first order keeps the search complete.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.search.council.hashes cimport mixed
from edsgym._core.search.council.heap cimport Heap, pop, push


cdef enum:
    QUEUES = 7
    NODE_BITS = 24
    NODE_MASK = (1 << NODE_BITS) - 1
    COUNTERS = 1 << 17
    MOST = 0xFFFF  # of a count, and of either part of a priority


cdef inline int doublings(int count) noexcept nogil:
    cdef int found = 0
    while count >> found:
        found += 1
    return found


cdef inline uint64_t ranked(int first, int second, int node) noexcept nogil:
    cdef uint64_t priority = <uint64_t>min(first, <int>MOST) << 16 | min(second, <int>MOST)
    return priority << NODE_BITS | node


cdef class Queues:
    """Holds a queue for each order, and counts how often each feature has been met."""

    cdef Heap[QUEUES] heaps
    cdef uint16_t[COUNTERS] counts

    def __dealloc__(self):
        for order in range(<int>QUEUES):
            free(self.heaps[order].memory.data)

    cdef void clear(self) noexcept nogil:
        cdef int order
        memset(self.counts, 0, sizeof(self.counts))
        for order in range(QUEUES):
            self.heaps[order].count = 0

    cdef inline int count_of(self, uint64_t feature) noexcept nogil:
        return self.counts[feature % COUNTERS]

    cdef inline int tally(self, uint64_t feature) noexcept nogil:
        """Count a feature, and return how often it had been met before."""
        cdef int before = self.count_of(feature)
        self.counts[feature % COUNTERS] += before < MOST
        return before

    cdef inline int put(self, int order, uint64_t word) except -1 nogil:
        return push(&self.heaps[order], word)

    cdef inline bint has(self, int order) noexcept nogil:
        return self.heaps[order].count > 0

    cdef inline uint64_t take(self, int order) noexcept nogil:
        return pop(&self.heaps[order])


cdef class Frontier(Queues):
    """Holds the nodes of a width search that are yet to be opened."""

    cdef int turn

    cdef bint add(
        self, int node, int depth, int merit, Prospect prospect, uint64_t place, uint64_t census,
        const uint64_t* features, int count,
    ) except -1 nogil:
        """Queue a node, and say whether it is new. It is as novel as its rarest feature."""
        cdef uint64_t peers = mixed(merit, prospect.stranded)
        cdef int index, visits = self.tally(place), alike = self.tally(census)
        cdef int overall = visits, among_peers = self.tally(place + peers)
        cdef int cost = max(0, MOST // 2 - merit)
        cdef uint64_t late = <uint64_t>min(prospect.stranded, 255) << (32 + NODE_BITS)
        for index in range(count):
            overall = min(overall, self.tally(features[index]))
            among_peers = min(among_peers, self.tally(features[index] + peers))
        self.put(0, ranked(overall, depth, node))
        self.put(1, late | ranked(doublings(among_peers), cost, node))
        self.put(2, late | ranked(cost, among_peers, node))
        self.put(3, late | ranked(visits, cost, node))
        self.put(4, ranked(depth, 0, node))
        self.put(5, late | ranked(doublings(alike), among_peers, node))
        if prospect.distance:
            self.put(6, late | ranked(prospect.distance, depth, node))
        return not (overall and alike)

    cdef int next_node(self) noexcept nogil:
        """Return the next node, which another order may already have given, or -1 for none."""
        cdef int _, order
        for _ in range(2 * QUEUES):
            self.turn = (self.turn + 1) % (2 * QUEUES)
            order = min(self.turn, QUEUES - 1)  # the last has half of the turns, if it has nodes
            if self.has(order):
                return self.take(order) & NODE_MASK
        return -1
