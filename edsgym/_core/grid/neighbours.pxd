"""Finding what a sprite overlaps: tiles through the level's cells, and records one by one."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from edsgym._core.grid.layout cimport GONE, Selection, Sprite, Tables, World
from edsgym._core.grid.sprites cimport (
    Chart, Footprint, among, chart_of, following, footprint, is_charted, plus, record, rules_under,
)


# A key names a tile or a record, and keys sort in the order in which GVGAI visits sprites.
cdef enum:
    IS_RECORD = 1 << 23
    KEY_INDEX = IS_RECORD - 1


cdef inline uint32_t tile_key(int kind, int index) noexcept nogil:
    return <uint32_t>kind << 24 | index


cdef inline uint32_t record_key(int kind, int index) noexcept nogil:
    return <uint32_t>kind << 24 | IS_RECORD | index


cdef inline bint reaches(
    unsigned x, unsigned y, int other_x, int other_y, int block
) noexcept nogil:
    """Whether two squares overlap."""
    cdef unsigned reach = block - 1
    return (x + reach - other_x <= 2 * reach) & (y + reach - other_y <= 2 * reach)


cdef inline bint overlap(const Sprite* one, const Sprite* other, int block) noexcept nogil:
    return reaches(one.x, one.y, other.x, other.y, block)


cdef inline Sprite* next_on_tiles(
    const World* world, Sprite* sprite, Sprite* end, uint64_t rule
) noexcept nogil:
    """The first record from `sprite` on that is where the rule has or had a tile; or `end`."""
    cdef const Tables* tables = world.tables
    cdef Chart chart = chart_of(tables)
    cdef Footprint cells
    while sprite != end:
        if is_charted(&chart, sprite.x, sprite.y):
            if rules_under(&chart, sprite.x, sprite.y) & rule:
                break
        elif footprint(tables, sprite.x, sprite.y, &cells) and rule & chart.cell_rules[
            (cells.top + cells.bottom) * chart.row_length + cells.left + cells.right
        ]:
            break
        sprite = following(sprite, world.stride)
    return sprite


cdef inline Sprite* next_overlap(
    const World* world, Sprite* sprite, Sprite* end, const Sprite* other
) noexcept nogil:
    """The first record from `sprite` on that overlaps the other one; or `end`."""
    cdef int x = other.x, y = other.y, block = world.tables.block, stride = world.stride
    while sprite != end:
        if reaches(x, y, sprite.x, sprite.y, block) and sprite != other:
            break
        sprite = following(sprite, stride)
    return sprite


cdef inline int tiles_under(
    const World* world, int x, int y, const Selection* wanted, uint32_t* keys
) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef uint32_t key
    cdef Footprint cells
    cdef int row, cell, slot, count = 0
    if not footprint(tables, x, y, &cells):
        return 0
    for row in range(cells.top, cells.bottom + 1):
        cell = row * tables.width
        for slot in range(
            tables.cell_starts[cell + cells.left], tables.cell_starts[cell + cells.right + 1]
        ):
            key = keys[count] = tables.cell_tiles[slot]  # kept or not, with no branch
            count += among(wanted.members, key >> 24) & (
                world.fates[tables.tiles[key & KEY_INDEX].fate] != GONE
            )
    return count


cdef enum:
    LANES = 8
    MOST_LISTED = 256


cdef struct Places:  # of a few records, modulo 65,536, for the compiler to test eight at a time
    uint16_t x[MOST_LISTED]
    uint16_t y[MOST_LISTED]
    int count  # a multiple of LANES; far places fill the last ones


cdef inline void list_places(
    const World* world, Sprite* sprite, int count, Places* places
) noexcept nogil:
    cdef int index
    places.count = (count + LANES - 1) & -LANES
    for index in range(LANES):
        places.x[places.count - LANES + index] = places.y[places.count - LANES + index] = 0x8000
    for index in range(count):
        places.x[index], places.y[index] = sprite.x, sprite.y
        sprite = following(sprite, world.stride)


cdef inline int count_near(const Places* places, const Sprite* sprite, int block) noexcept nogil:
    """At least as many as overlap the sprite."""
    cdef uint16_t x = plus(sprite.x, block - 1), y = plus(sprite.y, block - 1)
    cdef uint16_t span = 2 * block - 1, count = 0
    cdef int index
    for index in range(places.count & -LANES):
        count += max(<uint16_t>(x - places.x[index]), <uint16_t>(y - places.y[index])) < span
    return count
