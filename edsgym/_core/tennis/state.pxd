from edsgym._core.model cimport Model
from edsgym._core.tennis.layout cimport Match


cdef class TennisState(Model):
    cdef Match match

    cdef int expect_decision(self) except -1
    cdef void answer(self, const float* action) noexcept nogil
    cdef void follow_scripts(self, int first, int second) noexcept nogil
