"""Sprites as rectangles, for kinds that are not one cell, and for effects that need their sides."""

from libc.stdint cimport int64_t

from edsgym._core.grid.layout cimport Kind, Sprite, World
from edsgym._core.grid.sprites cimport kind_of, place, plus


cdef struct Box:
    int64_t x, y, width, height


cdef inline Box box_of(const World* world, const Sprite* sprite) noexcept nogil:
    cdef const Kind* kind = kind_of(world, sprite)
    return Box(sprite.x, sprite.y, kind.width, kind.height)


cdef inline int64_t shared_width(Box one, Box other) noexcept nogil:
    return min(one.x + one.width, other.x + other.width) - max(one.x, other.x)


cdef inline int64_t shared_height(Box one, Box other) noexcept nogil:
    return min(one.y + one.height, other.y + other.height) - max(one.y, other.y)


cdef inline bint boxes_overlap(Box one, Box other) noexcept nogil:
    return shared_width(one, other) > 0 and shared_height(one, other) > 0


cdef inline double centre_x(Box box) noexcept nogil:
    return box.x + box.width / 2.0


cdef inline double centre_y(Box box) noexcept nogil:
    return box.y + box.height / 2.0


cdef inline bint comes_down_on(
    const World* world, const Sprite* upper, const Sprite* lower
) noexcept nogil:
    cdef int half = kind_of(world, upper).height // 2
    return lower.last_y > plus(upper.last_y, half) and upper.y > upper.last_y


cdef inline void back_to_edge(World* world, Sprite* it, const Sprite* other) noexcept nogil:
    """Undo a straight move as far as the other's edge, and any other move altogether."""
    cdef Box own = box_of(world, it), wall = box_of(world, other)
    cdef int64_t x = it.last_x, y = it.last_y
    if x == it.x and y != it.y:
        y = wall.y - own.height if it.y > y else wall.y + wall.height
    elif y == it.y and x != it.x:
        x = wall.x - own.width if it.x > x else wall.x + wall.width
    place(world, it, <int>x, <int>y)
