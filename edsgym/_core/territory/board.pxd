from edsgym._core.territory.layout cimport Map


cdef class Board:
    cdef Map map
    cdef readonly int radius
    cdef int land_cell(self, object cell) except -1


cdef int whole(str name, object value, int low, int high) except? -1
