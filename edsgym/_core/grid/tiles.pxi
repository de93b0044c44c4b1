"""The tiles of a level, drawn once, for observations that are maps of bytes."""

from libc.stdint cimport int16_t, int32_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memchr, memcpy, memset

from edsgym._core.grid.layout cimport GONE, NONE, Tables, Tile, World
from edsgym._core.grid.sprites cimport in_cells


cdef struct Spot:  # where a tile that can die shows
    int32_t plane  # or NONE
    uint8_t row, column
    uint8_t mark, beneath


cdef inline void cover(const Scheme* scheme, int8_t* cell, uint8_t mark) noexcept nogil:
    if scheme.depths[mark] >= scheme.depths[<uint8_t>cell[0]]:
        cell[0] = mark


cdef inline int8_t* spot_in(const Window* window, const Spot* spot, int8_t* out) noexcept nogil:
    """NULL if it does not show."""
    cdef unsigned row = spot.row - window.top, column = spot.column - window.left
    if spot.plane == NONE or row >= <unsigned>window.rows or column >= <unsigned>window.columns:
        return NULL
    return out + (spot.plane * window.rows + row) * window.columns + column


cdef inline void copy_square(
    int8_t* out, const int8_t* source, int side, int pitch, int piece
) noexcept nogil:
    """Rows of over half a `piece`, and at most one. With that a constant, nothing is called."""
    cdef int _
    for _ in range(side - 1):  # each spills into the next
        memcpy(out, source, piece)
        out, source = out + side, source + pitch
    memcpy(out, source, piece // 2)
    memcpy(out + side - piece // 2, source + side - piece // 2, piece // 2)


cdef class MapWriter(Writer):
    """MapWriter(board, form)\n--\n
    Copies a background, and then corrects it for the tiles that can die.
    """

    cdef Window whole  # what the background shows: all that any window can
    cdef int8_t* background  # the map with the tiles that cannot die, or with all if it `erases`
    cdef bint erases  # those that have gone, which it can if no two of them share a place
    cdef Spot* spots  # for each fate
    cdef int fate_count
    cdef bint has_shapes  # kinds that are not the size of a cell
    cdef int drawn_count
    cdef int16_t[272] drawn_planes  # those in which the background has something

    def __cinit__(self, Board board not None, Form form not None):
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = &board.tables
        cdef const Tile* tile
        cdef Spot spot
        cdef int index, tile_count = tables.tile_starts[tables.kind_count]
        self.whole = Window(0, 0, scheme.columns, scheme.rows)
        if scheme.radius != NONE:
            index = scheme.radius
            self.whole = Window(-index, -index, tables.width + 2 * index, tables.height + 2 * index)
        cdef int area = self.whole.rows * self.whole.columns
        self.background = <int8_t*>calloc(scheme.marked_planes + 1, area)
        self.spots = <Spot*>malloc((tile_count + 1) * sizeof(Spot))
        if self.background == NULL or self.spots == NULL:
            raise MemoryError
        for index in range(tables.kind_count):
            self.has_shapes |= tables.kinds[index].width != tables.block
            self.has_shapes |= tables.kinds[index].height != tables.block
        if scheme.outside_mark:
            self.mark_outside(self.background + (scheme.marked_planes - 1) * area)
        for index in range(tile_count):
            tile = &tables.tiles[index]
            spot.plane, spot.mark = scheme.kind_planes[tile.kind], scheme.kind_marks[tile.kind]
            spot.row, spot.column = in_cells(tables, tile.y), in_cells(tables, tile.x)
            if tile.fate:
                self.spots[tile.fate], self.fate_count = spot, tile.fate + 1
            elif spot.plane != NONE:
                cover(scheme, spot_in(&self.whole, &spot, self.background), spot.mark)
        self.add_mortals(bytearray(scheme.map_planes * area if self.fate_count else 0))
        for index in range(min(scheme.marked_planes, 271)):
            self.drawn_planes[self.drawn_count] = index
            self.drawn_count += memchr(self.background + index * area, 1, area) != NULL
        self.first_read = self.background

    def __dealloc__(self):
        free(self.background)
        free(self.spots)

    cdef void mark_outside(self, int8_t* plane) noexcept:
        cdef int row, width = self.whole.columns
        memset(plane, self.scheme.outside_mark, self.whole.rows * width)
        for row in range(-self.whole.top, self.board.tables.height - self.whole.top):
            memset(plane + row * width - self.whole.left, 0, self.board.tables.width)

    cdef int add_mortals(self, bytearray taken) except -1:
        cdef int8_t* cell
        cdef int fate
        self.erases = True
        for fate in range(1, self.fate_count):
            cell = spot_in(&self.whole, &self.spots[fate], <int8_t*><char*>taken)
            if cell != NULL:
                self.erases, cell[0] = self.erases and not cell[0], True
        for fate in range(1, self.fate_count if self.erases else 0):
            cell = spot_in(&self.whole, &self.spots[fate], self.background)
            if cell != NULL:
                self.spots[fate].beneath = cell[0]
                cover(self.scheme, cell, self.spots[fate].mark)
        return 0

    cdef inline void copy_plane(self, const Window* window, int plane, int8_t* out) noexcept nogil:
        """The part of one of the background's planes that lies in the window."""
        cdef int row, side = window.rows, pitch = self.whole.columns
        cdef const int8_t* source = self.background + window.left - self.whole.left
        source += (plane * self.whole.rows + window.top - self.whole.top) * pitch
        out += plane * side * window.columns
        if self.scheme.radius == NONE:
            memcpy(out, source, side * pitch)
        elif 4 < side <= 8:
            copy_square(out, source, side, pitch, 8)
        elif 8 < side <= 16:
            copy_square(out, source, side, pitch, 16)
        else:
            for row in range(side):
                memcpy(out + row * side, source + row * pitch, side)

    cdef inline void draw_fates(
        self, const World* world, const Window* window, int8_t* out
    ) noexcept nogil:
        cdef const uint8_t* fates = world.fates
        cdef const Spot* spots = self.spots
        cdef int8_t* cell
        cdef uint64_t gone
        cdef int first, fate, count = self.fate_count
        if self.erases:
            for first in range(1, count, 8):
                memcpy(&gone, fates + first, 8)  # records, or a buffer's spare room, follow them
                gone &= 0x0101010101010101ULL * GONE
                while gone:
                    fate, gone = first + (lowest_bit(gone) >> 3), gone & (gone - 1)
                    cell = spot_in(window, &spots[fate], out) if fate < count else NULL
                    if cell != NULL:
                        cell[0] = spots[fate].beneath
        else:
            for fate in range(1, count):
                cell = spot_in(window, &spots[fate], out) if fates[fate] != GONE else NULL
                if cell != NULL:
                    cover(self.scheme, cell, spots[fate].mark)
