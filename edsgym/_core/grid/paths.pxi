"""The first step of a shortest path between any two cells, around the level's obstacles.

Which of several shortest paths GVGAI takes follows from the order in which a binary heap gives up
cells of equal distance, so this search uses one, where a queue would otherwise do.
"""

from libc.stdint cimport uint8_t

from edsgym._core.grid.layout cimport DOWN, LEFT, RIGHT, UP, Tables
from edsgym._core.grid.sprites cimport x_of, y_of


cdef struct Entry:
    int distance, cell


cdef inline void push(Entry* heap, int size, Entry entry) noexcept nogil:
    while size and heap[(size - 1) // 2].distance > entry.distance:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = entry


cdef inline Entry pop(Entry* heap, int size) noexcept nogil:
    cdef Entry top = heap[0], last = heap[size - 1]
    cdef int hole = 0, child = 1
    while child < size - 1:
        child += child + 1 < size - 1 and heap[child + 1].distance < heap[child].distance
        if heap[child].distance >= last.distance:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = last
    return top


cdef int map_paths(Tables* tables, const char* blocked) except -1:
    """Fill `tables.first_steps`, which starts as zeros. `blocked` has a byte for each cell."""
    cdef int cells = tables.width * tables.height, start, size, side, x, y, near
    cdef int[4] order = [UP, DOWN, LEFT, RIGHT]
    cdef bytearray room = bytearray(cells * sizeof(Entry))
    cdef Entry* heap = <Entry*><char*>room
    cdef Entry here
    cdef uint8_t* steps
    for start in range(cells):
        steps = tables.first_steps + <size_t>start * cells
        heap[0], size = Entry(0, start), not blocked[start]
        while size:
            here = pop(heap, size)
            size -= 1
            for side in order:
                x, y = here.cell % tables.width + x_of(side), here.cell // tables.width + y_of(side)
                near = y * tables.width + x
                if not (0 <= x < tables.width and 0 <= y < tables.height):
                    continue
                if near != start and not blocked[near] and not steps[near]:
                    steps[near] = steps[here.cell] or side
                    push(heap, size, Entry(here.distance + 1, near))
                    size += 1
    return 0
