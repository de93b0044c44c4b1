from libc.stdint cimport int16_t

from edsgym._core.territory.layout cimport Map


cdef int measure(const Map* map, int source, int target) noexcept with gil


cdef inline int distance(const Map* map, int source, int target) noexcept nogil:
    """In turns, for a rested army."""
    cdef int known = map.distances[source * map.cell_count + target]
    return known - 1 if known else measure(map, source, target)


cdef inline const int16_t* distances_from(const Map* map, int source) noexcept:
    """1 + the distance to each cell, for a tight loop. With the GIL, no row is half written."""
    distance(map, source, source)
    return map.distances + source * map.cell_count
