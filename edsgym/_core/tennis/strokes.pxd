from edsgym._core.tennis.layout cimport Match


cdef extern from *:
    """
    #define LOWEST_CONTACT 0.2
    #define HIGHEST_CONTACT 2.6
    #define SERVE_HEIGHT 2.85
    """
    const double LOWEST_CONTACT, HIGHEST_CONTACT, SERVE_HEIGHT


cdef void hit_serve(Match* match) noexcept nogil
cdef void hit_return(Match* match) noexcept nogil
