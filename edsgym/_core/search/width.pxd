from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Model
from edsgym._core.search.frontier cimport Frontier
from edsgym._core.search.meter cimport Meter
from edsgym._core.search.shelf cimport Shelf


cdef enum Verdict:
    SEARCHING
    SOLVED
    EXHAUSTED  # of states
    FULL  # of nodes


cdef enum:
    KEPT = 512  # states of the nodes opened last


cdef struct Key:
    uint32_t slot, tag


cdef struct Look:
    uint64_t world  # all that a mere walk leaves as it is, but for shots
    uint64_t shots  # 0 for none
    uint64_t place
    Key key
    int merit
    int feature_count


cdef struct Node:  # a state in which something has just happened
    int32_t parent
    int32_t depth  # in nodes
    uint32_t first_move, move_count  # that lead here from the parent, among `moves`
    int32_t slot  # where its state was shelved, or -1 if it has not been opened
    Key key


cdef struct Stride:  # a step of the walk around the open node
    int32_t parent
    int32_t action


cdef class WidthSearch:
    cdef Verdict verdict
    cdef int best  # the node that wins, or else has the best score
    cdef double best_score

    cdef Model origin, state
    cdef int player, phases
    cdef const uint8_t* restless
    cdef Meter* meter
    cdef Frontier frontier
    cdef Shelf kept, walked
    cdef int[KEPT] keepers
    cdef bint large
    cdef object pages
    cdef uint32_t* table
    cdef uint32_t slot_mask
    cdef uint64_t salt
    cdef Buffer nodes, moves, strides, trail, seen, features, options
    cdef int node_count, move_count, opened_count

    # Where the search stands, so that it can stop after any step.
    cdef int node  # the one that is open, or -1
    cdef Look look  # at that node
    cdef int trail_count, replayed
    cdef int stride_count, stride, option

    cdef int begin(
        self, Model origin, int player, const uint8_t* restless, int phases
    ) except -1 nogil
    cdef int run(self, Meter* meter) except -1 nogil
    cdef int trace(self, int node, int ancestor, Buffer* route) except -1 nogil

    cdef int open_next(self) except -1 nogil
    cdef int replay(self) except -1 nogil
    cdef int walk(self) except -1 nogil
    cdef int arrive(self, const Look* look, int action, int waits) except -1 nogil
    cdef int await_shots(self, Look* look) except -2 nogil
    cdef int add_node(self, const Look* look, int action, int waits) except -1 nogil
    cdef int observe(self, Look* look) except -1 nogil

    cdef inline void mark(self, Key key, int how) noexcept nogil:
        self.table[key.slot] = key.tag | how

    cdef inline bint is_marked(self, Key key, int how) noexcept nogil:
        return self.table[key.slot] == key.tag | how
