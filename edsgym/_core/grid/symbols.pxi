"""Observations as a byte for each cell, which names its top sprite, with the amounts as numbers."""

from libc.stdint cimport int64_t, int8_t, uint8_t

from edsgym._core.grid.layout cimport DISABLED, NONE, Kind, Sprite, Tables, World
from edsgym._core.grid.sprites cimport Footprint, following, in_cells, kind_of, record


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


cdef struct Span:  # consecutive kinds, each of which lies over the one before
    uint8_t first, last
    uint8_t is_plain  # they are the size of a cell, and lie over all of the level's tiles


cdef class Symbols(MapWriter):
    """Symbols(board, form)\n--\n
    Writes the amounts as floats, and then one plane of symbols.
    """

    cdef int span_count
    cdef Span[256] spans  # from the bottom up

    def __cinit__(self, Board board not None, Form form not None):
        cdef const Tables* tables = &board.tables
        cdef Span span = Span(0, 0, False)
        cdef int kind, depth, highest = 0
        cdef bint is_plain
        layers = []
        for kind in range(tables.kind_count):
            if self.scheme.kind_planes[kind] != NONE:
                depth = self.scheme.depths[self.scheme.kind_marks[kind]]
                layers.append((depth, kind))
                if tables.tile_starts[kind] < tables.tile_starts[kind + 1]:
                    highest = max(highest, depth)
        for depth, kind in sorted(layers):
            is_plain = max(tables.kinds[kind].width, tables.kinds[kind].height) <= tables.block
            is_plain &= depth >= highest
            if not self.span_count or kind != span.last + 1 or is_plain != span.is_plain:
                span.first, span.is_plain, self.span_count = kind, is_plain, self.span_count + 1
            span.last = kind
            self.spans[self.span_count - 1] = span

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const World* world = &state.world
        cdef int8_t* out = <int8_t*>parts[1] + n * scheme.area
        cdef Window window = self.window_on(world)
        cdef int own = world.head.players[scheme.player].avatar
        self.copy_plane(&window, 0, out)
        self.write_amounts(world, <float*>parts[0] + n * scheme.amount_count)
        self.draw_fates(world, &window, out)
        self.draw_records(world, &window, out)
        if scheme.own_mark and own != NONE and not record(world, own).flags & DISABLED:
            if scheme.kind_planes[record(world, own).kind] != NONE:
                cover_shape(scheme, world, record(world, own), &window, scheme.own_mark, out)
        return 0

    cdef inline void draw_records(
        self, const World* world, const Window* window, int8_t* out
    ) noexcept nogil:
        cdef const Scheme* scheme = self.scheme
        cdef Tables tables = world.tables[0]  # a copy stays in registers, whatever is written
        cdef Footprint cells = Footprint(0, tables.width - 1, 0, tables.height - 1)
        clip(window, &cells)
        # The pixels of the level whose nearest cell is in the window.
        cdef unsigned left = (window.left + cells.left) * tables.block - tables.block // 2
        cdef unsigned top = (window.top + cells.top) * tables.block - tables.block // 2
        cdef unsigned width = (cells.right - cells.left + 1) * tables.block
        cdef unsigned height = (cells.bottom - cells.top + 1) * tables.block, x, y
        cdef int8_t* corner = out + cells.top * window.columns + cells.left
        cdef int8_t* cell
        cdef int index, columns = window.columns, stride = world.stride
        cdef Span span
        cdef Sprite* sprite
        cdef const Sprite* end
        for index in range(self.span_count):
            span = self.spans[index]
            sprite = record(world, world.herds[span.first].start)
            end = record(world, world.herds[span.last + 1].start)
            while sprite != end:
                x, y = <unsigned>sprite.x - left, <unsigned>sprite.y - top
                if sprite.flags & DISABLED:
                    pass
                elif not span.is_plain and self.has_shapes:
                    cover_shape(scheme, world, sprite, window, scheme.kind_marks[sprite.kind], out)
                elif (x < width) & (y < height):
                    cell = corner + in_cells(&tables, y) * columns + in_cells(&tables, x)
                    if span.is_plain:  # to read a cell that was just written is slow
                        cell[0] = scheme.kind_marks[sprite.kind]
                    else:
                        cover(scheme, cell, scheme.kind_marks[sprite.kind])
                sprite = following(sprite, stride)
