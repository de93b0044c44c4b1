"""The turn of sprites that follow a shortest path to a target. Their targets are all records."""

from libc.math cimport INFINITY, fabs

from edsgym._core.grid.layout cimport NIL, NONE, Body, Kind, Selection, Sprite, Tables, World
from edsgym._core.grid.sprites cimport among, begin_turn, body, census, following, record, truncate
from edsgym._core.rng cimport java_below, java_double


cdef inline int cell_at(const Tables* tables, int x, int y) noexcept nogil:
    # By the rounded reciprocal, as in GVGAI, where some cells' corners fall in the cell before.
    x, y = truncate(x * (1.0 / tables.block)), truncate(y * (1.0 / tables.block))
    return y * tables.width + x if 0 <= x < tables.width and 0 <= y < tables.height else NONE


cdef inline int step_towards(const World* world, const Sprite* sprite, int cell) noexcept nogil:
    """NIL if there is no path."""
    cdef const Tables* tables = world.tables
    cdef int start = cell_at(tables, sprite.x, sprite.y)
    if start == NONE or cell == NONE:
        return NIL
    return tables.first_steps[<size_t>start * tables.width * tables.height + cell]


cdef Sprite* nearest(
    const World* world, const Sprite* sprite, const Selection* wanted, int low, int high,
    Sprite* best,
) noexcept nogil:
    """The first of the nearest among kinds low to high - 1, unless `best` is as near."""
    cdef double least = INFINITY if best == NULL else distance(sprite, best)
    cdef int index
    for index in range(world.herds[low].start, world.herds[high].start):
        if among(wanted.members, record(world, index).kind):
            if distance(sprite, record(world, index)) < least:
                best = record(world, index)
                least = distance(sprite, best)
    return best


cdef inline double distance(const Sprite* one, const Sprite* other) noexcept nogil:
    return fabs(<double>one.x - other.x) + fabs(<double>one.y - other.y)


cdef inline Sprite* nearest_of_own_kind(
    const World* world, const Sprite* sprite, const Selection* wanted
) noexcept nogil:
    if wanted.own == NONE:
        return NULL
    return nearest(world, sprite, wanted, wanted.own, wanted.own + 1, NULL)


cdef void path_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef const Selection* wanted = &kind.target
    cdef Sprite* target
    cdef int _, direction
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        target = nearest_of_own_kind(world, sprite, wanted)
        if target == NULL:
            target = nearest(world, sprite, wanted, wanted.low, wanted.high, NULL)
        if target == NULL:
            direction = wander(world, kind, sprite)
        else:
            direction = step_towards(world, sprite, cell_at(world.tables, target.x, target.y))
            sprite.counter = kind.persistence
        head_for(world, kind, sprite, direction)
        sprite = following(sprite, world.stride)


cdef Sprite* any_of(World* world, const Selection* wanted) noexcept nogil:
    """One at random. GVGAI lists those that bear the name itself twice, first by themselves."""
    cdef int index, own = 0, total = 0
    if wanted.own != NONE:
        own = world.herds[wanted.own + 1].start - world.herds[wanted.own].start
    for index in range(world.herds[wanted.low].start, world.herds[wanted.high].start):
        total += among(wanted.members, record(world, index).kind)
    if own + total == 0:
        return NULL
    cdef int drawn = java_below(&world.head.rng, own + total) - own
    if drawn < 0:
        return record(world, world.herds[wanted.own + 1].start + drawn)
    for index in range(world.herds[wanted.low].start, world.herds[wanted.high].start):
        drawn -= among(wanted.members, record(world, index).kind)
        if drawn < 0:
            return record(world, index)
    return NULL


cdef Sprite* choose_quarry(World* world, const Kind* kind, const Sprite* sprite) noexcept nogil:
    cdef int index, present = 0
    for index in range(kind.prey_count):
        present += census(world, &kind.prey_list[index])
    if present == 0:
        return NULL
    # GVGAI draws this outside the game's seed, so a choice of one must not use the seed either.
    index = java_below(&world.head.rng, kind.prey_count) if kind.prey_count > 1 else 0
    cdef const Selection* wanted = &kind.prey_list[index]
    if kind.random_target:
        return any_of(world, wanted)
    cdef Sprite* own = nearest_of_own_kind(world, sprite, wanted)
    return nearest(world, sprite, wanted, wanted.low, wanted.high, own)


cdef int track(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    """Keep after one sprite, or the place where it died, and choose anew only on getting there."""
    cdef Body* own = body(world, sprite)
    cdef Sprite* quarry
    cdef int index, x = own.quarry_x, y = own.quarry_y
    cdef int searched = world.herds[world.tables.kind_count].start if own.quarry > 0 else 0
    for index in range(searched - 1, -1, -1):
        if body(world, record(world, index)).serial == own.quarry:
            x, y = record(world, index).x, record(world, index).y
            break
    if own.quarry == 0 or (x == sprite.x and y == sprite.y):
        quarry = choose_quarry(world, kind, sprite)
        if quarry == NULL:
            return random_direction(world)
        own.quarry, x, y = body(world, quarry).serial, quarry.x, quarry.y
    cdef int cell = cell_at(world.tables, x, y), direction = step_towards(world, sprite, cell)
    if direction == NIL and own.lead:
        return step_towards(world, sprite, own.lead - 2)
    own.lead = cell + 2
    return direction


cdef void track_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    cdef bint strays
    for _ in range(count):
        begin_turn(sprite)
        strays = kind.epsilon >= 0 and java_double(&world.head.rng) < kind.epsilon
        drift(world, kind, sprite)
        head_for(
            world, kind, sprite, random_direction(world) if strays else track(world, kind, sprite)
        )
        sprite = following(sprite, world.stride)


TURNS |= {"follow_path": <size_t>path_turn, "track": <size_t>track_turn}
