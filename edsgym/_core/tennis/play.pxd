from edsgym._core.tennis.layout cimport Match


cdef void begin_serve(Match* match) noexcept nogil
cdef void end_point(Match* match, int winner, int ending) noexcept nogil
cdef void play_frame(Match* match) noexcept nogil
cdef void play_on(Match* match) noexcept nogil
