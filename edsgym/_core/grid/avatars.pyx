"""What an avatar does with `world.action`, which is one that it has, or NIL."""

from edsgym._core.grid.layout cimport FROM_AVATAR, NONE, USE, Kind, Sprite, World
from edsgym._core.grid.population cimport spawn
from edsgym._core.grid.sprites cimport (
    drift, face, head_for, holdings, kind_of, normalise, x_of, y_of,
)


cdef void walk(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    head_for(world, kind, avatar, world.action)


cdef void coast(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    drift(world, kind, avatar)


cdef Sprite* fire(World* world, const Kind* kind, Sprite* avatar, int x, int y) noexcept nogil:
    if kind.ammo != NONE and holdings(avatar)[kind.ammo] <= 0:
        return NULL
    cdef Sprite* shot = spawn(world, kind.spawns, x, y, False)
    if shot != NULL:
        shot.flags |= FROM_AVATAR
        if kind.ammo != NONE:
            holdings(avatar)[kind.ammo] -= 1
    return shot


cdef void walk_and_launch(
    World* world, const Kind* kind, Sprite* avatar, int _count
) noexcept nogil:
    if world.action == USE:
        fire(world, kind, avatar, avatar.x, avatar.y)
    else:
        head_for(world, kind, avatar, world.action)


cdef void walk_and_shoot(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    if world.action != USE:
        if head_for(world, kind, avatar, world.action):
            face(avatar, x_of(world.action), y_of(world.action))
        return
    cdef double x = avatar.facing_x, y = avatar.facing_y
    cdef int block = world.tables.block
    normalise(&x, &y)
    cdef Sprite* shot = fire(
        world, kind, avatar, <int>(avatar.x + x * block), <int>(avatar.y + y * block)
    )
    if shot != NULL and kind_of(world, shot).oriented:
        face(shot, x, y)


TURNS = {
    "walk": <size_t>walk,
    "coast": <size_t>coast,
    "walk_and_launch": <size_t>walk_and_launch,
    "walk_and_shoot": <size_t>walk_and_shoot,
}
