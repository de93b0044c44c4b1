"""How sprites move. A kind with no Body has a fixed pace in pixels, which is the fast path.

On the grid a speed is in cells. Under continuous physics it is in pixels, the facing is the
direction of travel, and moving on purpose is a push that changes both.
"""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint64_t

from edsgym._core.grid.layout cimport FRESH, GROUNDED, USE, Body, Kind, Sprite, Step, World
from edsgym._core.grid.sprites cimport (
    Chart, body, chart_of, face, is_charted, is_oriented, minus, normalise, plus, rules_under,
    speed_of, truncate, wake, x_of, y_of,
)
from edsgym._core.model cimport Facing


cdef inline bint shift(
    World* world, const Kind* kind, Sprite* sprite, double x, double y, int pixels
) noexcept nogil:
    """Move along the unit vector (x, y), if the cooldown allows."""
    if sprite.idle < kind.cooldown or pixels == 0 or (x == 0 and y == 0):
        return False
    sprite.x, sprite.y = plus(sprite.x, <int>(x * pixels)), plus(sprite.y, <int>(y * pixels))
    sprite.idle = 0
    wake(world, kind, sprite)
    return True


cdef struct Walk:  # of a kind's sprites, each by a step of its pace
    Chart chart
    const Step* steps
    int cooldown
    uint64_t wakes, wakes_anywhere, barriers, edge_barrier
    uint64_t woken  # the rules that their steps have woken
    uint64_t stopped_by  # the barrier that refused the last step, or 0


cdef inline Walk set_off(const World* world, const Kind* kind) noexcept nogil:
    cdef uint64_t waiting = world.head.pending & world.live & kind.wakes
    cdef Walk walk
    walk.chart, walk.steps, walk.cooldown = chart_of(world.tables), <Step*>kind.steps, kind.cooldown
    walk.wakes, walk.wakes_anywhere = kind.wakes, kind.wakes_anywhere
    # A rule that waits before a barrier must not find a sprite in the place that it has left.
    walk.barriers = kind.barriers & world.stopping & (waiting ^ (waiting - 1))
    walk.edge_barrier = kind.edge_barrier & world.stopping
    walk.woken = walk.stopped_by = 0
    return walk


cdef inline bint stride_on(Walk* walk, Sprite* sprite, int direction) noexcept nogil:
    """As `shift`; but if the first rule that the step wakes would send it back, it stays.

    It branches neither on that nor on the direction, as both are often random.
    """
    if sprite.idle < walk.cooldown:
        return False
    cdef Step step = walk.steps[direction]
    cdef int x = plus(sprite.x, step.x), y = plus(sprite.y, step.y)
    cdef uint64_t near = walk.wakes
    if is_charted(&walk.chart, x, y):
        near &= rules_under(&walk.chart, x, y)
        walk.stopped_by = near & -near & walk.barriers
    else:
        walk.stopped_by = walk.edge_barrier
    cdef int64_t stays = <int64_t>-walk.stopped_by >> 63  # all ones or none
    sprite.x, sprite.y = minus(x, step.x & <int>stays), minus(y, step.y & <int>stays)
    walk.woken |= (near | walk.wakes_anywhere) & ~stays
    sprite.idle &= -(step.x | step.y == 0)
    return step.x | step.y != 0


cdef Facing[USE] FACINGS
for number in range(USE):
    FACINGS[number] = Facing(x_of(number), y_of(number))


cdef inline int turn_first(const Kind* kind, Sprite* sprite, int direction) noexcept nogil:
    """As `turns_first`, with no branch, for a kind with no Body. NIL if it only turns."""
    cdef const Facing* way = &FACINGS[direction]
    if kind.rotate_in_place and kind.oriented:
        direction &= -((sprite.facing_x == way.x) & (sprite.facing_y == way.y))
        face(sprite, way.x, way.y)
    return direction


cdef inline void arrive(World* world, const Walk* walk) noexcept nogil:
    world.head.pending |= walk.woken


cdef bint travel(
    World* world, const Kind* kind, Sprite* sprite, double x, double y, double pixels
) noexcept nogil:
    """As `shift`. Under a pixel, GVGAI moves it by its own speed, read as pixels."""
    cdef int whole = truncate(pixels) or truncate(speed_of(world, sprite))
    return shift(world, kind, sprite, x, y, max(-10_000_000, min(whole, 10_000_000)))


cdef inline bint turns_first(
    const Kind* kind, Sprite* sprite, double x, double y, bint oriented
) noexcept nogil:
    if kind.rotate_in_place and oriented and (x != 0 or y != 0):
        if sprite.facing_x != x or sprite.facing_y != y:
            face(sprite, x, y)
            return True
    return False


cdef bint thrust(
    World* world, const Kind* kind, Sprite* sprite, double x, double y, double speed
) noexcept nogil:
    """Move on purpose, at `speed`, or at its own if that is 0. True if it moved or pushed."""
    cdef double own = speed_of(world, sprite), length
    if not kind.continuous:
        if kind.stationary or turns_first(kind, sprite, x, y, is_oriented(world, sprite)):
            return False
        if speed == 0:
            speed = own if own > 0 else 1
        return travel(world, kind, sprite, x, y, speed * world.tables.block)
    cdef bint pushed = x != 0 or y != 0
    if speed == 0 or speed == -1:
        speed = own
    x = x / <float>kind.mass + sprite.facing_x * speed
    y = y / <float>kind.mass + sprite.facing_y * speed
    length = min(sqrt(x * x + y * y), 1e12)
    normalise(&x, &y)
    face(sprite, x, y)
    body(world, sprite).speed = length if kind.max_speed < 0 else min(length, kind.max_speed)
    return pushed


cdef void glide(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    cdef Body* own = body(world, sprite)
    cdef double x = sprite.facing_x, y = sprite.facing_y
    if kind.anchored:
        return
    if sprite.flags & FRESH:
        sprite.flags &= ~FRESH
    elif own.speed == 0:
        return
    elif kind.continuous:
        travel(world, kind, sprite, x, y, own.speed)
        if kind.gravity > 0 and not sprite.flags & GROUNDED:
            thrust(world, kind, sprite, 0, kind.gravity * kind.mass, 0)
        own.speed *= 1 - kind.friction
    elif is_oriented(world, sprite):
        travel(
            world, kind, sprite, x, y, (1 if own.speed == -1 else own.speed) * world.tables.block
        )


cdef inline void drift(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    """Go on by itself, from its second turn."""
    if kind.drift == 0:
        if kind.bodied:
            glide(world, kind, sprite)
    elif sprite.flags & FRESH:
        sprite.flags &= ~FRESH
    else:
        shift(world, kind, sprite, sprite.facing_x, sprite.facing_y, kind.drift)


cdef bint head_for(
    World* world, const Kind* kind, Sprite* sprite, int direction
) noexcept nogil:
    """Move on purpose; a sprite that rotates in place first spends a move turning."""
    cdef int x = x_of(direction), y = y_of(direction)
    if kind.bodied:
        return thrust(world, kind, sprite, x, y, 0)
    if kind.rotate_in_place and turns_first(kind, sprite, x, y, kind.oriented):
        return False
    cdef Walk walk = set_off(world, kind)
    cdef bint moved = stride_on(&walk, sprite, direction)
    arrive(world, &walk)
    return moved


cdef inline void jump(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    sprite.facing_y = 0
    thrust(world, kind, sprite, 0, -kind.jump_strength, 0)


cdef inline void leap(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    """Jump, and clear the ground at once."""
    jump(world, kind, sprite)
    sprite.idle = kind.cooldown
    shift(world, kind, sprite, 0, -1, 5)
