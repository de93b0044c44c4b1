"""Edge and collision rules, with GVGAI's order of effects but without testing every pair.

A rule takes its first sprites in order. For each it lists the second sprites that overlap it at
that moment, and applies the effect to those that still do when their turn comes. Sprites born
meanwhile wait for the next rule. A rule is skipped until one of its sprites moves or is born
where it could apply, unless it left a contact standing the last time.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport qsort

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    BARRIER, DISABLED, DOOMED, EDGE, GONE, MAX_WORK, NONE, SQUARES, TILE, Rule, Sprite, Tables,
    World,
)
from edsgym._core.grid.neighbours cimport (
    IS_RECORD, KEY_INDEX, MOST_LISTED, Crowd, Places, any_near_tiles, any_overlap, count_near,
    list_places, muster, near_crowd, near_records, near_tiles, overlap, record_key, records_under,
    strip_shift, tile_key, tiles_under,
)
from edsgym._core.grid.sprites cimport (
    Chart, among, chart_of, following, is_doomed, place, record, rules_near, stand_in,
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


cdef enum:
    FEW = 3  # sprites on one side of a rule, for which no index pays
    MOST_PAIRS = 6000  # that are quicker to test one by one than through a hash


cdef inline void run_pending_rules(World* world) noexcept nogil:
    cdef const Rule* rule
    cdef uint64_t ahead = ~0ULL
    cdef int bit, index, share = world.tables.rules_per_bit
    while world.head.pending & world.live & ahead:
        bit = lowest_bit(world.head.pending & world.live & ahead)
        world.head.pending &= ~(1ULL << bit)
        ahead, index = ~1ULL << bit, bit * share
        while True:
            rule = &world.tables.rules[index]
            if run_rule(world, rule):
                admit(world)
            else:
                world.head.pending &= ~rule.covers
            index += 1
            if share == 1 or index == min((bit + 1) * share, world.tables.rule_count):
                break


cdef inline bint run_rule(World* world, const Rule* rule) noexcept nogil:
    """False only if none of its sprites are in contact."""
    if world.shield_count and is_shielded(world, rule):
        world.head.pending |= rule.bit
    elif rule.contact == SQUARES:
        return collide(world, rule)
    elif rule.contact == BARRIER:
        hold_back(world, rule)
    elif rule.contact == EDGE:
        run_at_edge(world, rule)
    else:
        return collide_shapes(world, rule)
    return True


cdef bint is_shielded(const World* world, const Rule* rule) noexcept nogil:
    cdef int index
    for index in range(world.shield_count if rule.shield != NONE else 0):
        if (<int*>world.shields.data)[index] == 256 * rule.shield + rule.first.own:
            return True
    return False


cdef inline void run_at_edge(World* world, const Rule* rule) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef int kind, index, max_x, max_y
    cdef Sprite* sprite
    for kind in range(rule.first.low, rule.first.high):
        max_x = tables.max_x + tables.block - tables.kinds[kind].width
        max_y = tables.max_y + tables.block - tables.kinds[kind].height
        for index in range(world.herds[kind].start, world.herds[kind + 1].start):
            sprite = record(world, index)
            if ((sprite.x | sprite.y) >= 0) & (sprite.x <= max_x) & (sprite.y <= max_y):
                continue
            if among(rule.first.members, kind) and not sprite.flags & (DOOMED | DISABLED):
                world.head.pending |= rule.bit
                apply(world, &rule.effect, sprite, NULL)
        admit(world)


cdef inline void hold_back(World* world, const Rule* rule) noexcept nogil:
    """The commonest rule of all. Its bit in a cell's rules is exact, so no tile is looked for."""
    cdef Chart chart = chart_of(world.tables)
    cdef int _, first = world.herds[rule.first.low].start, stride = world.stride
    cdef uint64_t bit = rule.bit
    cdef Sprite* sprite = record(world, first)
    for _ in range(first, world.herds[rule.first.high].start):
        if rules_near(&chart, sprite.x, sprite.y) & bit:
            if among(rule.first.members, sprite.kind) and not sprite.flags & DOOMED:
                if near_tiles(world.tables, sprite.x, sprite.y, bit):
                    place(world, sprite, sprite.last_x, sprite.last_y)
                    if is_players(world, sprite):
                        note_for_owner(world, sprite, rule.second.first)
        sprite = following(sprite, stride)


cdef inline bint collide(World* world, const Rule* rule) noexcept nogil:
    """Most calls find nothing, so the cheapest tests that could show that come first."""
    cdef int first = world.herds[rule.first.low].start, last = world.herds[rule.first.high].start
    cdef Crowd crowd
    crowd.first = world.herds[rule.second.low].start
    crowd.last = world.herds[rule.second.high].start
    cdef int few = min(last - first, crowd.last - crowd.first)
    if few <= FEW and not rule.tiles_meet and not (
        (few and any_overlap(world, first, last, crowd.first, crowd.last))
        or (rule.second.tiled and any_near_tiles(world, first, last, rule.bit))
        or (rule.first.tiled and any_near_tiles(world, crowd.first, crowd.last, rule.bit))
    ):
        return False
    if rule.first.tiled:
        return collide_with_first_tiles(world, rule, &crowd)
    return collide_records(world, rule, &crowd)


