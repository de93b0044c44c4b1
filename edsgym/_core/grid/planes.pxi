"""Symbolic observations: planes of zeros and ones, laid out by `edsgym.envs.planes`."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int64_t, int8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from edsgym._core.arrays cimport data_of
from edsgym._core.grid.layout cimport (
    DISABLED, GONE, NONE, Kind, Player, Sprite, Tables, Tile, World,
)
from edsgym._core.grid.shapes cimport Box, box_of
from edsgym._core.grid.sprites cimport (
    Footprint, following, footprint, gaze, holdings, is_oriented, kind_of, record,
)

from numpy import dtype, empty

cdef object INT8 = dtype("int8")


cdef struct Gauge:
    int plane
    int source  # a resource's slot, or HEALTH, SCORE or CLOCK
    int full


cdef enum:
    HEALTH = -1
    SCORE = -2
    CLOCK = -3

SOURCES = {"health": <int>HEALTH, "score": <int>SCORE, "clock": <int>CLOCK}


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


cdef inline int reading(
    const World* world, const Player* player, const Gauge* gauge
) noexcept nogil:
    cdef double value = 0
    if gauge.source == CLOCK:
        value = gauge.full - (world.head.tick + 1)
    elif gauge.source == SCORE:
        value = player.score
    elif player.avatar != NONE and gauge.source == HEALTH:
        value = record(world, player.avatar).health
    elif player.avatar != NONE:
        value = holdings(record(world, player.avatar))[gauge.source]
    return <int>max(0, min(value, gauge.full))


@cython.final
cdef class Planes:
    """Planes(board, layout)\n--\n
    Writes one player's observations of one level.
    """

    cdef readonly Board board
    cdef readonly tuple shape
    cdef Py_ssize_t size  # of an observation
    cdef int player
    cdef int radius  # of a view centred on the avatar, or NONE for the whole map

    # The map's planes come first, and a centred view is cut from them.
    cdef int map_planes, map_width, map_area
    cdef int[256] kind_planes
    cdef int avatar_facing, other_facing  # the first of four planes, or NONE
    cdef int own_avatar  # where there are two players, the plane that tells which this is
    cdef int8_t* background  # the map with only the tiles that cannot die
    cdef int* spots  # for each fate, where its tile shows, or NONE
    cdef int fate_count

    cdef Gauge[256] gauges
    cdef int gauge_count

    def __cinit__(self, Board board not None, layout):
        cdef const Tables* tables = &board.tables
        cdef const Tile* tile
        cdef int index, spot
        depth, height, width = layout.shape
        self.board, self.shape, self.size = board, (depth, height, width), depth * height * width
        self.radius = NONE if layout.radius is None else layout.radius
        if self.radius != NONE:
            height, width = tables.height, tables.width
        elif height < tables.height or width < tables.width:
            raise ValueError("the level does not fit the planes")
        self.map_planes, self.map_width, self.map_area = layout.map_planes, width, height * width
        for index in range(tables.kind_count):
            self.kind_planes[index] = layout.kind_planes[index]
        self.avatar_facing, self.other_facing = layout.avatar_facing, layout.other_facing
        self.own_avatar, self.player = layout.own_avatar, range(tables.player_count)[layout.player]
        self.gauge_count = len(layout.gauges)
        for index, (plane, source, full) in enumerate(layout.gauges):
            self.gauges[index] = Gauge(plane, SOURCES.get(source, source), full)

        cdef int tile_count = tables.kinds[tables.kind_count].first_tile
        self.background = <int8_t*>calloc(self.map_planes + 1, self.map_area)
        self.spots = <int*>calloc(tile_count + 1, sizeof(int))
        if self.background == NULL or self.spots == NULL:
            raise MemoryError
        for index in range(tile_count):
            tile = &tables.tiles[index]
            spot = NONE
            if self.kind_planes[tile.kind] != NONE:
                spot = self.kind_planes[tile.kind] * self.map_area
                spot += tile.y // tables.block * self.map_width + tile.x // tables.block
            if tile.fate:
                self.spots[tile.fate], self.fate_count = spot, tile.fate + 1
            elif spot != NONE:
                self.background[spot] = 1

    def __dealloc__(self):
        free(self.background)
        free(self.spots)

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        cdef int side = 2 * self.radius + 1
        cdef int area = self.map_area if self.radius == NONE else side * side
        cdef int8_t* whole
        cdef const Gauge* gauge
        cdef int64_t amount
        cdef int index
        memset(out + self.map_planes * area, 0, self.size - self.map_planes * area)
        if self.radius == NONE:
            self.draw_map(world, out)
        else:
            whole = <int8_t*>malloc((self.map_planes + 1) * self.map_area)
            if whole == NULL:
                with gil:
                    raise MemoryError
            self.draw_map(world, whole)
            self.cut_view(world, whole, out)
            free(whole)
        for index in range(self.gauge_count):
            gauge = &self.gauges[index]
            amount = reading(world, &world.head.players[self.player], gauge)
            memset(out + gauge.plane * area, 1, (amount * area + gauge.full - 1) // gauge.full)
        return 0

    cdef void draw_map(self, const World* world, int8_t* out) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef const int* spots = self.spots
        cdef const unsigned char* fates = world.fates
        cdef const Kind* kind
        cdef int index, plane, direction, area = self.map_area, width = self.map_width
        cdef int avatar = world.head.players[self.player].avatar
        cdef Footprint cells
        cdef Sprite* sprite = record(world, 0)
        memcpy(out, self.background, self.map_planes * area)
        for index in range(1, self.fate_count):
            if fates[index] != GONE and spots[index] != NONE:
                out[spots[index]] = 1
        for index in range(world.herds[tables.kind_count].start):
            plane = self.kind_planes[sprite.kind]
            if plane != NONE and not sprite.flags & DISABLED:
                kind = kind_of(world, sprite)
                if kind.width != tables.block or kind.height != tables.block:
                    mark_shape(world, sprite, out + plane * area, width)
                    plane = NONE
                if footprint(tables, sprite.x, sprite.y, &cells):
                    if plane != NONE:
                        mark(out + plane * area, width, &cells)
                    if index == avatar and self.own_avatar != NONE:
                        mark(out + self.own_avatar * area, width, &cells)
                    plane = self.avatar_facing if index == avatar else self.other_facing
                    direction = NONE if plane == NONE else nearest_direction(world, sprite)
                    if direction != NONE:
                        mark(out + (plane + direction) * area, width, &cells)
            sprite = following(sprite, world.stride)

    cdef inline void find_corner(self, const World* world, int* column, int* row) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef int x = 0, y = 0, avatar = world.head.players[self.player].avatar
        if avatar != NONE:
            x, y = record(world, avatar).x, record(world, avatar).y
        column[0] = (max(0, min(x, tables.max_x)) + tables.block // 2) // tables.block - self.radius
        row[0] = (max(0, min(y, tables.max_y)) + tables.block // 2) // tables.block - self.radius

    cdef void cut_view(self, const World* world, const int8_t* whole, int8_t* out) noexcept nogil:
        """The square around the avatar, and after the map's planes one that marks its outside."""
        cdef const Tables* tables = world.tables
        cdef int side = 2 * self.radius + 1, x, y, plane, row
        self.find_corner(world, &x, &y)
        cdef int left = max(0, -x), length = min(side, tables.width - x) - left
        cdef int8_t* outside = out + self.map_planes * side * side
        memset(out, 0, self.map_planes * side * side)
        memset(outside, 1, side * side)
        for row in range(max(0, -y), min(side, tables.height - y)):
            memset(outside + row * side + left, 0, length)
            for plane in range(self.map_planes):
                memcpy(
                    out + (plane * side + row) * side + left,
                    whole + plane * self.map_area + (y + row) * self.map_width + x + left,
                    length,
                )

    cdef World* world_of(self, GridState state) except NULL:
        if state.board is not self.board:
            raise ValueError("these planes were laid out for another level")
        return state.idle()

    def observe(self, GridState state not None):
        """A new array of the state's planes."""
        planes = empty(self.shape, INT8)
        cdef int8_t* out = <int8_t*>data_of(planes)
        self.write(self.world_of(state), out)
        return planes

    def corner(self, GridState state not None):
        """The (row, column) at the top left of the square around the avatar."""
        cdef int row, column
        self.find_corner(self.world_of(state), &column, &row)
        return row, column
