"""Finding what a sprite overlaps: tiles through the level's cells, records through a hash."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport GONE, Selection, Sprite, Tables, Tile, World
from edsgym._core.grid.sprites cimport (
    Chart, Footprint, among, chart_of, following, footprint, on_screen, record, rules_near,
)


# A key names a tile or a record, and keys sort in the order in which GVGAI visits sprites.
cdef enum:
    IS_RECORD = 1 << 23
    KEY_INDEX = IS_RECORD - 1


cdef inline uint32_t tile_key(int kind, int index) noexcept nogil:
    return <uint32_t>kind << 24 | index


cdef inline uint32_t record_key(int kind, int index) noexcept nogil:
    return <uint32_t>kind << 24 | IS_RECORD | index


cdef inline bint overlap(const Sprite* one, const Sprite* other, int block) noexcept nogil:
    cdef unsigned span = 2 * block - 1
    return (
        (<unsigned>(one.x - other.x + block - 1) < span)
        & (<unsigned>(one.y - other.y + block - 1) < span)
    )


cdef inline bint near_tiles(const Tables* tables, int x, int y, uint64_t rule) noexcept nogil:
    """A quick test that never misses a tile of the rule's, but may be wrong when it finds one."""
    cdef Footprint cells
    cdef Chart chart = chart_of(tables)
    if on_screen(tables, x, y):
        return rules_near(&chart, x, y) & rule != 0
    if not footprint(tables, x, y, &cells):
        return False
    cdef int row = cells.top + cells.bottom, column = cells.left + cells.right
    return tables.cell_rules[row * 2 * tables.width + column] & rule != 0


cdef inline int tiles_under(
    const World* world, int x, int y, const Selection* wanted, uint32_t* keys
) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef const Tile* tile
    cdef Footprint cells
    cdef int row, cell, slot, count = 0
    if not footprint(tables, x, y, &cells):
        return 0
    for row in range(cells.top, cells.bottom + 1):
        cell = row * tables.width
        for slot in range(
            tables.cell_starts[cell + cells.left], tables.cell_starts[cell + cells.right + 1]
        ):
            tile = &tables.tiles[tables.cell_tiles[slot]]
            if among(wanted.members, tile.kind) and world.fates[tile.fate] != GONE:
                keys[count] = tile_key(tile.kind, tables.cell_tiles[slot])
                count += 1
    return count


cdef enum:
    LANES = 8
    MOST_LISTED = 256


cdef struct Places:  # of a few records, modulo 65,536, for the compiler to test eight at a time
    uint16_t x[MOST_LISTED]
    uint16_t y[MOST_LISTED]
    int count  # a multiple of LANES; far places fill the last ones


cdef inline void list_places(
    const World* world, int first, int last, Places* places
) noexcept nogil:
    cdef int index, reach = world.tables.block - 1, stride = world.stride
    cdef Sprite* sprite = record(world, first)
    places.count = (last - first + LANES - 1) & -LANES
    for index in range(LANES):
        places.x[places.count - LANES + index] = places.y[places.count - LANES + index] = 0x8000
    for index in range(last - first):
        places.x[index], places.y[index] = sprite.x + reach, sprite.y + reach
        sprite = following(sprite, stride)


cdef inline int count_near(const Places* places, const Sprite* sprite, int block) noexcept nogil:
    """At least as many as overlap the sprite."""
    cdef uint16_t x = sprite.x, y = sprite.y, span = 2 * block - 1, count = 0
    cdef int index
    for index in range(places.count & -LANES):
        count += max(<uint16_t>(places.x[index] - x), <uint16_t>(places.y[index] - y)) < span
    return count


cdef struct Crowd:
    # The records that one rule looks for. The two masks have a bit for each strip of the screen,
    # modulo 64, from which a sprite could reach one of them. A large crowd is also hashed.
    int first, last
    uint64_t columns, rows
    int* heads  # NULL if it is not hashed; else chains of index - first + 1, ending in 0
    int* links
    uint32_t last_bucket


cdef inline uint64_t strips(int position, int block, int shift) noexcept nogil:
    cdef int first = (position - block + 1) >> shift, last = (position + block - 1) >> shift
    cdef uint64_t run = (2ULL << ((last - first) & 63)) - 1
    return run << (first & 63) | run >> (-first & 63)


