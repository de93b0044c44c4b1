from edsgym._core.grid.board cimport Board
from edsgym._core.grid.layout cimport World
from edsgym._core.model cimport Model


cdef class GridState(Model):
    cdef World world
    cdef readonly Board board

    cdef int take(self, const World* source) except -1 nogil
