"""Symbolic observations: planes of zeros and ones, laid out by `edsgym.envs.grid.planes`."""

from libc.math cimport fabs
from libc.stdint cimport int64_t, int8_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from edsgym._core.arrays cimport Outputs, data_of
from edsgym._core.grid.layout cimport (
    DISABLED, GONE, MAX_COUNTERS, NEVER, NONE, Kind, Sprite, Tables, Tile, World,
)
from edsgym._core.grid.shapes cimport Box, box_of
from edsgym._core.grid.sprites cimport (
    Footprint, following, footprint, gaze, holdings, in_cells, is_oriented, kind_of, record,
)

from numpy import empty


cdef enum:  # where an amount comes from, if not from a resource's slot
    HEALTH = -1
    SCORE = -2
    CLOCK = -3
    OTHER_SCORE = -4
    ALARM = -5
    HELD = -6
    NOTHING = -7
    AVATAR_X = -8
    AVATAR_Y = -9
    FIRST_COUNTER = -10  # and downwards

SOURCES = {
    "health": <int>HEALTH, "score": <int>SCORE, "clock": <int>CLOCK, "alarm": <int>ALARM,
    "other score": <int>OTHER_SCORE, "held": <int>HELD, "nothing": <int>NOTHING,
    "x": <int>AVATAR_X, "y": <int>AVATAR_Y,
    **{f"counter {number}": FIRST_COUNTER - number for number in range(MAX_COUNTERS)},
}
LARGEST_AMOUNT = 2**30


cdef struct Gauge:
    int plane, source, full


cdef struct Scheme:
    Py_ssize_t size  # of an observation, in bytes
    int rows, columns, area
    int player
    int radius  # of a view centred on the avatar, or NONE for the whole map
    int map_planes  # which come first; a centred view is cut from them
    int marked_planes  # with the one, if any, that marks what is outside the level
    int avatar_facing, other_facing  # the first of four planes, or NONE
    int own_avatar  # where there are two players, the plane that tells which this is
    int gauge_count, amount_count
    int capacity  # the indices of a sparse observation, or the slots in a full one's table
    int stocks
    bint bodied
    int kind_planes[256]
    Gauge gauges[256]
    int amounts[270]


cdef class Form:
    """Form(layout)\n--\n
    A layout, read once for all levels.
    """

    cdef Scheme scheme
    cdef object shape, dtype
    cdef tuple sizes  # of an observation's parts, in bytes

    def __cinit__(self, layout):
        cdef Scheme* scheme = &self.scheme
        self.shape, self.dtype, scheme.size = layout.array_shape, layout.dtype, layout.bytes
        self.sizes = tuple([self.dtype[name].itemsize for name in self.dtype.names or ()])
        self.sizes = self.sizes or (scheme.size,)
        scheme.rows, scheme.columns = layout.shape[1:]
        scheme.area, scheme.player = scheme.rows * scheme.columns, layout.player
        scheme.radius = NONE if layout.radius is None else layout.radius
        scheme.map_planes, scheme.marked_planes = layout.map_planes, layout.marked_planes
        scheme.avatar_facing, scheme.other_facing = layout.avatar_facing, layout.other_facing
        scheme.own_avatar, scheme.capacity = layout.own_avatar, layout.capacity
        scheme.stocks, scheme.bodied = layout.stocks, layout.bodied
        for index, plane in enumerate(layout.kind_planes):
            scheme.kind_planes[index] = plane
        scheme.gauge_count, scheme.amount_count = len(layout.gauges), len(layout.amounts)
        for index, (plane, source, full) in enumerate(layout.gauges):
            scheme.gauges[index] = Gauge(plane, SOURCES.get(source, source), full)
        for index, source in enumerate(layout.amounts.values()):
            scheme.amounts[index] = SOURCES.get(source, source)


cdef inline void mark(int8_t* plane, int width, const Footprint* cells) noexcept nogil:
    plane[cells.top * width + cells.left] = plane[cells.top * width + cells.right] = 1
    plane[cells.bottom * width + cells.left] = plane[cells.bottom * width + cells.right] = 1


