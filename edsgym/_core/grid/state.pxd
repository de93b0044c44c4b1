from libc.stdint cimport uint64_t

from edsgym._core.grid.board cimport Board
from edsgym._core.grid.layout cimport World
from edsgym._core.model cimport Model


cdef class GridState(Model):
    cdef World world
    cdef readonly Board board
    cdef readonly int seat
    cdef uint64_t opponent_rng

    cdef int take(self, const World* source) except -1 nogil
    cdef int play(self, int action, int second_action) except -1 nogil
    cdef int checked(self, int player) except -1
