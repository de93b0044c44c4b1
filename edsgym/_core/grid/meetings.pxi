"""Applying a rule to one first sprite, and the second sprites that it overlaps."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport qsort

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport DOOMED, MAX_WORK, TILE, Rule, Sprite, World
from edsgym._core.grid.neighbours cimport IS_RECORD, KEY_INDEX, overlap, reaches, tiles_under
from edsgym._core.grid.sprites cimport among, following, is_doomed, record, stand_in


cdef inline void stay_awake(
    World* world, const Rule* rule, const Sprite* sprite, int x, int y
) noexcept nogil:
    """If a contact at (x, y) may be left standing. Any move has woken the rule by itself."""
    if sprite.x == x and sprite.y == y and not is_doomed(world, sprite):
        world.head.pending |= rule.bit


cdef inline void run_effect(
    World* world, const Rule* rule, Sprite* it, Sprite* other
) noexcept nogil:
    apply(world, &rule.effect, it, other)
    if rule.noted:
        note_touch(world, it, other)


cdef inline bint meet_record(
    World* world, const Rule* rule, Sprite* sprite, Sprite* other
) noexcept nogil:
    """For two records that overlapped as the first's turn came. False if the rule ignores them."""
    cdef int x = sprite.x, y = sprite.y
    if other == sprite or not among(rule.second.members, other.kind):
        return False
    if not afford(world, 1) or not among(rule.first.members, sprite.kind):
        return False
    if not sprite.flags & DOOMED and overlap(sprite, other, world.tables.block):
        run_effect(world, rule, sprite, other)
        stay_awake(world, rule, sprite, x, y)
    return True


cdef bint meet_records(World* world, const Rule* rule, Sprite* sprite, Crowd* crowd) noexcept nogil:
    """As `meet`, with no list; which is right if the effect moves none but the first sprite."""
    cdef int x = sprite.x, y = sprite.y, block = world.tables.block
    cdef Sprite* other = crowd.start
    cdef bint met = False
    while other != crowd.end:
        if reaches(x, y, other.x, other.y, block):
            met |= meet_record(world, rule, sprite, other)
        other = following(other, world.stride)
    return met


cdef bint meet(World* world, const Rule* rule, Sprite* sprite, Crowd* crowd) noexcept nogil:
    """False if it overlaps nothing."""
    cdef size_t room = crowd.count + world.tables.most_tiles_under
    if not reserve(&world.seconds, room * sizeof(uint32_t)):
        world.out_of_memory = True
        return False
    if world.work > MAX_WORK:
        return False
    cdef uint32_t* keys = <uint32_t*>world.seconds.data
    cdef int count = 0
    if rule.second.tiled:
        count = tiles_under(world, sprite.x, sprite.y, &rule.second, keys)
    # The first contact often kills it, or leaves nothing to do, so a pile's top may be enough.
    cdef bint tops = crowd.heads != NULL and (rule.idempotent or not rule.disturbs)
    if crowd.heads != NULL:
        count += search_piles(world, sprite, sprite.x, sprite.y, crowd, not tops, keys + count)
    elif crowd.count:
        count += scan_crowd(world, sprite, crowd, &rule.second, keys + count)
        count_scan(world, crowd, &rule.second)
    if count == 0 or not afford(world, count) or not among(rule.first.members, sprite.kind):
        return False
    cdef Crowd* piles = crowd if tops and not rule.idempotent else NULL
    apply_in_order(world, rule, sprite, keys, count, piles)
    return True


cdef inline void apply_in_order(
    World* world, const Rule* rule, Sprite* sprite, uint32_t* keys, int count, Crowd* piles
) noexcept nogil:
    """With `piles`, the keys are their tops, and the rest follow if it outlives the first."""
    cdef Sprite spare
    cdef Sprite* other
    cdef int index = 0, x = sprite.x, y = sprite.y
    cdef bint spent = False
    sort(keys, count)
    while index < count and not is_doomed(world, sprite):
        other = resolve(world, keys[index], &spare)
        if index == 0 or overlap(sprite, other, world.tables.block):
            if spent:
                note_touch(world, sprite, other)
            elif not same_tile(sprite, other):
                run_effect(world, rule, sprite, other)
                spent = rule.idempotent
        if piles != NULL and index == 0 and not is_doomed(world, sprite):
            count = list_whole_piles(world, rule, sprite, x, y, piles)
        index += 1
    stay_awake(world, rule, sprite, x, y)


cdef int list_whole_piles(
    World* world, const Rule* rule, const Sprite* sprite, int x, int y, Crowd* crowd
) noexcept nogil:
    cdef uint32_t* keys = <uint32_t*>world.seconds.data
    cdef int count = tiles_under(world, x, y, &rule.second, keys) if rule.second.tiled else 0
    count += search_piles(world, sprite, x, y, crowd, True, keys + count)
    sort(keys, count)
    afford(world, count - 1)
    return count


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
