"""The small operations on one sprite that behaviours and effects are made of."""

from libc.math cimport cos, sin, sqrt
from libc.stdint cimport int32_t, uint16_t, uint64_t

from edsgym._core.grid.layout cimport (
    DOOMED, DOWN, FALLING, FRESH, KILLED, LEFT, MAX_PLAYERS, OTHERWISE, RIGHT, SCORED,
    SECOND_PLAYERS, TILE, TURNED, UP, Body, Effect, Kind, Selection, Sprite, Tables, Tile, World,
)


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(unsigned long long x) { unsigned long i; _BitScanForward64(&i, x);
                                                  return i; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil


# Places and counts can reach the ends of an int. There they wrap, as in Java; C's need not.

cdef inline int plus(int one, int other) noexcept nogil:
    return <int>(<unsigned>one + <unsigned>other)


cdef inline int minus(int one, int other) noexcept nogil:
    return <int>(<unsigned>one - <unsigned>other)


cdef inline int magnitude(int value) noexcept nogil:
    return minus(0, value) if value < 0 else value


cdef inline Sprite* record(const World* world, int index) noexcept nogil:
    return <Sprite*>(world.records + <Py_ssize_t>index * world.stride)


cdef inline Sprite* first_of(const World* world, int kind) noexcept nogil:
    """Its first record; or if it has none, where those of the kinds before it end."""
    return record(world, world.herds[kind].start)


cdef inline Sprite* following(Sprite* sprite, Py_ssize_t stride) noexcept nogil:
    return <Sprite*>(<char*>sprite + stride)


cdef inline const Kind* kind_of(const World* world, const Sprite* sprite) noexcept nogil:
    return &world.tables.kinds[sprite.kind]


cdef inline bint among(const uint64_t* kinds, int kind) noexcept nogil:
    return (kinds[kind >> 6] >> (kind & 63)) & 1


cdef inline int32_t* holdings(Sprite* sprite) noexcept nogil:
    """A record's count of each resource. Tiles hold nothing, and have no room to."""
    return <int32_t*>(sprite + 1)


cdef inline int held(Sprite* sprite, int resource) noexcept nogil:
    return 0 if sprite.flags & TILE else holdings(sprite)[resource]


cdef inline void set_defaults(
    const World* world, Sprite* sprite, int kind, int x, int y
) noexcept nogil:
    cdef const Kind* template = &world.tables.kinds[kind]
    sprite[0] = Sprite(
        x=x, y=y, last_x=x, last_y=y,
        facing_x=template.orientation[0], facing_y=template.orientation[1],
        health=template.health, counter=0, idle=0, mark=0, kind=kind, flags=FRESH,
    )


cdef inline Sprite* stand_in(const World* world, int index, Sprite* sprite) noexcept nogil:
    """Fill in `sprite` so that an effect can treat a tile like any other."""
    cdef const Tile* tile = &world.tables.tiles[index]
    set_defaults(world, sprite, tile.kind, tile.x, tile.y)
    sprite.counter = index
    sprite.flags = TILE
    return sprite


cdef inline bint is_doomed(const World* world, const Sprite* sprite) noexcept nogil:
    if sprite.flags & TILE:  # one tile can have several stand-ins, so their flags cannot tell
        return world.fates[world.tables.tiles[sprite.counter].fate] == FALLING
    return sprite.flags & DOOMED


cdef inline int in_cells(const Tables* tables, int pixels) noexcept nogil:
    """pixels // block, for 0 <= pixels <= the size of the screen."""
    return <int>((<uint64_t>pixels * tables.per_block) >> 40)


cdef inline bint on_screen(const Tables* tables, int x, int y) noexcept nogil:
    return (<unsigned>x <= <unsigned>tables.max_x) & (<unsigned>y <= <unsigned>tables.max_y)


cdef struct Footprint:  # the cells under a sprite, inclusive
    int left, right, top, bottom


cdef inline bint footprint(const Tables* tables, int x, int y, Footprint* cells) noexcept nogil:
    """False if a sprite at (x, y) covers no cell."""
    cdef int reach = tables.block - 1
    if not on_screen(tables, x, y):
        if x < -reach or y < -reach or x > tables.max_x + reach or y > tables.max_y + reach:
            return False
        x, y = max(0, min(x, tables.max_x)), max(0, min(y, tables.max_y))
    cdef int column = tables.halves[x], row = tables.halves[y]
    cells[0] = Footprint(column >> 1, (column + 1) >> 1, row >> 1, (row + 1) >> 1)
    return True


cdef struct Chart:  # what `rules_near` reads of the tables. A loop's own copy stays in registers
    const uint64_t* cell_rules
    const uint16_t* halves
    unsigned max_x, max_y, row_length


cdef inline Chart chart_of(const Tables* tables) noexcept nogil:
    return Chart(tables.cell_rules, tables.halves, tables.max_x, tables.max_y, 2 * tables.width)


cdef inline bint is_charted(const Chart* chart, unsigned x, unsigned y) noexcept nogil:
    return (x <= chart.max_x) & (y <= chart.max_y)


cdef inline uint64_t rules_under(const Chart* chart, unsigned x, unsigned y) noexcept nogil:
    """Those of the tiles under a sprite that is wholly on the screen."""
    return chart.cell_rules[chart.halves[y] * chart.row_length + chart.halves[x]]


cdef inline uint64_t rules_near(const Chart* chart, unsigned x, unsigned y) noexcept nogil:
    """The same; or all, if it is not wholly on the screen."""
    return rules_under(chart, x, y) if is_charted(chart, x, y) else ~0ULL


cdef inline void wake_near(World* world, const Kind* kind, uint64_t near) noexcept nogil:
    """Have the rules looked at again that could apply where sprites of the kind have moved to."""
    world.head.pending |= kind.wakes_anywhere | (kind.wakes & near)


cdef inline void wake(World* world, const Kind* kind, const Sprite* sprite) noexcept nogil:
    cdef Chart chart = chart_of(world.tables)
    wake_near(world, kind, rules_near(&chart, sprite.x, sprite.y))


cdef inline int x_of(int direction) noexcept nogil:
    return (direction == RIGHT) - (direction == LEFT)


cdef inline int y_of(int direction) noexcept nogil:
    return (direction == DOWN) - (direction == UP)


cdef inline void face(Sprite* sprite, double x, double y) noexcept nogil:
    sprite.facing_x, sprite.facing_y = x, y


cdef inline bint faces_nowhere(const Sprite* sprite) noexcept nogil:
    return sprite.facing_x == 0 and sprite.facing_y == 0


cdef inline void normalise(double* x, double* y) noexcept nogil:
    if x[0] == 0 or y[0] == 0:
        x[0], y[0] = (x[0] > 0) - (x[0] < 0), (y[0] > 0) - (y[0] < 0)
        return
    cdef double length = sqrt(x[0] * x[0] + y[0] * y[0])
    x[0] /= length
    y[0] /= length


cdef inline void stir(World* world, const Sprite* sprite) noexcept nogil:
    """Note that something other than its own turn has moved the sprite, or made it."""
    cdef const Kind* kind = kind_of(world, sprite)
    wake(world, kind, sprite)
    world.herds[sprite.kind].restless = kind.cooldown


cdef inline void place(World* world, Sprite* sprite, int x, int y) noexcept nogil:
    sprite.x, sprite.y = x, y
    stir(world, sprite)


cdef inline void begin_turn(Sprite* sprite) noexcept nogil:
    sprite.last_x, sprite.last_y = sprite.x, sprite.y
    sprite.idle += 1


cdef inline bint is_oriented(const World* world, const Sprite* sprite) noexcept nogil:
    return kind_of(world, sprite).oriented or sprite.flags & TURNED


cdef inline int owner(const Sprite* sprite) noexcept nogil:
    return sprite.flags & SECOND_PLAYERS != 0


cdef inline Body* body(const World* world, const Sprite* sprite) noexcept nogil:
    """Only for a record, in a game whose records have one."""
    return <Body*>(<char*>sprite + world.tables.body_at)


cdef inline double speed_of(const World* world, const Sprite* sprite) noexcept nogil:
    cdef const Kind* kind = kind_of(world, sprite)
    return body(world, sprite).speed if kind.bodied else kind.speed


cdef inline double rotation_of(const World* world, const Sprite* sprite) noexcept nogil:
    return body(world, sprite).rotation if kind_of(world, sprite).bodied else 0


cdef inline void gaze(
    const World* world, const Sprite* sprite, double* x, double* y
) noexcept nogil:
    """The way that it is seen to point, which for a craft is not the way that it travels."""
    if kind_of(world, sprite).rotates:
        x[0], y[0] = cos(rotation_of(world, sprite)), sin(rotation_of(world, sprite))
    else:
        x[0], y[0] = sprite.facing_x, sprite.facing_y


cdef inline void last_direction(const Sprite* sprite, double* x, double* y) noexcept nogil:
    x[0], y[0] = <double>sprite.x - sprite.last_x, <double>sprite.y - sprite.last_y
    normalise(x, y)


cdef inline bint left_its_place(const World* world, const Sprite* sprite) noexcept nogil:
    cdef const Kind* kind = kind_of(world, sprite)
    cdef int across = magnitude(minus(sprite.x, sprite.last_x))
    cdef int down = magnitude(minus(sprite.y, sprite.last_y))
    return across >= kind.width or down >= kind.height


cdef inline int truncate(double value) noexcept nogil:
    """As Java's cast: towards zero, within the range of an int, and NaN is 0."""
    if value != value:
        return 0
    return <int>max(-2147483648.0, min(value, 2147483647.0))


cdef inline int census(const World* world, const Selection* wanted) noexcept nogil:
    """How many there are, the doomed and the disabled among them."""
    cdef int kind, count = 0
    for kind in range(wanted.first, wanted.last):
        count += world.herds[kind].count * among(wanted.members, kind)
    return count


cdef inline void settle(World* world, const Effect* effect, int report) noexcept nogil:
    """Pay out what an effect has reported."""
    cdef int32_t* counters = world.head.counters
    cdef int index
    if not effect.pays:
        return
    for index in range(MAX_PLAYERS):
        if report == KILLED:
            world.head.players[index].score += effect.score_if_killed[index]
        elif report != OTHERWISE:
            world.head.players[index].score += report * effect.score[index]
    for index in range(world.tables.counter_count):
        if not effect.branches or report == SCORED:
            counters[index] = plus(counters[index], effect.counter[index])
        if not effect.branches or report == OTHERWISE:
            counters[index] = plus(counters[index], effect.counter_else[index])
