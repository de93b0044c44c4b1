"""Effects of walls and bats on sprites that fly or fall."""

from libc.math cimport cos, fabs, sin, sqrt

from edsgym._core.grid.layout cimport SCORED, SCORED_TWICE, Effect, Sprite, World
from edsgym._core.grid.shapes cimport (
    Box, back_to_edge, box_of, centre_x, centre_y, shared_height, shared_width,
)
from edsgym._core.grid.sprites cimport body, face, kind_of, normalise, place, speed_of


cdef enum Face:  # of the wall, that a sprite has hit
    SIDE, TOP_OR_BOTTOM, CORNER


cdef inline Face first_reached(
    const World* world, const Sprite* it, double gap_x, double gap_y
) noexcept nogil:
    cdef double speed = speed_of(world, it)
    cdef double time_x = fabs(gap_x / (it.facing_x * speed))
    cdef double time_y = fabs(gap_y / (it.facing_y * speed))
    return SIDE if time_x < time_y else TOP_OR_BOTTOM if time_y < time_x else CORNER


cdef inline double gap(
    double was, double size, double wall, double wall_size, double way
) noexcept nogil:
    return was + size - wall if way > 0 else was - wall - wall_size if way < 0 else was - wall


cdef Face face_hit(const World* world, const Sprite* it, Box wall) noexcept nogil:
    cdef Box own = box_of(world, it)
    cdef double speed = speed_of(world, it)
    if shared_width(own, wall) == own.width:
        return TOP_OR_BOTTOM
    if shared_height(own, wall) == own.height:
        return SIDE
    return first_reached(
        world, it,
        gap(it.last_x, own.width, wall.x, wall.width, it.facing_x * speed),
        gap(it.last_y, own.height, wall.y, wall.height, it.facing_y * speed),
    )


cdef double distance_before(
    const World* world, const Sprite* one, const Sprite* other
) noexcept nogil:
    """Between their centres, before they moved."""
    cdef Box a = box_of(world, one), b = box_of(world, other)
    a.x, a.y, b.x, b.y = one.last_x, one.last_y, other.last_x, other.last_y
    cdef double x = centre_x(a) - centre_x(b), y = centre_y(a) - centre_y(b)
    return sqrt(x * x + y * y)


cdef int wall_of(
    const World* world, Sprite* it, Sprite** others, int count, Box* wall
) noexcept nogil:
    """Just two sprites in line make one wall, and score twice. Else the nearest is the wall."""
    cdef Box second = box_of(world, others[count - 1])
    cdef Sprite* nearest = others[0]
    cdef int index
    wall[0] = box_of(world, nearest)
    if count == 2 and centre_x(wall[0]) == centre_x(second):
        wall.y, wall.height = min(wall.y, second.y), 2 * wall.height
        return SCORED_TWICE
    if count == 2 and centre_y(wall[0]) == centre_y(second):
        wall.x, wall.width = min(wall.x, second.x), 2 * wall.width
        return SCORED_TWICE
    for index in range(1, count):
        if distance_before(world, it, others[index]) < distance_before(world, it, nearest):
            nearest = others[index]
    wall[0] = box_of(world, nearest)
    return SCORED


cdef void part(World* world, Sprite* it, Sprite** others, int count) noexcept nogil:
    cdef int index
    place(world, it, it.last_x, it.last_y)
    for index in range(count):
        if others[index].x != others[index].last_x or others[index].y != others[index].last_y:
            place(world, others[index], others[index].last_x, others[index].last_y)


cdef int wall_bounce(
    World* world, const Effect* _effect, Sprite* it, Sprite** others, int count
) noexcept nogil:
    cdef Box wall
    cdef int report = wall_of(world, it, others, count, &wall)
    cdef Face hit = face_hit(world, it, wall)
    if hit != TOP_OR_BOTTOM:
        it.facing_x = -it.facing_x
    if hit != SIDE:
        it.facing_y = -it.facing_y
    part(world, it, others, count)
    return report


cdef void slide(World* world, Sprite* it, double x, double y) noexcept nogil:
    """Keep only the part (x, y) of its direction, and as much of its speed."""
    cdef double speed = sqrt(x * x + y * y) * speed_of(world, it)
    body(world, it).speed = max(speed, kind_of(world, it).gravity)
    normalise(&x, &y)
    face(it, x, y)


cdef int wall_reverse(
    World* world, const Effect* _effect, Sprite* it, Sprite** others, int count
) noexcept nogil:
    cdef Box wall
    cdef int report = wall_of(world, it, others, count, &wall)
    slide(world, it, it.facing_x if face_hit(world, it, wall) == TOP_OR_BOTTOM else -it.facing_x, 0)
    part(world, it, others, count)
    return report


cdef int wall_stop(World* world, const Effect* _effect, Sprite* it, Sprite* other) noexcept nogil:
    back_to_edge(world, it, other)
    cdef Box own = box_of(world, it), wall = box_of(world, other)
    if fabs(centre_x(own) - centre_x(wall)) > fabs(centre_y(own) - centre_y(wall)):
        slide(world, it, 0, it.facing_y)
    else:
        slide(world, it, it.facing_x, 0)
    return SCORED


cdef inline double nearer_gap(
    double was, double size, double wall, double wall_size
) noexcept nogil:
    return min(fabs(gap(was, size, wall, wall_size, 1)), fabs(gap(was, size, wall, wall_size, -1)))


cdef int bounce_direction(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef Box ball = box_of(world, it), bat = box_of(world, other)
    cdef double x, y, angle, widest = effect.amount * 0.017453292519943295
    cdef Face hit = first_reached(
        world, it,
        nearer_gap(it.last_x, ball.width, bat.x, bat.width),
        nearer_gap(it.last_y, ball.height, bat.y, bat.height),
    )
    if hit == CORNER:
        it.facing_x = -it.facing_x
        return SCORED
    if hit == TOP_OR_BOTTOM:
        angle = max(-1, min((centre_x(ball) - centre_x(bat)) / (0.5 * bat.width), 1)) * widest
        x, y = sin(angle), -cos(angle) if centre_y(ball) < centre_y(bat) else cos(angle)
    else:
        angle = max(-1, min((centre_y(bat) - centre_y(ball)) / (0.5 * bat.height), 1)) * widest
        x, y = cos(angle) if centre_x(ball) > centre_x(bat) else -cos(angle), -sin(angle)
    normalise(&x, &y)
    face(it, x, y)
    return SCORED


EFFECTS |= {
    "WallStop": <size_t>wall_stop,
    "BounceDirection": <size_t>bounce_direction,
    "WallBounce": <size_t>wall_bounce,
    "WallReverse": <size_t>wall_reverse,
}
