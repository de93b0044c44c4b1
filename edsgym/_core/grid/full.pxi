"""Observations that hold all that settles a state's future, as planes of floats."""

from libc.stdint cimport int8_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer
from edsgym._core.grid.layout cimport NONE, Body, Sprite, Tables, World
from edsgym._core.grid.sprites cimport body, holdings, kind_of


cdef enum:  # the planes that describe the sprite in each cell
    OFFSET_X, OFFSET_Y, COOLDOWN, COUNTER, CELL_PLANES


cdef inline int nearest_cell(int pixels, int block) noexcept nogil:
    cdef long long centre = <long long>pixels + block // 2
    return <int>((centre - (block - 1) * (centre < 0)) // block)


cdef class FullPlanes(Planes):
    """FullPlanes(board, form)\n--\n
    Writes the marks, a plane for each amount, those that describe cells, and a table of sprites.

    Sprites can lie on each other or off the map, and their order decides who gets which luck. So
    the table has a slot for each, and a plane, or several, for each of `envs.grid.planes.FIELDS`.
    """

    cdef int write(self, const World* world, int8_t* raw) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef float* out = <float*>raw
        cdef int index, cell, area = scheme.area
        cdef float amount
        cdef Buffer canonical = Buffer(NULL, 0)
        cdef int8_t* marks = self.new_marks(world)
        for index in range(scheme.marked_planes * area):
            out[index] = marks[index]
        free(marks)
        out += scheme.marked_planes * area
        for index in range(scheme.amount_count):
            amount = bounded(amount_of(world, scheme.player, scheme.amounts[index]))
            for cell in range(area):
                out[cell] = amount
            out += area
        memset(out, 0, raw + scheme.size - <int8_t*>out)
        try:
            write_canonical(world, &canonical)
            self.describe(world, canonical.data + world.tables.records_at, out)
        finally:
            free(canonical.data)
        return 0

    cdef int describe(self, const World* world, char* records, float* out) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = world.tables
        cdef Sprite* sprite
        cdef float* spot
        cdef int index, column, row, left = 0, top = 0, slot = 0, area = scheme.area
        if scheme.radius != NONE:
            self.find_corner(world, &left, &top)
        for index in range(record_count(world)):
            sprite = <Sprite*>(records + <size_t>index * world.stride)
            if sprite.kind < tables.kind_count:
                column = nearest_cell(sprite.x, tables.block)
                row = nearest_cell(sprite.y, tables.block)
                if left <= column < left + scheme.columns and top <= row < top + scheme.rows:
                    spot = out + (row - top) * scheme.columns + column - left
                    spot[OFFSET_X * area] = sprite.x / <double>tables.block - column
                    spot[OFFSET_Y * area] = sprite.y / <double>tables.block - row
                    spot[COOLDOWN * area] = kind_of(world, sprite).cooldown - sprite.idle
                    spot[COUNTER * area] = bounded(sprite.counter)
                elif scheme.radius != NONE:
                    continue
            if slot == scheme.capacity:
                return refuse_overflow("sprites", scheme.capacity)
            self.tabulate(world, index, sprite, out + CELL_PLANES * area + slot)
            slot += 1
        return 0

    cdef void tabulate(
        self, const World* world, int index, Sprite* sprite, float* out
    ) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef double block = tables.block
        cdef int field, step = self.scheme.capacity
        cdef const Body* own = body(world, sprite)
        cdef int player = (world.head.players[0].avatar == index)
        player += 2 * (world.head.players[1].avatar == index)
        cdef double[13] fields = [
            sprite.kind + 1, sprite.x / block, sprite.y / block, sprite.facing_x, sprite.facing_y,
            sprite.last_x / block, sprite.last_y / block, sprite.idle, sprite.counter, sprite.mark,
            sprite.flags, player, sprite.health,
        ]
        cdef double[9] bodily
        if sprite.kind == tables.kind_count:  # a timer
            out[0], out[step] = fields[0], bounded(sprite.x - world.head.tick)
            out[8 * step] = tables.rules[sprite.counter].number
            return
        for field in range(13):
            out[field * step] = bounded(fields[field])
        out += 13 * step
        for field in range(min(tables.resource_count, self.scheme.stocks)):
            out[field * step] = bounded(holdings(sprite)[field])
        out += self.scheme.stocks * step
        if tables.body_at and self.scheme.bodied:
            bodily = [
                own.speed, own.rotation, own.life, own.serial, own.quarry, own.quarry_x / block,
                own.quarry_y / block, own.lead,
                own.spawns[0] + (own.spawns[1] << 8) + (own.spawns[2] << 16),
            ]
            for field in range(9):
                out[field * step] = bounded(bodily[field])
