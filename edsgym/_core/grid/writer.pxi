"""What every form of observation shares. `edsgym.envs.grid.planes` lays them out."""

from libc.math cimport fabs
from libc.stdint cimport int8_t, uint8_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.grid.layout cimport MAX_COUNTERS, NEVER, NONE, Sprite, Tables, World
from edsgym._core.grid.sprites cimport gaze, holdings, in_cells, is_oriented, record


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
    uint8_t kind_marks[256]  # what a kind leaves in its plane: 1, or its symbol
    uint8_t depths[256]  # of two marks in one place, the one of the greater depth shows
    uint8_t own_mark, outside_mark  # of the player's avatar and of the outside, or 0 for none
    Gauge gauges[256]
    int amounts[270]


cdef class Form:
    """Form(layout, source=None)\n--\n
    A layout, read once for all levels. `source` is the `Camera` or the `Encoder` that it may need.
    """

    cdef Scheme scheme
    cdef object source
    cdef list parts  # the name, shape and dtype of each array; the name is None unless in a dict
    cdef list blanks  # of those

    def __cinit__(self, layout, source=None):
        cdef Scheme* scheme = &self.scheme
        self.source, self.parts = source, list(layout.parts)[:2]
        self.blanks = [Blank(shape, dtype, name) for name, shape, dtype in self.parts]
        scheme.size = (<Blank>self.blanks[0]).size
        scheme.rows, scheme.columns = layout.shape[1:]
        scheme.area, scheme.player = scheme.rows * scheme.columns, layout.player
        scheme.radius = NONE if layout.radius is None else layout.radius
        scheme.map_planes, scheme.marked_planes = layout.map_planes, layout.marked_planes
        scheme.avatar_facing, scheme.other_facing = layout.avatar_facing, layout.other_facing
        scheme.own_avatar, scheme.capacity = layout.own_avatar, layout.capacity
        scheme.stocks, scheme.bodied = layout.stocks, layout.bodied
        for index, plane in enumerate(layout.kind_planes):
            scheme.kind_planes[index], scheme.kind_marks[index] = plane, layout.kind_marks[index]
        for index, depth in enumerate(layout.depths):
            scheme.depths[index] = depth
        scheme.own_mark, scheme.outside_mark = layout.own_mark, layout.outside_mark
        for index in range(len(layout.kind_planes), 256):  # a state may be of a former game
            scheme.kind_planes[index] = NONE
        scheme.gauge_count, scheme.amount_count = len(layout.gauges), len(layout.amounts)
        for index, (plane, source, full) in enumerate(layout.gauges):
            scheme.gauges[index] = Gauge(plane, SOURCES.get(source, source), full)
        for index, source in enumerate(layout.amounts.values()):
            scheme.amounts[index] = SOURCES.get(source, source)


cdef inline int direction_of(double x, double y) noexcept nogil:
    """0 to 3 for up, left, down and right, or NONE."""
    cdef bint upright = fabs(y) > fabs(x)
    cdef double along = y if upright else x
    return NONE if along == 0 else 2 * (along > 0) + (not upright)


cdef inline int nearest_direction(const World* world, const Sprite* sprite) noexcept nogil:
    cdef double x, y
    if not is_oriented(world, sprite):
        return NONE
    gaze(world, sprite, &x, &y)
    return direction_of(x, y)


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
    if avatar == NONE or source == NOTHING or source >= world.tables.resource_count:
        return 0
    if source == AVATAR_X:
        return record(world, avatar).x / <double>world.tables.block
    if source == AVATAR_Y:
        return record(world, avatar).y / <double>world.tables.block
    if source == HEALTH:
        return record(world, avatar).health
    return holdings(record(world, avatar))[source]


cdef inline float bounded(double amount) noexcept nogil:
    if fabs(amount) > 1 << 30:
        return -(1 << 30) if amount < 0 else 1 << 30
    return amount + 0.0  # the sum turns -0.0 into 0.0


cdef inline int rounded(const Tables* tables, int pixels, int most) noexcept nogil:
    """The nearest row or column of the level."""
    return in_cells(tables, max(0, min(pixels, most)) + tables.block // 2)


cdef struct Window:  # the cells that are shown, which may reach beyond the level
    int left, top, columns, rows


cdef struct Trail:  # what was last drawn in an array that is used again, so that it can be undone
    Buffer notes
    int count
    bint holds  # the array is as the notes say


cdef class Writer:
    """Writer(board, form)\n--\n
    Writes one player's observations of one level.
    """

    cdef readonly Board board
    cdef Form form
    cdef const Scheme* scheme
    cdef const void* first_read  # what a batch should fetch ahead, if anything

    def __cinit__(self, Board board not None, Form form not None):
        cdef const Tables* tables = &board.tables
        self.board, self.form, self.scheme = board, form, &form.scheme
        if self.scheme.radius == NONE:
            if self.scheme.rows < tables.height or self.scheme.columns < tables.width:
                raise ValueError("the level does not fit the planes")

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        """Write one of a batch, with an array for each part. `trail` is NULL if they are new."""
        return self.write(&state.world, <int8_t*>parts[0] + n * self.scheme.size)

    cdef inline void write_amounts(self, const World* world, float* amounts) noexcept nogil:
        cdef const Scheme* scheme = self.scheme
        cdef int index
        for index in range(scheme.amount_count):
            amounts[index] = bounded(amount_of(world, scheme.player, scheme.amounts[index]))

    cdef inline void find_corner(self, const World* world, int* column, int* row) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef int x = 0, y = 0, avatar = world.head.players[self.scheme.player].avatar
        if avatar != NONE:
            x, y = record(world, avatar).x, record(world, avatar).y
        column[0] = rounded(tables, x, tables.max_x) - self.scheme.radius
        row[0] = rounded(tables, y, tables.max_y) - self.scheme.radius

    cdef inline Window window_on(self, const World* world) noexcept nogil:
        cdef Window window = Window(0, 0, self.scheme.columns, self.scheme.rows)
        if self.scheme.radius != NONE:
            self.find_corner(world, &window.left, &window.top)
        return window

    cdef World* world_of(self, GridState state) except NULL:
        if state is None or state.board is not self.board:
            raise ValueError("these planes were laid out for another level")
        return state.idle()

    cpdef observe(self, GridState state):
        """A new array, or a dict of them."""
        cdef char* parts[2]
        observation = new_arrays(self.form.blanks, parts)
        self.world_of(state)
        self.write_nth(state, parts, 0, NULL)
        return observation

    def corner(self, GridState state not None):
        """The (row, column) at the top left of the square around the avatar."""
        cdef int row, column
        self.find_corner(self.world_of(state), &column, &row)
        return row, column
