"""What an avatar does with `world.action`, which is one that it has, or NIL."""

from libc.stdint cimport int32_t, uint64_t

from edsgym._core.grid.layout cimport (
    DOWN, FROM_AVATAR, LEFT, NIL, RIGHT, SECOND_PLAYERS, UP, USE, Kind, Sprite, World,
)
from edsgym._core.grid.sprites cimport (
    face, holdings, kind_of, left_its_place, lowest_bit, minus, normalise, truncate, x_of, y_of,
)
from edsgym._core.model cimport Facing, Touch


cdef inline void walk_plainly(
    World* world, const Kind* kind, Sprite* avatar, int player, int direction
) noexcept nogil:
    """As `walk` or `walk_facing`, for a kind with no Body."""
    if direction == NIL:
        return
    cdef const Facing* way = &FACINGS[direction]
    if kind.rotate_in_place and kind.oriented:
        if (avatar.facing_x != way.x) | (avatar.facing_y != way.y):
            face(avatar, way.x, way.y)
            return
    cdef Walk walk = set_off(world, kind)
    if stride_on(&walk, avatar, direction) & kind.faces_its_way:
        face(avatar, way.x, way.y)
    arrive(world, &walk)
    cdef uint64_t bits = kind.barriers, barrier = walk.stopped_by & kind.barriers
    cdef int met
    if bits:  # the touch is always written, and counted if it took place: no branch
        if bits & (bits - 1):
            bits = barrier | 1ULL << (world.tables.rule_count - 1)
        met = world.tables.rules[lowest_bit(bits)].second.first
        world.head.touches[player][0] = Touch(avatar.x, avatar.y, met, False)
        world.head.touch_counts[player] = barrier != 0


cdef bint obey(World* world, const Kind* kind, Sprite* avatar) noexcept nogil:
    if kind.continuous:
        drift(world, kind, avatar)
    return head_for(world, kind, avatar, world.action)


cdef void walk(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    obey(world, kind, avatar)


cdef void walk_facing(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    if obey(world, kind, avatar) and not kind.continuous:
        face(avatar, x_of(world.action), y_of(world.action))


cdef void coast(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    drift(world, kind, avatar)


cdef void keep_going(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    if UP <= world.action <= RIGHT:
        face(avatar, x_of(world.action), y_of(world.action))
    drift(world, kind, avatar)
    if world.action == USE:
        shoot_ahead(world, kind, avatar)


cdef void leave_trail(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    cdef int x = x_of(world.action), y = y_of(world.action)
    if (x or y) and x * avatar.facing_x + y * avatar.facing_y == 0:
        face(avatar, x, y)
    drift(world, kind, avatar)
    if left_its_place(world, avatar):
        spawn(world, kind.spawns, avatar.last_x, avatar.last_y, False)


cdef inline bint is_loaded(const Kind* kind, Sprite* avatar, int weapon) noexcept nogil:
    return weapon >= kind.ammo_count or holdings(avatar)[kind.ammo_list[weapon]] > kind.min_ammo


cdef Sprite* fire(
    World* world, const Kind* kind, Sprite* avatar, int weapon, int x, int y
) noexcept nogil:
    cdef Sprite* shot = spawn(world, kind.spawns_list[weapon], x, y, False)
    cdef int32_t* ammo
    if shot != NULL:
        shot.flags |= FROM_AVATAR
        if not kind_of(world, shot).avatar:
            shot.flags |= avatar.flags & SECOND_PLAYERS
        if weapon < kind.ammo_count:
            ammo = &holdings(avatar)[kind.ammo_list[weapon]]
            ammo[0] = minus(ammo[0], kind.ammo_cost)
    return shot


cdef void fire_towards(
    World* world, const Kind* kind, Sprite* avatar, int weapon, double x, double y
) noexcept nogil:
    cdef Sprite* shot = fire(
        world, kind, avatar, weapon,
        truncate(avatar.x + x * kind.width), truncate(avatar.y + y * kind.height),
    )
    if shot != NULL and kind_of(world, shot).oriented:
        face(shot, x, y)


cdef void shoot(World* world, const Kind* kind, Sprite* avatar, double x, double y) noexcept nogil:
    """Fire the first weapon that is loaded, along the unit vector (x, y)."""
    cdef int weapon
    for weapon in range(kind.spawns_count):
        if is_loaded(kind, avatar, weapon):
            fire_towards(world, kind, avatar, weapon, x, y)
            return


cdef void shoot_ahead(World* world, const Kind* kind, Sprite* avatar) noexcept nogil:
    cdef double x = avatar.facing_x, y = avatar.facing_y
    normalise(&x, &y)
    shoot(world, kind, avatar, x, y)


cdef void walk_and_launch(
    World* world, const Kind* kind, Sprite* avatar, int _count
) noexcept nogil:
    obey(world, kind, avatar)
    if world.action == USE and is_loaded(kind, avatar, 0):
        fire(world, kind, avatar, 0, avatar.x, avatar.y)


cdef void walk_and_shoot(World* world, const Kind* kind, Sprite* avatar, int count) noexcept nogil:
    walk_facing(world, kind, avatar, count)
    if world.action == USE:
        shoot_ahead(world, kind, avatar)


cdef void shoot_by_key(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    cdef int[USE + 1] weapons
    weapons[NIL] = kind.spawns_count
    weapons[LEFT], weapons[UP], weapons[RIGHT], weapons[DOWN], weapons[USE] = 0, 1, 2, 3, 4
    if kind.continuous:
        drift(world, kind, avatar)
    cdef int weapon = weapons[world.action]
    cdef double x = avatar.facing_x, y = avatar.facing_y
    if weapon < kind.spawns_count and is_loaded(kind, avatar, weapon):
        normalise(&x, &y)
        fire_towards(world, kind, avatar, weapon, x, y)


TURNS |= {
    "walk": <size_t>walk,
    "walk_facing": <size_t>walk_facing,
    "coast": <size_t>coast,
    "keep_going": <size_t>keep_going,
    "leave_trail": <size_t>leave_trail,
    "walk_and_launch": <size_t>walk_and_launch,
    "walk_and_shoot": <size_t>walk_and_shoot,
    "shoot_by_key": <size_t>shoot_by_key,
}
