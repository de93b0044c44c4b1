"""Distances over land. Those from a cell are found when first asked for, and then kept.

Finding all of them at once would make a large new map cost the square of its area.
"""

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memcpy, memset

from edsgym._core.territory.layout cimport FAR, MOST_CELLS, NOWHERE, Map, is_land


cdef enum:
    SMALL = 96  # cells. A distance on such a map, which is a duel's, fits in a byte
    UNREACHED = 250


cdef inline int distance(const Map* map, int source, int target) noexcept nogil:
    """In turns, for a rested army. It is the same both ways."""
    cdef int known = map.distances[source * map.cell_count + target]
    return known - 1 if known else measure(map, source, target)


cdef int measure(const Map* map, int source, int target) noexcept with gil:
    """Planners may be reading the table in other threads, so only final values go into it."""
    cdef int16_t[MOST_CELLS] row
    cdef int cell
    if map.cell_count <= SMALL:
        measure_all(map)
        return distance(map, source, target)
    for cell in range(map.cell_count):
        row[cell] = FAR
    if is_land(map, source):
        spread(map, source, row)
    for cell in range(map.cell_count):
        map.distances[source * map.cell_count + cell] = row[cell] + 1
    return row[target]


cdef void measure_all(const Map* map) noexcept nogil:
    """Each cell takes the best of its neighbours' whole rows, until none improves."""
    cdef uint8_t[SMALL][SMALL] rows
    cdef uint8_t[SMALL] best
    cdef uint8_t cost, improved = True
    cdef int index, cell, way, other, target, last = map.cell_count - 1, sweeps = 0
    memset(rows, UNREACHED, sizeof(rows))
    for cell in range(map.cell_count):
        for way in range(7 if is_land(map, cell) else 0):
            if map.tiles[cell].ways[way] != NOWHERE:
                rows[cell][map.tiles[cell].ways[way]] = way > 0
    while improved:
        improved, sweeps = False, sweeps + 1
        for index in range(map.cell_count):
            cell = index if sweeps & 1 else last - index
            if not is_land(map, cell):
                continue
            memcpy(best, rows[cell], SMALL)
            for way in range(1, 7):
                other = map.tiles[cell].ways[way]
                if other != NOWHERE:
                    cost = map.tiles[other].cost
                    for target in range(SMALL):
                        best[target] = min(best[target], <uint8_t>(rows[other][target] + cost))
            for target in range(SMALL):
                improved |= best[target] ^ rows[cell][target]
                rows[cell][target] = best[target]
    cdef int16_t* distances = map.distances
    cdef int16_t far = FAR + 1, turns
    for cell in range(last + 1):
        for target in range(last + 1):
            turns = rows[cell][target] + 1
            distances[target] = far if turns > UNREACHED else turns
        distances += last + 1


cdef inline void spread(const Map* map, int source, int16_t* row) noexcept nogil:
    """Dijkstra's search, with a ring of four buckets for a queue.

    What a step costs depends on the cell left, so a cell's first distance is not always final.
    """
    cdef int16_t[4][MOST_CELLS] buckets
    cdef int[4] sizes = [1, 0, 0, 0]
    cdef int cell, other, way, later, turns = 0, waiting = 1
    row[source], buckets[0][0] = 0, source
    while waiting:
        while sizes[turns & 3] == 0:
            turns += 1
        sizes[turns & 3] -= 1
        waiting -= 1
        cell = buckets[turns & 3][sizes[turns & 3]]
        later = turns + (1 if cell == source else map.tiles[cell].cost)
        for way in range(1, 7 if row[cell] == turns else 1):
            other = map.tiles[cell].ways[way]
            if other != NOWHERE and later < row[other]:
                row[other], buckets[later & 3][sizes[later & 3]] = later, other
                sizes[later & 3] += 1
                waiting += 1
