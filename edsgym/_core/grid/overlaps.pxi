"""The runners that find which first sprites of a rule may overlap a second one."""

from libc.stdint cimport uint32_t

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport CROWDS, DOOMED, GONE, MAX_STACK, Rule, Sprite, Tables, World
from edsgym._core.grid.neighbours cimport (
    MOST_LISTED, Places, count_near, list_places, next_on_tiles, next_overlap, reaches, record_key,
    tile_key, tiles_under,
)
from edsgym._core.grid.sprites cimport among, first_of, following, record


cdef enum:
    MOST_PAIRS = 40  # that are quicker to test one by one than eight at a time


cdef struct SpritePair:
    Sprite* first
    Sprite* second


cdef bint collide_pairs(World* world, const Rule* rule) noexcept nogil:
    """For records alone. Where they are few, all the pairs in contact are found first."""
    cdef int firsts = world.herds[rule.first.high].start - world.herds[rule.first.low].start
    cdef int seconds = world.herds[rule.second.high].start - world.herds[rule.second.low].start
    if <size_t>firsts * seconds > MOST_PAIRS or rule.disturbs:
        return RUNNERS[CROWDS](world, rule)
    cdef Sprite* sprite = first_of(world, rule.first.low)
    cdef Sprite* others = first_of(world, rule.second.low)
    cdef Sprite* other
    cdef SpritePair[MOST_PAIRS] pairs
    cdef SpritePair* end = pairs
    cdef int _first, _second, x, y, block = world.tables.block, stride = world.stride
    for _first in range(firsts):
        other, x, y = others, sprite.x, sprite.y
        for _second in range(seconds):
            end[0] = SpritePair(sprite, other)  # kept or not, with no branch
            end += reaches(x, y, other.x, other.y, block)
            other = following(other, stride)
        sprite = following(sprite, stride)
    cdef bint met = False
    cdef SpritePair* pair = pairs
    while pair != end:
        met |= meet_record(world, rule, pair.first, pair.second)
        pair += 1
    return met


cdef bint collide_on_tiles(World* world, const Rule* rule) noexcept nogil:
    """For first sprites that are all records, and second ones that are all tiles."""
    cdef Sprite* sprite = first_of(world, rule.first.low)
    cdef Sprite* end = first_of(world, rule.first.high)
    cdef bint met = False
    cdef uint32_t[4 * MAX_STACK] keys
    cdef int count
    while True:
        sprite = next_on_tiles(world, sprite, end, rule.bit)
        if sprite == end:
            return met
        count = tiles_under(world, sprite.x, sprite.y, &rule.second, keys)
        if count and afford(world, count) and among(rule.first.members, sprite.kind):
            met = True
            apply_in_order(world, rule, sprite, keys, count, NULL)
        sprite = following(sprite, world.stride)


cdef bint collide_crowds(World* world, const Rule* rule) noexcept nogil:
    """For first sprites that are all records."""
    cdef Sprite* sprite = first_of(world, rule.first.low)
    cdef Sprite* end = first_of(world, rule.first.high)
    cdef Sprite* suspect = NULL  # the next that may overlap a record
    cdef int x, y
    cdef bint met = False, tiled = world.standing.second & rule.bit != 0
    cdef Places places
    cdef Crowd crowd
    find_crowd(world, &rule.second, &crowd)
    cdef bint unlisted = crowd.count < FEWEST_HASHED and not (tiled or rule.effect.sweeps)
    places.count = 0
    while True:
        if suspect == NULL or suspect < sprite:
            suspect = next_suspect(world, sprite, end, &crowd, &places)
        sprite = next_on_tiles(world, sprite, suspect, rule.bit) if tiled else suspect
        if sprite == end:
            return met
        x, y = sprite.x, sprite.y
        if (meet_records if unlisted else meet)(world, rule, sprite, &crowd):
            met = True
            if rule.final and not sprite.flags & DOOMED:
                world.head.pending |= rule.bit
                return True
            if rule.disturbs and note_moves(world, rule, sprite, x, y, &crowd, &places):
                suspect = NULL
        sprite = following(sprite, world.stride)


