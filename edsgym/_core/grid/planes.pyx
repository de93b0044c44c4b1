"""Symbolic observations: planes of zeros and ones, laid out by `edsgym.envs.planes`."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport fabs
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from edsgym._core.grid.layout cimport DISABLED, GONE, NONE, Sprite, Tables, Tile
from edsgym._core.grid.sprites cimport (
    Footprint, faces_nowhere, following, footprint, holdings, kind_of, record,
)
from edsgym._core.grid.state cimport GridState


cdef enum:
    HEALTH = -1
    SCORE = -2
    CLOCK = -3

SOURCES = {"health": <int>HEALTH, "score": <int>SCORE, "clock": <int>CLOCK}


cdef inline void mark(int8_t* plane, int width, const Footprint* cells) noexcept nogil:
    plane[cells.top * width + cells.left] = plane[cells.top * width + cells.right] = 1
    plane[cells.bottom * width + cells.left] = plane[cells.bottom * width + cells.right] = 1


cdef inline int nearest_direction(const Sprite* sprite) noexcept nogil:
    """0 to 3 for up, left, down and right."""
    if fabs(sprite.facing_y) > fabs(sprite.facing_x):
        return 0 if sprite.facing_y < 0 else 2
    return 1 if sprite.facing_x < 0 else 3


cdef inline int reading(const World* world, const Gauge* gauge) noexcept nogil:
    cdef double value = 0
    if gauge.source == CLOCK:
        value = gauge.full - (world.head.tick + 1)
    elif gauge.source == SCORE:
        value = world.head.score
    elif world.head.avatar != NONE and gauge.source == HEALTH:
        value = record(world, world.head.avatar).health
    elif world.head.avatar != NONE:
        value = holdings(record(world, world.head.avatar))[gauge.source]
    return <int>max(0, min(value, gauge.full))


@cython.auto_pickle(False)
@cython.final
cdef class Planes:
    def __cinit__(self, Board board not None, layout):
        cdef const Tables* tables = &board.tables
        cdef const Tile* tile
        cdef int index, spot
        depth, height, width = layout.shape
        if height < tables.height or width < tables.width:
            raise ValueError("the level does not fit the planes")
        self.board, self.shape = board, layout.shape
        self.width, self.area, self.size = width, height * width, depth * height * width
        for index in range(tables.kind_count):
            self.kind_planes[index] = layout.kind_planes[index]
        self.avatar_facing, self.other_facing = layout.avatar_facing, layout.other_facing
        self.gauge_count = len(layout.gauges)
        for index, (plane, source, full) in enumerate(layout.gauges):
            self.gauges[index] = Gauge(plane, SOURCES.get(source, source), full)

        cdef int tile_count = tables.kinds[tables.kind_count].first_tile
        self.background = bytearray(self.size)
        self.mortal_spots = bytearray((tile_count + 1) * sizeof(int))
        for index in range(tile_count):
            tile = &tables.tiles[index]
            spot = NONE
            if self.kind_planes[tile.kind] != NONE:
                spot = self.kind_planes[tile.kind] * self.area
                spot += tile.y // tables.block * self.width + tile.x // tables.block
            if tile.fate:
                (<int*><char*>self.mortal_spots)[tile.fate] = spot
                self.fate_count = tile.fate + 1
            elif spot != NONE:
                self.background[spot] = 1
        self.background_data = <int8_t*><char*>self.background
        self.spots = <int*><char*>self.mortal_spots

    cdef void write(self, const World* world, int8_t* out) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef const int* spots = self.spots
        cdef const unsigned char* fates = world.fates
        cdef int index, plane, area = self.area, width = self.width
        cdef Footprint cells
        cdef Sprite* sprite = record(world, 0)
        memcpy(out, self.background_data, self.size)
        for index in range(1, self.fate_count):
            if fates[index] != GONE and spots[index] != NONE:
                out[spots[index]] = 1
        for index in range(world.herds[tables.kind_count].start):
            plane = self.kind_planes[sprite.kind]
            if plane != NONE and not sprite.flags & DISABLED:
                if footprint(tables, sprite.x, sprite.y, &cells):
                    mark(out + plane * area, width, &cells)
                    plane = self.avatar_facing if index == world.head.avatar else self.other_facing
                    if plane != NONE and kind_of(world, sprite).oriented:
                        if not faces_nowhere(sprite):
                            mark(out + (plane + nearest_direction(sprite)) * area, width, &cells)
            sprite = following(sprite, world.stride)
        cdef const Gauge* gauge
        cdef int64_t filled
        for index in range(self.gauge_count):
            gauge = &self.gauges[index]
            filled = (<int64_t>reading(world, gauge) * area + gauge.full - 1) // gauge.full
            memset(out + gauge.plane * area, 1, filled)

    def fill(self, GridState state not None, out):
        """Write the state's planes into a contiguous array of bytes, and return that."""
        cdef Py_buffer buffer
        if state.board is not self.board:
            raise ValueError("these planes were laid out for another level")
        PyObject_GetBuffer(out, &buffer, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        try:
            if buffer.len != self.size:
                raise ValueError(f"the planes take {self.size} bytes, not {buffer.len}")
            self.write(&state.world, <int8_t*>buffer.buf)
        finally:
            PyBuffer_Release(&buffer)
        return out
