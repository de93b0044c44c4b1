cdef dict TURNS
