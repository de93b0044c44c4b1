"""The turn of sprites that go straight on, flicker or wander. Each function serves a whole kind."""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport FRESH, NONE, RIGHT, UP, Body, Kind, Sprite, World
from edsgym._core.grid.sprites cimport (
    Chart, begin_turn, body, chart_of, face, faces_nowhere, following, plus, rules_near, wake_near,
    x_of, y_of,
)
from edsgym._core.rng cimport JAVA_INCREMENT, JAVA_MULTIPLIER, java_below, java_double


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
    for _ in range(count):
        begin_turn(sprite)
        drift_and_age(world, kind, sprite)
        sprite = following(sprite, stride)


cdef void drift_together(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    """For a kind with no Body. Such turns keep all that its sprites share out of their loops."""
    cdef Chart chart = chart_of(world.tables)
    cdef int across, down, stride = world.stride, cooldown = kind.cooldown
    cdef double pixels = kind.drift
    cdef uint64_t near = 0
    cdef bint moved = False
    cdef Sprite* end = following(sprite, count * stride)
    while sprite != end:
        begin_turn(sprite)
        if pixels == 0:
            pass
        elif sprite.flags & FRESH:
            sprite.flags &= ~FRESH
        elif sprite.idle >= cooldown:
            across, down = <int>(sprite.facing_x * pixels), <int>(sprite.facing_y * pixels)
            if across | down or not faces_nowhere(sprite):
                sprite.x, sprite.y = plus(sprite.x, across), plus(sprite.y, down)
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
                    x = plus(sprite.last_x, x_of(side) * kind.width)
                    y = plus(sprite.last_y, y_of(side) * kind.height)
                    spawn(world, child, x, y, False)
        sprite = following(sprite, world.stride)


cdef void wander_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, wander(world, kind, sprite))
        sprite = following(sprite, world.stride)


cdef void wander_together(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef Walk walk = set_off(world, kind)
    cdef int stride = world.stride, persistence = kind.persistence
    cdef uint64_t rng = world.head.rng << 16  # the top 48 bits need no mask
    cdef Sprite* end = following(sprite, count * stride)
    while sprite != end:
        begin_turn(sprite)
        if sprite.counter < persistence:
            sprite.counter += 1
        else:
            rng = rng * JAVA_MULTIPLIER + (JAVA_INCREMENT << 16)
            sprite.counter, sprite.mark = 0, UP + (rng >> 62)
        stride_on(&walk, sprite, sprite.mark)
        sprite = following(sprite, stride)
    world.head.rng = rng >> 16
    arrive(world, &walk)


TURNS |= {
    "drift": <size_t>drift_turn,
    "drift together": <size_t>drift_together,
    "scatter": <size_t>scatter_turn,
    "flicker": <size_t>flicker_turn,
    "spread": <size_t>spread_turn,
    "wander": <size_t>wander_turn,
    "wander together": <size_t>wander_together,
}
