cdef dict EFFECTS
