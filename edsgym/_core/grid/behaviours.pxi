"""The turn of sprites that go straight on, flicker or wander. Each function serves a whole kind."""

from edsgym._core.grid.layout cimport NONE, RIGHT, UP, Body, Kind, Sprite, World
from edsgym._core.grid.physics cimport drift, glide, head_for
from edsgym._core.grid.sprites cimport begin_turn, body, face, following, x_of, y_of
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
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift_and_age(world, kind, sprite)
        sprite = following(sprite, world.stride)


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
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, wander(world, kind, sprite))
        sprite = following(sprite, world.stride)


TURNS |= {
    "drift": <size_t>drift_turn,
    "scatter": <size_t>scatter_turn,
    "flicker": <size_t>flicker_turn,
    "spread": <size_t>spread_turn,
    "wander": <size_t>wander_turn,
}
