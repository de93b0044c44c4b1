"""The turn of sprites that make others."""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport Kind, Sprite, World
from edsgym._core.grid.physics cimport head_for
from edsgym._core.grid.sprites cimport begin_turn, body, face, faces_nowhere, following
from edsgym._core.rng cimport java_below, java_float


cdef void bear(World* world, const Kind* kind, Sprite* sprite, int slot) noexcept nogil:
    cdef int made = body(world, sprite).spawns[slot] if kind.bodied else kind.spawns_list[slot]
    cdef Sprite* child = spawn(world, made, sprite.x, sprite.y, False)
    if child == NULL:
        return
    if kind.spawn_orientation[0] != 0 or kind.spawn_orientation[1] != 0:
        face(child, kind.spawn_orientation[0], kind.spawn_orientation[1])
    elif faces_nowhere(child):
        face(child, sprite.facing_x, sprite.facing_y)
    sprite.counter += 1
    if sprite.counter == kind.total:
        kill(world, sprite)


cdef inline void produce(
    World* world, const Kind* kind, Sprite* sprite, int first, int last
) noexcept nogil:
    """If it is time, make one of each of its kinds from `first` to `last - 1`."""
    cdef int slot, tick = world.head.tick
    if sprite.mark == 0:
        sprite.mark = tick % kind.cooldown + 1
    if java_float(&world.head.rng) < kind.prob and (sprite.mark - 1 + tick) % kind.cooldown == 0:
        for slot in range(first, last):
            bear(world, kind, sprite, slot)
    drift_and_age(world, kind, sprite)


cdef inline void produce_in_place(
    World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    """As `produce`, for spawn points that stand still. Most ticks are a draw and nothing else."""
    cdef int _, slot, stride = world.stride, tick = world.head.tick
    cdef uint64_t rng = world.head.rng  # kept in a register; a birth draws nothing
    cdef double prob = kind.prob
    for _ in range(count):
        begin_turn(sprite)
        if sprite.mark == 0:
            sprite.mark = tick % kind.cooldown + 1
        if java_float(&rng) < prob and (sprite.mark - 1 + tick) % kind.cooldown == 0:
            for slot in range(kind.spawns_count):
                bear(world, kind, sprite, slot)
        sprite = following(sprite, stride)
    world.head.rng = rng


cdef void produce_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    if kind.drift == 0 and not kind.bodied:
        produce_in_place(world, kind, sprite, count)
        return
    for _ in range(count):
        begin_turn(sprite)
        produce(world, kind, sprite, 0, kind.spawns_count)
        sprite = following(sprite, world.stride)


cdef void produce_any_turn(
    World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    cdef int _, slot
    for _ in range(count):
        begin_turn(sprite)
        slot = java_below(&world.head.rng, kind.spawns_count)
        produce(world, kind, sprite, slot, slot + 1)
        sprite = following(sprite, world.stride)


cdef void roam_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        head_for(world, kind, sprite, random_direction(world))
        produce(world, kind, sprite, 0, 1)
        sprite = following(sprite, world.stride)


TURNS |= {
    "produce": <size_t>produce_turn,
    "produce_any": <size_t>produce_any_turn,
    "roam_and_produce": <size_t>roam_turn,
}
