from libc.stdint cimport uint16_t, uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.search.heap cimport Heap


cdef enum:
    QUEUES = 5
    NODE_BITS = 24


cdef class Frontier:
    cdef Heap[QUEUES] queues
    cdef int turn
    cdef uint16_t* counts  # how often each feature has been met, by its hash
    cdef Buffer memory

    cdef void clear(self) noexcept nogil
    cdef int add(
        self, int node, int depth, int merit, uint64_t place, const uint64_t* features, int count
    ) except -1 nogil
    cdef int take(self) noexcept nogil
