"""The turn of sprites that make others."""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport Herd, Kind, Sprite, World
from edsgym._core.grid.physics cimport head_for
from edsgym._core.grid.sprites cimport begin_turn, body, face, faces_nowhere, following
from edsgym._core.rng cimport JAVA_INCREMENT, JAVA_MULTIPLIER, java_below, java_float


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
    World* world, const Kind* kind, Sprite* first, int count
) noexcept nogil:
    """As `produce`, for spawn points that stand still. Most ticks are a draw and nothing else."""
    cdef Herd* herd = &world.herds[first.kind]
    cdef Sprite* sprite = first
    cdef int index, tick = world.head.tick
    for index in range(count if herd.restless else 0):  # after that, age changes nothing
        begin_turn(sprite)
        sprite.mark = sprite.mark or tick % kind.cooldown + 1
        sprite = following(sprite, world.stride)
    herd.restless -= herd.restless > 0

    # Two draws at a time, in a register's top 48 bits, which need no mask. A birth draws nothing.
    cdef uint64_t one, rng = world.head.rng << 16, step = JAVA_INCREMENT << 16
    for index in range(0, count - 1, 2):
        one = rng * JAVA_MULTIPLIER + step
        rng = rng * (JAVA_MULTIPLIER * JAVA_MULTIPLIER) + (step * JAVA_MULTIPLIER + step)
        if min(one, rng) >> 40 < kind.odds:
            bear_if_due(world, kind, first, index, one)
            bear_if_due(world, kind, first, index + 1, rng)
    if count & 1:
        rng = rng * JAVA_MULTIPLIER + step
        if rng >> 40 < kind.odds:
            bear_if_due(world, kind, first, count - 1, rng)
    world.head.rng = rng >> 16


cdef inline void bear_if_due(
    World* world, const Kind* kind, Sprite* first, int index, uint64_t draw
) noexcept nogil:
    cdef Sprite* sprite = following(first, index * world.stride)
    cdef int slot
    if draw >> 40 < kind.odds and (sprite.mark - 1 + world.head.tick) % kind.cooldown == 0:
        for slot in range(kind.spawns_count):
            bear(world, kind, sprite, slot)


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
