"""Rooms and free-standing obstacles. Both leave all of the floor connected."""


cdef struct Area:
    int left, top, width, height


cdef int split(Sketch sketch, Rng rng, Area room, int depth, int smallest, int door) except -1:
    cdef bint upright = room.width >= room.height
    cdef int breadth = max(room.width, room.height), length = min(room.width, room.height)
    if depth <= 0 or smallest >= (breadth + 1) // 2:
        return 0
    cdef int cut = rng.within(smallest, breadth - smallest - 1)
    cdef int across = 1 if upright else STRIDE, along = STRIDE if upright else 1
    cdef int at, first, _, wall = spot_at(room.left, room.top) + cut * across
    cdef Area one = room, other = room
    for at in range(length):
        sketch.codes[wall + at * along] = ROCK
    if upright:
        one.width, other.left, other.width = cut, room.left + cut + 1, breadth - cut - 1
    else:
        one.height, other.top, other.height = cut, room.top + cut + 1, breadth - cut - 1
    split(sketch, rng, one, depth - 1, smallest, door)
    split(sketch, rng, other, depth - 1, smallest, door)

    # Doorways come last, so that no later wall stands in one.
    cdef int[MAX_SIDE] clear
    cdef int spot, count = 0
    for at in range(length):
        spot, clear[count] = wall + at * along, at
        count += sketch.codes[spot - across] == sketch.codes[spot + across] != ROCK
    door = min(door, length)
    for _ in range(2 if length > 3 * door and rng.unit() < 0.5 else 1):
        first = clear[rng.index(count)]
        first = min(first, length - door)
        for at in range(first, first + door):
            sketch.codes[wall + at * along] = GROUND
    return 0


def add_rooms(Sketch sketch not None, Rng rng not None, /, *, int depth, int smallest, int door):
    """Split an empty sketch in two, `depth` times over, by walls with doorways `door` wide."""
    if smallest < 1 or door < 1:
        refuse(ValueError, "rooms and doorways are at least one cell wide")
    split(sketch, rng, Area(1, 1, sketch.width - 2, sketch.height - 2), depth, smallest, door)


cdef bint is_open(Sketch sketch, const Area* area) noexcept:
    """Whether it is floor, with floor all the way round."""
    cdef int spot, y
    for y in range(area.top - 1, area.top + area.height + 1):
        for spot in range(spot_at(area.left - 1, y), spot_at(area.left + area.width + 1, y)):
            if sketch.codes[spot] != GROUND:
                return False
    return True


cdef void try_obstacle(Sketch sketch, const Area* one, const Area* other) noexcept:
    if is_open(sketch, one) and is_open(sketch, other):
        sketch.fill(one.left, one.top, one.width, one.height, ROCK)
        sketch.fill(other.left, other.top, other.width, other.height, ROCK)


def add_obstacles(
    Sketch sketch not None, Rng rng not None, /, *, int tries, int longest, bint mirror
):
    """Add bars, blocks and corners, each only where there is floor all the way round it."""
    cdef int width, height, left, top, shape, _
    cdef Area row, column, one, other
    if longest < 1 or sketch.width < 5 or sketch.height < 5:
        refuse(ValueError, "obstacles need a length of 1 or more, and a sketch of 5 by 5 or more")
    for _ in range(tries):
        width = rng.within(1, min(longest, sketch.width - 4))
        height = rng.within(1, min(longest, sketch.height - 4))
        left = rng.within(2, sketch.width - 2 - width)
        top = rng.within(2, sketch.height - 2 - height)
        row = Area(left, top + rng.below(2) * (height - 1), width, 1)
        column = Area(left + rng.below(2) * (width - 1), top, 1, height)
        shape = rng.below(4)  # a row, a column, both, or a block
        if shape == 3:
            one = other = Area(left, top, min(width, 3), min(height, 2))
        else:
            one, other = column if shape == 1 else row, row if shape == 0 else column
        try_obstacle(sketch, &one, &other)
        if mirror:
            one.left = sketch.width - one.left - one.width
            other.left = sketch.width - other.left - other.width
            try_obstacle(sketch, &one, &other)