cdef inline Sprite* next_suspect(
    const World* world, Sprite* sprite, Sprite* end, const Crowd* crowd, Places* places
) noexcept nogil:
    """The first record from `sprite` on that may overlap one of the crowd; or `end`."""
    cdef int block = world.tables.block
    if crowd.count <= 1:
        return next_overlap(world, sprite, end, crowd.start) if crowd.count else end
    if crowd.count > MOST_LISTED or sprite == end or following(sprite, world.stride) == end:
        return sprite
    if not places.count:
        list_places(world, crowd.start, crowd.count, places)
    while sprite != end:
        if count_near(places, sprite, block) > (sprite >= crowd.start) & (sprite < crowd.end):
            break
        sprite = following(sprite, world.stride)
    return sprite


cdef bint note_moves(
    World* world, const Rule* rule, const Sprite* sprite, int x, int y, Crowd* crowd, Places* places
) noexcept nogil:
    """After an effect on a sprite that was at (x, y). False if the crowd is as it was."""
    if rule.effect.sweeps:
        crowd.heads, crowd.scans, places.count = NULL, 0, 0
        return True
    if not crowd.start <= sprite < crowd.end or (sprite.x == x and sprite.y == y):
        return False
    cdef int index = <unsigned>(<char*>sprite - <char*>crowd.start) // world.stride
    if places.count:
        places.x[index], places.y[index] = sprite.x, sprite.y
    if crowd.heads != NULL:
        pile_up(world, crowd, &rule.second, 2 * index + 2)
    return True


cdef bint collide_tiles_first(World* world, const Rule* rule) noexcept nogil:
    """Tiles are many and still, so only those under a second sprite are visited."""
    cdef uint32_t key, unvisited = 0
    cdef Sprite spare
    cdef bint met = False
    cdef Crowd crowd
    find_crowd(world, &rule.second, &crowd)
    cdef int index = 0, count = list_firsts(world, rule, &crowd)
    while index < count:
        key = (<uint32_t*>world.firsts.data)[index]
        index += 1
        if key >= unvisited:
            unvisited = key + 1
            if meet(world, rule, resolve(world, key, &spare), &crowd):
                met = True
                if rule.disturbs:
                    find_crowd(world, &rule.second, &crowd)
                    index, count = 0, list_firsts(world, rule, &crowd)
    return met


cdef inline int list_firsts(World* world, const Rule* rule, const Crowd* crowd) noexcept nogil:
    """Fill world.firsts, in order and perhaps with repeats, with all that may meet something."""
    cdef const Tables* tables = world.tables
    cdef int index, kind, count = 0
    cdef Sprite* sprite = crowd.start
    cdef int room = tables.tile_starts[tables.kind_count] if rule.tiles_meet else 0
    while True:
        sprite = next_on_tiles(world, sprite, crowd.end, rule.bit)
        if sprite == crowd.end:
            break
        if not make_room_for_firsts(world, count + tables.most_tiles_under):
            return 0
        count += tiles_under(
            world, sprite.x, sprite.y, &rule.first, <uint32_t*>world.firsts.data + count
        )
        sprite = following(sprite, world.stride)
    cdef int first = world.herds[rule.first.low].start, last = world.herds[rule.first.high].start
    if not make_room_for_firsts(world, count + last - first + room):
        return 0
    cdef uint32_t* keys = <uint32_t*>world.firsts.data
    cdef bint testing = crowd.count <= 4 and not rule.second.tiled
    for index in range(first, last):
        sprite = record(world, index)
        if not testing or next_overlap(world, crowd.start, crowd.end, sprite) != crowd.end:
            keys[count] = record_key(sprite.kind, index)
            count += 1
    for index in range(room):
        kind = tables.tiles[index].kind
        if among(rule.first.members, kind) and world.fates[tables.tiles[index].fate] != GONE:
            keys[count] = tile_key(kind, index)
            count += 1
    sort(keys, count)
    return count


cdef inline bint make_room_for_firsts(World* world, size_t count) noexcept nogil:
    if not reserve(&world.firsts, count * sizeof(uint32_t)):
        world.out_of_memory = True
    return not world.out_of_memory
