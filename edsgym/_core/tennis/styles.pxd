from libc.stdint cimport uint64_t


cdef enum:
    STYLE_COUNT = 4


cdef void script(int style, const float* observation, uint64_t* rng, float* action) noexcept nogil
cdef int checked_style(int style) except -1
