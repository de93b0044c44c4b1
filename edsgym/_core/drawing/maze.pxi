"""Mazes. Their junctions are the spots of a smaller square, which is stretched over the sketch."""

from libc.string cimport memmove


cdef int corridors(Rng rng, int side, int* lines) noexcept:
    """Every other line; an even side has one line to spare, which makes a thick wall."""
    cdef int index, count = (side - 1) // 2
    cdef int thick = rng.within(1, count - 1) if side % 2 == 0 else count
    for index in range(count):
        lines[index] = 2 * index + 1 + (index >= thick)
    return count


def maze(Rng rng not None, int width, int height, /):
    """Winding corridors, with exactly one way between any two cells."""
    cdef int[MAX_SIDE] xs, ys
    cdef int[4] onward
    cdef char[SPOTS] unvisited
    cdef Spots trail
    cdef int at, here, there, way, count, first, last, x, y
    if width < 5 or height < 5:
        refuse(ValueError, "a maze is at least 5 by 5, not %d by %d", width, height)
    cdef Sketch sketch = Sketch(width, height, "w")
    cdef int columns = corridors(rng, width, xs)
    cdef int rows = corridors(rng, height, ys)
    memset(unvisited, False, SPOTS)
    for y in range(rows):
        memset(&unvisited[spot_at(0, y)], True, columns)
    x = rng.below(columns)
    here = spot_at(x, rng.below(rows))
    trail.count, trail.at[0], unvisited[here] = 1, here, False
    cdef double branching = rng.below(5) / 10.0
    while trail.count:  # each turn visits a junction or is done with one
        at = rng.below(trail.count) if rng.unit() < branching else trail.count - 1
        here, count = trail.at[at], 0
        for way in range(4):
            onward[count] = here + STEPS[way]
            count += unvisited[here + STEPS[way]]
        if count == 0:
            trail.count -= 1
            memmove(&trail.at[at], &trail.at[at + 1], (trail.count - at) * sizeof(short))
            continue
        there = onward[rng.below(count)]
        unvisited[there] = False
        add(&trail, there)
        first, last = min(here, there), max(here, there)
        x, y = xs[x_of(first)], ys[y_of(first)]
        sketch.fill(x, y, xs[x_of(last)] - x + 1, ys[y_of(last)] - y + 1, GROUND)
    return sketch


def thin_walls(Sketch sketch not None, /):
    """The walls that have a corridor on two opposite sides, and wall on the other two."""
    cdef const unsigned char* at
    cdef Spots thin
    cdef int spot, y
    thin.count = 0
    for y in range(1, sketch.height - 1):
        for spot in range(spot_at(1, y), spot_at(sketch.width - 1, y)):
            at = &sketch.codes[spot]
            if at[0] == ROCK and at[-1] == at[1] and at[-STRIDE] == at[STRIDE]:
                if min(at[1], at[STRIDE]) == GROUND and max(at[1], at[STRIDE]) == ROCK:
                    add(&thin, spot)
    return listed(&thin)
