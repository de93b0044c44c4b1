"""The turn of avatars that are aimed, flown or driven. Where they fire, USE fires twice."""

from libc.math cimport M_PI, atan2, cos, fabs, sin

from edsgym._core.grid.layout cimport DOWN, UP, USE, Kind, Sprite, World
from edsgym._core.grid.sprites cimport body, face, x_of, y_of


cdef inline void propel(
    World* world, const Kind* kind, Sprite* avatar, int gear, double speed
) noexcept nogil:
    """Push along its rotation for UP, and against it for DOWN."""
    cdef double angle = body(world, avatar).rotation + (M_PI if gear == DOWN else 0)
    if gear == UP or gear == DOWN:
        thrust(world, kind, avatar, cos(angle), sin(angle), speed)


cdef inline void coast_and_turn(World* world, const Kind* kind, Sprite* avatar) noexcept nogil:
    if kind.continuous:
        drift(world, kind, avatar)
    body(world, avatar).rotation += x_of(world.action) * kind.turn_angle


cdef void aim(World* world, const Kind* kind, Sprite* avatar, int count) noexcept nogil:
    cdef int _
    walk_facing(world, kind, avatar, count)
    for _ in range(2 * (world.action == USE)):
        shoot_ahead(world, kind, avatar)
    cdef double angle = y_of(world.action) * kind.turn_angle
    cdef double x = avatar.facing_x, y = avatar.facing_y
    face(avatar, x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle))
    body(world, avatar).rotation = atan2(avatar.facing_y, avatar.facing_x)
    propel(world, kind, avatar, world.action, 0)


cdef void fly(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    cdef int _
    coast_and_turn(world, kind, avatar)
    cdef double rotation = body(world, avatar).rotation
    for _ in range(2 * (world.action == USE)):
        shoot(world, kind, avatar, cos(rotation), sin(rotation))
    propel(world, kind, avatar, world.action, 0)


cdef void land(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    coast_and_turn(world, kind, avatar)
    if world.action == UP:
        propel(world, kind, avatar, UP, 0)


cdef void drive(World* world, const Kind* kind, Sprite* avatar, int _count) noexcept nogil:
    """Its mark is the gear that it is in."""
    coast_and_turn(world, kind, avatar)
    if y_of(world.action):
        avatar.mark = world.action
    propel(world, kind, avatar, DOWN if avatar.mark == DOWN else UP, 5)


cdef void flap(World* world, const Kind* kind, Sprite* avatar, int count) noexcept nogil:
    walk_facing(world, kind, avatar, count)
    cdef bint too_steep = fabs(avatar.facing_x) < 0.5
    if world.action == USE:
        jump(world, kind, avatar)
    thrust(world, kind, avatar, too_steep, 0, 0)
    body(world, avatar).rotation = atan2(avatar.facing_y, avatar.facing_x)


TURNS |= {
    "aim": <size_t>aim,
    "fly": <size_t>fly,
    "land": <size_t>land,
    "drive": <size_t>drive,
    "flap": <size_t>flap,
}
