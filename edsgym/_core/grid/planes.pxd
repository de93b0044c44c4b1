from libc.stdint cimport int8_t

from edsgym._core.grid.board cimport Board
from edsgym._core.grid.layout cimport World


cdef struct Gauge:
    int plane
    int source  # a resource's slot, or HEALTH, SCORE or CLOCK
    int full


cdef class Planes:
    cdef readonly Board board
    cdef readonly tuple shape
    cdef int width, area
    cdef Py_ssize_t size
    cdef bytearray background  # the planes with only the tiles that cannot die
    cdef int[256] kind_planes
    cdef int avatar_facing, other_facing  # the first of four planes, or NONE
    cdef Gauge[256] gauges
    cdef int gauge_count
    cdef bytearray mortal_spots  # for each fate, where its tile shows, or NONE
    cdef int fate_count
    cdef int8_t* background_data
    cdef int* spots

    cdef void write(self, const World* world, int8_t* out) noexcept nogil
