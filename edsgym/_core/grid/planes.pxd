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
    cdef Py_ssize_t size  # of an observation
    cdef int player
    cdef int radius  # of a view centred on the avatar, or NONE for the whole map

    # The map's planes come first, and a centred view is cut from them.
    cdef int map_planes, map_width, map_area
    cdef int[256] kind_planes
    cdef int avatar_facing, other_facing  # the first of four planes, or NONE
    cdef int own_avatar  # where there are two players, the plane that tells which this is
    cdef int8_t* background  # the map with only the tiles that cannot die
    cdef int* spots  # for each fate, where its tile shows, or NONE
    cdef int fate_count

    cdef Gauge[256] gauges
    cdef int gauge_count

    cdef int write(self, const World* world, int8_t* out) except -1 nogil
    cdef void draw_map(self, const World* world, int8_t* out) noexcept nogil
    cdef void cut_view(self, const World* world, const int8_t* whole, int8_t* out) noexcept nogil
