"""The turn of sprites and avatars that stand on the ground, and jump from it."""

from edsgym._core.grid.layout cimport GROUNDED, LEFT, RIGHT, UP, USE, Kind, Sprite, World
from edsgym._core.grid.sprites cimport begin_turn, body, face, following, truncate, x_of, y_of
from edsgym._core.rng cimport java_below, java_double


cdef void patrol_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, way
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        if kind.air_steering or sprite.x == sprite.last_x:
            way = (sprite.facing_x > 0) - (sprite.facing_x < 0)
            way = way or 2 * java_below(&world.head.rng, 2) - 1
            face(sprite, way, 0)
            thrust(world, kind, sprite, way, 0, kind.max_speed)
        body(world, sprite).speed = kind.max_speed
        sprite.flags &= ~GROUNDED
        sprite = following(sprite, world.stride)


cdef inline bint feels_like_jumping(World* world, const Kind* kind) noexcept nogil:
    # GVGAI draws this outside the game's seed, so a certain answer must not use the seed either.
    return kind.prob >= 1 or (kind.prob > 0 and java_double(&world.head.rng) < kind.prob)


cdef void hop_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        if sprite.flags & GROUNDED and feels_like_jumping(world, kind):
            leap(world, kind, sprite)
        else:
            thrust(world, kind, sprite, sprite.facing_x, sprite.facing_y, 0)
        sprite.flags &= ~GROUNDED
        sprite = following(sprite, world.stride)


cdef void run_and_jump(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    cdef double x = x_of(world.action), y = y_of(world.action)
    cdef bint grounded = avatar.flags & GROUNDED
    if kind.continuous:
        drift(world, kind, avatar)
    if x != 0 or y != 0:
        x = x * kind.ground_speedup if grounded else x / kind.air_slowdown
        thrust(world, kind, avatar, x, y, 0)
    if world.action == USE and grounded:
        leap(world, kind, avatar)
    avatar.flags &= ~GROUNDED


cdef void run_and_conjure(World* world, const Kind* kind, Sprite* avatar, int count) noexcept nogil:
    """Its counter is the tick of its last spell, and its mark the way that it last ran."""
    cdef int slot, x
    run_and_jump(world, kind, avatar, count)
    if world.action == UP and avatar.counter + 5 <= world.head.tick:
        thrust(world, kind, avatar, 0, 1, -1)
        x = truncate(avatar.x + (-1.0 if avatar.mark == LEFT else 1.0) * kind.width * 1.2)
        for slot in range(kind.spawns_count):
            spawn(world, kind.spawns_list[slot], x, avatar.y, False)
        avatar.counter = world.head.tick
    elif world.action == LEFT or world.action == RIGHT:
        avatar.mark = world.action


TURNS |= {
    "patrol": <size_t>patrol_turn,
    "hop": <size_t>hop_turn,
    "run_and_jump": <size_t>run_and_jump,
    "run_and_conjure": <size_t>run_and_conjure,
}
