"""Observations as a byte for each cell, which names its top sprite, with the amounts as numbers."""

from libc.stdint cimport int64_t, int8_t, uint8_t

from edsgym._core.grid.layout cimport DISABLED, NONE, Kind, Sprite, Tables, World
from edsgym._core.grid.sprites cimport Footprint, following, in_cells, kind_of, on_screen, record


cdef inline int64_t floor_divide(int64_t number, int64_t by) noexcept nogil:
    return (number - (by - 1) * (number < 0)) // by


cdef void cover_shape(
    const Scheme* scheme, const World* world, const Sprite* sprite, const Window* window,
    uint8_t mark, int8_t* out,
) noexcept nogil:
    """The cell nearest to any sprite's corner, and the others that it mostly covers."""
    cdef const Tables* tables = world.tables
    cdef const Kind* kind = kind_of(world, sprite)
    cdef int64_t block = tables.block, x = sprite.x + block // 2, y = sprite.y + block // 2
    cdef int64_t left = floor_divide(x, block), top = floor_divide(y, block)
    cdef int64_t right = max(left, floor_divide(x + kind.width, block) - 1)
    cdef int64_t bottom = max(top, floor_divide(y + kind.height, block) - 1)
    cdef Footprint cells = Footprint(
        max(left, 0), min(right, tables.width - 1), max(top, 0), min(bottom, tables.height - 1)
    )
    cdef int row, column
    if right >= 0 and bottom >= 0 and left < tables.width and top < tables.height:
        if clip(window, &cells):
            for row in range(cells.top, cells.bottom + 1):
                for column in range(cells.left, cells.right + 1):
                    cover(scheme, out + row * window.columns + column, mark)


cdef class Symbols(MapWriter):
    """Symbols(board, form)\n--\n
    Writes the amounts as floats, and then one plane of symbols.
    """

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const World* world = &state.world
        cdef int8_t* out = <int8_t*>parts[1] + n * scheme.area
        cdef Window window = self.window_on(world)
        self.copy_plane(&window, 0, out)
        self.write_amounts(world, <float*>parts[0] + n * scheme.amount_count)
        self.draw_fates(world, &window, out)
        self.draw_records(world, &window, out)
        return 0

    cdef inline void draw_records(
        self, const World* world, const Window* window, int8_t* out
    ) noexcept nogil:
        cdef const Scheme* scheme = self.scheme
        cdef Tables tables = world.tables[0]  # a copy stays in registers, whatever is written
        cdef const Kind* kind
        cdef bint is_large, has_shapes = self.has_shapes
        cdef uint8_t mark
        cdef unsigned row, column
        cdef int index, stride = world.stride, half = tables.block // 2
        cdef int own = world.head.players[scheme.player].avatar if scheme.own_mark else NONE
        cdef Sprite* sprite = record(world, 0)
        for index in range(world.herds[world.tables.kind_count].start):
            if scheme.kind_planes[sprite.kind] != NONE and not sprite.flags & DISABLED:
                kind = kind_of(world, sprite)
                mark = scheme.own_mark if index == own else scheme.kind_marks[sprite.kind]
                is_large = has_shapes and max(kind.width, kind.height) > tables.block
                if is_large or not on_screen(&tables, sprite.x, sprite.y):
                    cover_shape(scheme, world, sprite, window, mark, out)
                else:
                    row = in_cells(&tables, sprite.y + half) - window.top
                    column = in_cells(&tables, sprite.x + half) - window.left
                    if (row < <unsigned>window.rows) & (column < <unsigned>window.columns):
                        cover(scheme, out + row * window.columns + column, mark)
            sprite = following(sprite, stride)