cdef bint collide_records(World* world, const Rule* rule, Crowd* crowd) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef int first = world.herds[rule.first.low].start, last = world.herds[rule.first.high].start
    cdef int index, stride = world.stride, shift = strip_shift(tables)
    cdef bint near, met = False, few = min(last - first, crowd.last - crowd.first) <= FEW
    cdef bint listed = not few and crowd.last - crowd.first <= MOST_LISTED
    listed = listed and (last - first) * (crowd.last - crowd.first) <= MOST_PAIRS
    cdef Sprite* sprite = record(world, first)
    cdef Places places
    crowd.heads = NULL
    if listed:
        list_places(world, crowd.first, crowd.last, &places)
    elif not few:
        muster(world, crowd, last - first)
    for index in range(first, last):
        if listed:
            near = count_near(&places, sprite, tables.block) > (crowd.first <= index < crowd.last)
        elif few:
            near = near_records(world, sprite, crowd.first, crowd.last)
        else:
            near = near_crowd(crowd, sprite.x, sprite.y, shift)
        if near or (rule.second.tiled and near_tiles(tables, sprite.x, sprite.y, rule.bit)):
            if meet(world, rule, sprite, crowd):
                met = True
                if rule.disturbs and listed:
                    list_places(world, crowd.first, crowd.last, &places)
                elif rule.disturbs and not few:
                    muster(world, crowd, last - index)
        sprite = following(sprite, stride)
    return met


cdef bint collide_with_first_tiles(World* world, const Rule* rule, Crowd* crowd) noexcept nogil:
    """Tiles are many and still, so only those under a second sprite are visited."""
    cdef uint32_t key, unvisited = 0
    cdef Sprite spare
    cdef bint met = False
    cdef int index = 0, count = list_firsts(world, rule, crowd)
    if count:
        muster(world, crowd, count)
    while index < count:
        key = (<uint32_t*>world.firsts.data)[index]
        index += 1
        if key >= unvisited:
            unvisited = key + 1
            if meet(world, rule, resolve(world, key, &spare), crowd):
                met = True
                if rule.disturbs:
                    index, count = 0, list_firsts(world, rule, crowd)
                    muster(world, crowd, count)
    return met


cdef inline int list_firsts(World* world, const Rule* rule, const Crowd* crowd) noexcept nogil:
    """Fill world.firsts, in order and perhaps with repeats, with all that may meet something."""
    cdef const Tables* tables = world.tables
    cdef int index, kind, count = 0
    cdef Sprite* sprite
    cdef int room = tables.tile_starts[tables.kind_count] if rule.tiles_meet else 0
    for index in range(crowd.first, crowd.last):
        sprite = record(world, index)
        if near_tiles(tables, sprite.x, sprite.y, rule.bit):
            if not make_room_for_firsts(world, count + tables.most_tiles_under):
                return 0
            count += tiles_under(
                world, sprite.x, sprite.y, &rule.first, <uint32_t*>world.firsts.data + count
            )
    cdef int first = world.herds[rule.first.low].start, last = world.herds[rule.first.high].start
    if not make_room_for_firsts(world, count + last - first + room):
        return 0
    cdef uint32_t* keys = <uint32_t*>world.firsts.data
    cdef bint testing = crowd.last - crowd.first <= FEW and not rule.second.tiled
    for index in range(first, last):
        sprite = record(world, index)
        if not testing or near_records(world, sprite, crowd.first, crowd.last):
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


cdef bint meet(World* world, const Rule* rule, Sprite* sprite, const Crowd* crowd) noexcept nogil:
    """Apply the rule to one first sprite. False if it overlaps nothing."""
    cdef size_t room = crowd.last - crowd.first + world.tables.most_tiles_under
    if not reserve(&world.seconds, room * sizeof(uint32_t)):
        world.out_of_memory = True
        return False
    if world.work > MAX_WORK:
        return False
    cdef uint32_t* keys = <uint32_t*>world.seconds.data
    cdef int index, count = 0, x = sprite.x, y = sprite.y
    if rule.second.tiled:
        count = tiles_under(world, sprite.x, sprite.y, &rule.second, keys)
    if crowd.first != crowd.last:
        count += records_under(world, sprite, crowd, &rule.second, keys + count)
    if count == 0 or not afford(world, count) or not among(rule.first.members, sprite.kind):
        return False

    cdef Sprite spare
    cdef Sprite* other
    sort(keys, count)
    for index in range(count):
        if is_doomed(world, sprite):
            break
        other = resolve(world, keys[index], &spare)
        if overlap(sprite, other, world.tables.block) and not same_tile(sprite, other):
            apply(world, &rule.effect, sprite, other)
            note_touch(world, sprite, other)
    if not is_doomed(world, sprite) and sprite.x == x and sprite.y == y:  # a move has woken it
        world.head.pending |= rule.bit
    return True


cdef inline bint same_tile(const Sprite* one, const Sprite* other) noexcept nogil:
    return one.flags & other.flags & TILE and one.counter == other.counter


cdef inline Sprite* resolve(World* world, uint32_t key, Sprite* spare) noexcept nogil:
    if key & IS_RECORD:
        return record(world, key & KEY_INDEX)
    return stand_in(world, key & KEY_INDEX, spare)


cdef int compare_keys(const void* one, const void* other) noexcept nogil:
    cdef uint32_t a = (<const uint32_t*>one)[0], b = (<const uint32_t*>other)[0]
    return (a > b) - (a < b)


cdef inline void sort(uint32_t* keys, int count) noexcept nogil:
    cdef int index, slot
    cdef uint32_t key
    if count < 2:
        return
    if count > 24:
        qsort(keys, count, sizeof(uint32_t), compare_keys)
        return
    for index in range(1, count):  # nearly always one or two keys, where a call would cost most
        key, slot = keys[index], index
        while slot and keys[slot - 1] > key:
            keys[slot] = keys[slot - 1]
            slot -= 1
        keys[slot] = key
