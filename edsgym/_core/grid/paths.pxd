from edsgym._core.grid.layout cimport Tables


cdef int map_paths(Tables* tables, bytes obstacles) except -1
