"""Effects on speed. The compiler gives a Body to every sprite that they can reach."""

from edsgym._core.grid.layout cimport SCORED, Body, Effect, Sprite, World
from edsgym._core.grid.sprites cimport among, body, record


cdef inline int retune(
    World* world, const Effect* effect, double kept, double added, double least
) noexcept nogil:
    cdef Body* each
    cdef int index
    for index in range(world.herds[effect.target.low].start, world.herds[effect.target.high].start):
        if among(effect.target.members, record(world, index).kind):
            each = body(world, record(world, index))
            each.speed = max(least, each.speed * kept + added)
    return SCORED


cdef int set_speed(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    return retune(world, effect, 0, effect.amount, -1e12)


cdef int increase_speed(
    World* world, const Effect* effect, Sprite* _it, Sprite* _other
) noexcept nogil:
    return retune(world, effect, 1, effect.amount, -1e12)


cdef int decrease_speed(
    World* world, const Effect* effect, Sprite* _it, Sprite* _other
) noexcept nogil:
    return retune(world, effect, 1, -effect.amount, 0)


cdef int halve_speed(
    World* world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    body(world, it).speed *= 0.5
    return SCORED


EFFECTS |= {
    "SetSpeedForAll": <size_t>set_speed,
    "IncreaseSpeedToAll": <size_t>increase_speed,
    "DecreaseSpeedToAll": <size_t>decrease_speed,
    "HalfSpeed": <size_t>halve_speed,
}
