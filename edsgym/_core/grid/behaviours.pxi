"""The turn of sprites that go straight on, flicker or wander. Each function serves a whole kind."""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport FRESH, NONE, RIGHT, UP, Body, Kind, Sprite, World
from edsgym._core.grid.physics cimport (
    Walk, arrive, drift, glide, head_for, set_off, stride_on, walks_plainly,
)
from edsgym._core.grid.sprites cimport (
    Chart, begin_turn, body, chart_of, face, faces_nowhere, following, rules_near, wake_near, x_of,
    y_of,
)
from edsgym._core.rng cimport java_below, java_double


cdef inline void drift_and_age(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    cdef Body* own
    if not kind.bodied:
        drift(world, kind, sprite)
        return
    glide(world, kind, sprite)
    own = body(world, sprite)
    if own.life == 0:
        kill(world, sprite)
    elif own.life != NONE:
        own.life -= 1


cdef inline int random_direction(World* world) noexcept nogil:
    return UP + java_below(&world.head.rng, 4)


cdef inline int wander(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    if sprite.counter < kind.persistence:
        sprite.counter += 1
    else:
        sprite.counter = 0
        sprite.mark = random_direction(world)
    return sprite.mark


cdef void drift_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, stride = world.stride
    if kind.drift:
        coast_together(world, kind, sprite, count)
        return
    for _ in range(count):
        begin_turn(sprite)
        if kind.bodied:
            drift_and_age(world, kind, sprite)
        sprite = following(sprite, stride)


cdef inline void coast_together(
    World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    """As `drift` for each, with all that they share kept out of the loop."""
    cdef Chart chart = chart_of(world.tables)
    cdef int _, stride = world.stride, cooldown = kind.cooldown
    cdef double pixels = kind.drift
    cdef uint64_t near = 0
    cdef bint moved = False
    for _ in range(count):
        begin_turn(sprite)
        if sprite.flags & FRESH:
            sprite.flags &= ~FRESH
        elif sprite.idle >= cooldown and not faces_nowhere(sprite):
            sprite.x += <int>(sprite.facing_x * pixels)
            sprite.y += <int>(sprite.facing_y * pixels)
            sprite.idle, moved = 0, True
            near |= rules_near(&chart, sprite.x, sprite.y)
        sprite = following(sprite, stride)
    if moved:
        wake_near(world, kind, near)


cdef void scatter_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, direction
    for _ in range(count):
        begin_turn(sprite)
        if sprite.facing_x == -1 and sprite.facing_y == -1:  # Direction.NIL: not chosen yet
            direction = random_direction(world)
            face(sprite, x_of(direction), y_of(direction))
        drift(world, kind, sprite)
        sprite = following(sprite, world.stride)


cdef inline void flicker(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    begin_turn(sprite)
    drift_and_age(world, kind, sprite)
    if sprite.counter > kind.limit:
        kill(world, sprite)
    sprite.counter += 1


cdef void flicker_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        flicker(world, kind, sprite)
        sprite = following(sprite, world.stride)


cdef void spread_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, side, x, y, child = sprite.kind if kind.spawns == NONE else kind.spawns
    for _ in range(count):
        flicker(world, kind, sprite)
        if sprite.counter == 2:
            for side in range(UP, RIGHT + 1):
                if java_double(&world.head.rng) < kind.prob:
                    x, y = x_of(side) * kind.width, y_of(side) * kind.height
                    spawn(world, child, sprite.last_x + x, sprite.last_y + y, False)
        sprite = following(sprite, world.stride)


cdef void wander_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    if walks_plainly(kind):
        wander_together(world, kind, sprite, count)
        return
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, wander(world, kind, sprite))
        sprite = following(sprite, world.stride)


cdef inline void wander_together(
    World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    cdef Walk walk = set_off(world, kind)
    cdef int _, stride = world.stride, persistence = kind.persistence
    cdef uint64_t drawn, rng = world.head.rng
    cdef bint goes_on
    for _ in range(count):
        begin_turn(sprite)
        drawn, goes_on = rng, sprite.counter < persistence  # both ways are worked out: no branch
        sprite.mark = select(goes_on, sprite.mark, UP + java_below(&drawn, 4))
        sprite.counter, rng = goes_on * (sprite.counter + 1), select(goes_on, rng, drawn)
        stride_on(&walk, sprite, sprite.mark)
        sprite = following(sprite, stride)
    world.head.rng = rng
    arrive(world, kind, &walk)


cdef inline uint64_t select(bint first, uint64_t one, uint64_t other) noexcept nogil:
    return other ^ ((one ^ other) & -<uint64_t>first)


TURNS |= {
    "drift": <size_t>drift_turn,
    "scatter": <size_t>scatter_turn,
    "flicker": <size_t>flicker_turn,
    "spread": <size_t>spread_turn,
    "wander": <size_t>wander_turn,
}