cdef inline int strip_shift(const Tables* tables) noexcept nogil:
    return max(0, tables.bucket_shift - 3)


cdef inline uint32_t bucket(const Crowd* crowd, int column, int row) noexcept nogil:
    return <uint32_t>(column + row * 37) & crowd.last_bucket


cdef inline void muster(World* world, Crowd* crowd, int seekers) noexcept nogil:
    """Index the records from crowd.first to crowd.last, as far as it pays for so many seekers."""
    cdef int index, _index, count = crowd.last - crowd.first
    cdef int block = world.tables.block, shift = strip_shift(world.tables)
    cdef Sprite* sprite = record(world, crowd.first)
    crowd.heads = NULL
    if seekers < 3:
        crowd.columns = crowd.rows = ~0ULL if count else 0
        return
    crowd.columns = crowd.rows = 0
    for _index in range(count):
        crowd.columns |= strips(sprite.x, block, shift)
        crowd.rows |= strips(sprite.y, block, shift)
        sprite = following(sprite, world.stride)
    if count < 12 or seekers < 8:
        return

    cdef uint32_t slot, size = 128
    while size < 2 * <uint32_t>count:
        size *= 2
    if not reserve(&world.buckets, (size + count) * sizeof(int)):
        return
    crowd.heads = <int*>memset(world.buckets.data, 0, size * sizeof(int))
    crowd.links, crowd.last_bucket = crowd.heads + size, size - 1
    shift = world.tables.bucket_shift
    for index in range(count):
        sprite = record(world, crowd.first + index)
        slot = bucket(crowd, sprite.x >> shift, sprite.y >> shift)
        crowd.links[index] = crowd.heads[slot]
        crowd.heads[slot] = index + 1


cdef inline bint near_crowd(const Crowd* crowd, int x, int y, int shift) noexcept nogil:
    return (crowd.columns >> ((x >> shift) & 63)) & (crowd.rows >> ((y >> shift) & 63)) & 1


cdef inline bint near_records(
    const World* world, const Sprite* sprite, int first, int last
) noexcept nogil:
    cdef int _index, block = world.tables.block, stride = world.stride
    cdef Sprite* other = record(world, first)
    for _index in range(first, last):
        if overlap(sprite, other, block) and other != sprite:
            return True
        other = following(other, stride)
    return False


cdef inline bint any_overlap(
    const World* world, int first, int last, int other_first, int other_last
) noexcept nogil:
    """Between two runs of records."""
    cdef int index
    if last - first > other_last - other_first:
        first, last, other_first, other_last = other_first, other_last, first, last
    for index in range(first, last):
        if near_records(world, record(world, index), other_first, other_last):
            return True
    return False


cdef inline bint any_near_tiles(
    const World* world, int first, int last, uint64_t rule
) noexcept nogil:
    cdef Chart chart = chart_of(world.tables)
    cdef uint64_t near = 0
    cdef int index
    for index in range(first, last):
        near |= rules_near(&chart, record(world, index).x, record(world, index).y)
    return near & rule != 0


cdef inline int records_under(
    const World* world, const Sprite* sprite, const Crowd* crowd, const Selection* wanted,
    uint32_t* keys,
) noexcept nogil:
    cdef int index, link, row, column, count = 0
    cdef int block = world.tables.block, shift = world.tables.bucket_shift, stride = world.stride
    cdef Sprite* other
    if crowd.heads == NULL:
        other = record(world, crowd.first)
        for index in range(crowd.first, crowd.last):
            if overlap(sprite, other, block):
                if other != sprite and among(wanted.members, other.kind):
                    keys[count] = record_key(other.kind, index)
                    count += 1
            other = following(other, stride)
        return count
    # Buckets are two cells wide or more, so at most four hold a neighbour, and they differ.
    for row in range((sprite.y - block + 1) >> shift, ((sprite.y + block - 1) >> shift) + 1):
        for column in range((sprite.x - block + 1) >> shift, ((sprite.x + block - 1) >> shift) + 1):
            link = crowd.heads[bucket(crowd, column, row)]
            while link:
                index = crowd.first + link - 1
                other = record(world, index)
                if overlap(sprite, other, block):
                    if other != sprite and among(wanted.members, other.kind):
                        keys[count] = record_key(other.kind, index)
                        count += 1
                link = crowd.links[link - 1]
    return count
