from edsgym._core.grid.layout cimport NONE, UP, Body, Kind, Sprite, World
from edsgym._core.grid.physics cimport drift, glide
from edsgym._core.grid.population cimport kill
from edsgym._core.grid.sprites cimport body
from edsgym._core.rng cimport java_below

cdef dict TURNS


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
