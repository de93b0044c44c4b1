cdef class Component:
    cdef dict settings  # the constructor's arguments
    cdef bint busy

    cdef int claim(self) except -1
