from libc.stdint cimport uint8_t, uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Model
from edsgym._core.search.meter cimport Meter


cdef class Probe:
    cdef bint done
    cdef bint random  # the same moves have led to different sights
    cdef int safe_until  # the tick up to which idling is known to cost neither life nor score
    cdef bint idling_wins
    cdef bint still  # nothing that shows changes by itself
    cdef uint8_t* restless  # for each kind, and last for the score: whether it changes by itself

    cdef Model start, one, other
    cdef int player, walks, depth, action
    cdef uint64_t rng
    cdef uint64_t* digests  # of each kind and the score: now, and at the last look
    cdef int* actions
    cdef Buffer memory, seen

    cdef int begin(self, Model real, int player, uint64_t seed) except -1 nogil
    cdef int advance(self, Meter* meter) except -1 nogil
    cdef int restart(self) except -1 nogil
    cdef int walk(self, Meter* meter) except -1 nogil
    cdef int idle(self, Meter* meter) except -1 nogil
    cdef uint64_t look_at(self, Model state) except? 0 nogil
    cdef int compare(self) except -1 nogil