cdef void mark_shape(
    const World* world, const Sprite* sprite, int8_t* plane, int width
) noexcept nogil:
    """The cells under a sprite that is not the size of one."""
    cdef const Tables* tables = world.tables
    cdef Box box = box_of(world, sprite)
    cdef int64_t left = max(box.x, 0), top = max(box.y, 0)
    cdef int64_t right = min(box.x + box.width, tables.max_x + tables.block) - 1
    cdef int64_t bottom = min(box.y + box.height, tables.max_y + tables.block) - 1
    cdef int64_t row, first = left // tables.block
    if left <= right and top <= bottom:
        for row in range(top // tables.block, bottom // tables.block + 1):
            memset(plane + row * width + first, 1, right // tables.block - first + 1)


cdef inline int nearest_direction(const World* world, const Sprite* sprite) noexcept nogil:
    """0 to 3 for up, left, down and right, or NONE."""
    cdef double x, y
    gaze(world, sprite, &x, &y)
    if (x == 0 and y == 0) or not is_oriented(world, sprite):
        return NONE
    if fabs(y) > fabs(x):
        return 0 if y < 0 else 2
    return 1 if x < 0 else 3


cdef inline double amount_of(const World* world, int player, int source) noexcept nogil:
    cdef int avatar = world.head.players[player].avatar
    if source == CLOCK:
        return world.tables.last_tick - world.head.tick
    if source == SCORE or source == OTHER_SCORE:
        return world.head.players[player ^ (source == OTHER_SCORE)].score
    if source == ALARM:
        return 0 if world.head.next_alarm == NEVER else world.head.next_alarm - world.head.tick
    if source == HELD:
        return world.head.held
    if source <= FIRST_COUNTER:
        return world.head.counters[FIRST_COUNTER - source]
    if avatar == NONE or source == NOTHING:
        return 0
    if source == AVATAR_X:
        return record(world, avatar).x / <double>world.tables.block
    if source == AVATAR_Y:
        return record(world, avatar).y / <double>world.tables.block
    if source == HEALTH:
        return record(world, avatar).health
    return holdings(record(world, avatar))[source]


cdef inline float bounded(double amount) noexcept nogil:
    return max(-(1 << 30), min(amount, 1 << 30)) + 0.0  # the sum turns -0.0 into 0.0


cdef class Planes:
    """Planes(board, form)\n--\n
    Writes one player's observations of one level.
    """

    cdef readonly Board board
    cdef Form form
    cdef const Scheme* scheme
    cdef int map_width, map_area
    cdef int8_t* background  # the map with the tiles that cannot die, or with all if it `erases`
    cdef bint erases  # those that have gone, which it can if no two tiles share a mark
    cdef int* spots  # for each fate, where its tile shows, or NONE
    cdef int fate_count

    def __cinit__(self, Board board not None, Form form not None):
        cdef const Tables* tables = &board.tables
        cdef const Tile* tile
        cdef int index, spot, plane, height = form.scheme.rows, width = form.scheme.columns
        self.board, self.form, self.scheme = board, form, &form.scheme
        if self.scheme.radius != NONE:
            height, width = tables.height, tables.width
        if height < tables.height or width < tables.width:
            raise ValueError("the level does not fit the planes")
        self.map_width, self.map_area = width, height * width
        cdef int tile_count = tables.tile_starts[tables.kind_count]
        self.background = <int8_t*>calloc(self.scheme.map_planes + 1, self.map_area)
        self.spots = <int*>malloc((tile_count + 1) * sizeof(int))
        if self.background == NULL or self.spots == NULL:
            raise MemoryError
        for index in range(tile_count):
            tile, spot = &tables.tiles[index], NONE
            plane = self.scheme.kind_planes[tile.kind]
            if plane != NONE:
                spot = plane * self.map_area + in_cells(tables, tile.y) * width
                spot += in_cells(tables, tile.x)
            if tile.fate:
                self.spots[tile.fate], self.fate_count = spot, tile.fate + 1
            elif spot != NONE:
                self.background[spot] = 1
        self.erases = True
        for index in range(1, self.fate_count):
            if self.spots[index] != NONE:
                self.erases &= not self.background[self.spots[index]]
                self.background[self.spots[index]] |= 2
        for index in range(1, self.fate_count):
            if self.spots[index] != NONE:
                spot = self.spots[index]
                self.background[spot] = self.erases or self.background[spot] & 1

    def __dealloc__(self):
        free(self.background)
        free(self.spots)

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const Gauge* gauge
        cdef int64_t amount
        cdef int index, area = scheme.area
        memset(out + scheme.map_planes * area, 0, scheme.size - scheme.map_planes * area)
        self.draw_marks(world, out)
        for index in range(scheme.gauge_count):
            gauge = &scheme.gauges[index]
            amount = <int>max(0, min(amount_of(world, scheme.player, gauge.source), gauge.full))
            memset(out + gauge.plane * area, 1, (amount * area + gauge.full - 1) // gauge.full)
        return 0

    cdef int write_nth(self, const World* world, Outputs* out, Py_ssize_t n) except -1 nogil:
        return self.write(world, <int8_t*>out.observations[0] + n * self.scheme.size)

    cdef inline int draw_marks(self, const World* world, int8_t* out) except -1 nogil:
        if self.scheme.radius == NONE:
            self.draw_map(world, out)
            return 0
        cdef int8_t* whole = <int8_t*>malloc((self.scheme.map_planes + 1) * self.map_area)
        if whole == NULL:
            with gil:
                raise MemoryError
        self.draw_map(world, whole)
        self.cut_view(world, whole, out)
        free(whole)
        return 0

    cdef int8_t* new_marks(self, const World* world) except NULL nogil:
        """The marked planes, and eight zeros after them. The caller frees them."""
        cdef const Scheme* scheme = self.scheme
        cdef int8_t* marks = <int8_t*>calloc(<size_t>scheme.marked_planes * scheme.area + 8, 1)
        if marks == NULL:
            with gil:
                raise MemoryError
        cdef int8_t* outside = marks + scheme.map_planes * scheme.area
        cdef int row
        self.draw_marks(world, marks)
        if scheme.radius == NONE and scheme.marked_planes > scheme.map_planes:
            memset(outside, 1, scheme.area)
            for row in range(world.tables.height):
                memset(outside + row * scheme.columns, 0, world.tables.width)
        return marks

    cdef void draw_map(self, const World* world, int8_t* out) noexcept nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = world.tables
        cdef const int* spots = self.spots
        cdef const unsigned char* fates = world.fates
        cdef const Kind* kind
        cdef uint64_t gone
        cdef int index, fate, plane, direction, area = self.map_area, width = self.map_width
        cdef int avatar = world.head.players[scheme.player].avatar
        cdef Footprint cells
        cdef Sprite* sprite = record(world, 0)
        memcpy(out, self.background, scheme.map_planes * area)
        if self.erases:
            for index in range(1, self.fate_count, 8):
                memcpy(&gone, fates + index, 8)  # records, or a buffer's spare room, follow them
                gone &= 0x0101010101010101ULL * GONE
                while gone:
                    fate, gone = index + (lowest_bit(gone) >> 3), gone & (gone - 1)
                    if fate < self.fate_count and spots[fate] != NONE:
                        out[spots[fate]] = 0
        else:
            for index in range(1, self.fate_count):
                if fates[index] != GONE and spots[index] != NONE:
                    out[spots[index]] = 1
        for index in range(world.herds[tables.kind_count].start):
            plane = scheme.kind_planes[sprite.kind]
            if plane != NONE and not sprite.flags & DISABLED:
                kind = kind_of(world, sprite)
                if kind.width != tables.block or kind.height != tables.block:
                    mark_shape(world, sprite, out + plane * area, width)
                    plane = NONE
                if footprint(tables, sprite.x, sprite.y, &cells):
                    if plane != NONE:
                        mark(out + plane * area, width, &cells)
                    if index == avatar and scheme.own_avatar != NONE:
                        mark(out + scheme.own_avatar * area, width, &cells)
                    plane = scheme.avatar_facing if index == avatar else scheme.other_facing
                    direction = NONE if plane == NONE else nearest_direction(world, sprite)
                    if direction != NONE:
                        mark(out + (plane + direction) * area, width, &cells)
            sprite = following(sprite, world.stride)

    cdef inline void find_corner(self, const World* world, int* column, int* row) noexcept nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = world.tables
        cdef int x = 0, y = 0, avatar = world.head.players[scheme.player].avatar
        if avatar != NONE:
            x, y = record(world, avatar).x, record(world, avatar).y
        x, y = max(0, min(x, tables.max_x)), max(0, min(y, tables.max_y))
        column[0] = (x + tables.block // 2) // tables.block - scheme.radius
        row[0] = (y + tables.block // 2) // tables.block - scheme.radius

    cdef void cut_view(self, const World* world, const int8_t* whole, int8_t* out) noexcept nogil:
        """The square around the avatar, and after the map's planes one that marks its outside."""
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = world.tables
        cdef int side = 2 * scheme.radius + 1, x, y, plane, row
        self.find_corner(world, &x, &y)
        cdef int left = max(0, -x), length = min(side, tables.width - x) - left
        cdef int8_t* outside = out + scheme.map_planes * side * side
        memset(out, 0, scheme.map_planes * side * side)
        memset(outside, 1, side * side)
        for row in range(max(0, -y), min(side, tables.height - y)):
            memset(outside + row * side + left, 0, length)
            for plane in range(scheme.map_planes):
                memcpy(
                    out + (plane * side + row) * side + left,
                    whole + plane * self.map_area + (y + row) * self.map_width + x + left,
                    length,
                )

    cdef World* world_of(self, GridState state) except NULL:
        if state is None or state.board is not self.board:
            raise ValueError("these planes were laid out for another level")
        return state.idle()

    cpdef observe(self, GridState state):
        """A new array."""
        planes = empty(self.form.shape, self.form.dtype)
        cdef int8_t* out = <int8_t*>data_of(planes)
        self.write(self.world_of(state), out)
        return planes

    def corner(self, GridState state not None):
        """The (row, column) at the top left of the square around the avatar."""
        cdef int row, column
        self.find_corner(self.world_of(state), &column, &row)
        return row, column
