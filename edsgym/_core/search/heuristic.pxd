from libc.stdint cimport uint64_t

from edsgym._core.model cimport Model
from edsgym._core.search.component cimport Component


cdef enum:
    DECISIVE = 10000  # what the paper's heuristics give for a win, and take for a loss


cdef class Heuristic(Component):
    cdef bint summed  # along a simulated path; otherwise only the path's last state is valued
    cdef int player
    cdef int cell_count, kind_count  # of the world that the memory was made for; 0 for none yet
    cdef uint64_t rng

    cdef int forget(self, Model real) except -1
    cdef int remember(self, Model real) except -1
    cdef double value(self, Model state, int depth) except? -1e300 nogil
    cdef int prepare(self, Model real, int player, uint64_t seed) except -1


cdef Heuristic as_heuristic(object heuristic)
