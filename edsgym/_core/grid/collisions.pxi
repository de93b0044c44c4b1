"""Edge and collision rules, with GVGAI's order of effects but without testing every pair.

A rule takes its first sprites in order. For each it lists the second sprites that overlap it at
that moment, and applies the effect to those that still do when their turn comes. Sprites born
meanwhile wait for the next rule. A rule is skipped until one of its sprites moves or is born
where it could apply, unless it left a contact standing the last time.
"""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport (
    BARRIER, CONTACT_COUNT, CROWDS, DISABLED, DOOMED, EDGE, MIXED, NONE, ON_TILES, PAIRS, RECORDS,
    SHAPES, TILES_FIRST, Rule, Runner, Sprite, Tables, World,
)
from edsgym._core.grid.neighbours cimport next_on_tiles, next_overlap
from edsgym._core.grid.sprites cimport among, first_of, following, lowest_bit, place, record

include "crowds.pxi"
include "meetings.pxi"
include "overlaps.pxi"


# One runner hands over to another through this table, which keeps the quick ones small.
cdef Runner[CONTACT_COUNT] RUNNERS
RUNNERS[RECORDS], RUNNERS[PAIRS], RUNNERS[CROWDS] = sift, collide_pairs, collide_crowds
RUNNERS[ON_TILES], RUNNERS[TILES_FIRST] = collide_on_tiles, collide_tiles_first
RUNNERS[MIXED], RUNNERS[SHAPES] = choose_by_tiles, collide_shapes
RUNNERS[EDGE], RUNNERS[BARRIER] = run_at_edge, hold_back


cdef void choose_runner(const Tables* tables, Rule* rule) noexcept:
    cdef bint plain = tables.rules_per_bit == 1 and rule.shield == NONE
    rule.run = <size_t>RUNNERS[rule.contact] if plain else <size_t>run_with_care


cdef inline void run_pending_rules(World* world) noexcept nogil:
    cdef const Rule* rule
    cdef uint64_t bit, due = world.head.pending & world.live
    while due:
        bit, rule = due & -due, &world.tables.rules[lowest_bit(due)]
        world.head.pending ^= bit
        if (<Runner>rule.run)(world, rule):
            admit(world)
        else:
            world.head.pending &= ~rule.covers
        due = world.head.pending & world.live & (-bit << 1)


cdef bint run_with_care(World* world, const Rule* nth) noexcept nogil:
    """Run the rules that share the n-th bit, but for those that a shield keeps off."""
    cdef const Tables* tables = world.tables
    cdef int index, first = (nth - tables.rules) * tables.rules_per_bit
    cdef const Rule* rule
    cdef bint met = False
    for index in range(first, min(first + tables.rules_per_bit, tables.rule_count)):
        rule = &tables.rules[index]
        if is_shielded(world, rule):
            world.head.pending |= rule.bit
            met = True
        else:
            met |= RUNNERS[rule.contact](world, rule)
            admit(world)
    return met


cdef bint is_shielded(const World* world, const Rule* rule) noexcept nogil:
    cdef int index
    for index in range(world.shield_count if rule.shield != NONE else 0):
        if (<int*>world.shields.data)[index] == 256 * rule.shield + rule.first.own:
            return True
    return False


cdef bint run_at_edge(World* world, const Rule* rule) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef int kind, x, y, max_x, max_y, stride = world.stride
    cdef Sprite* sprite
    cdef Sprite* end
    for kind in range(rule.first.low, rule.first.high):
        sprite, end = first_of(world, kind), first_of(world, kind + 1)
        if sprite == end or not among(rule.first.members, kind):
            continue
        max_x = tables.max_x + tables.block - tables.kinds[kind].width
        max_y = tables.max_y + tables.block - tables.kinds[kind].height
        while sprite != end:
            x, y = sprite.x, sprite.y
            if ((x | y) < 0) | (x > max_x) | (y > max_y) and not sprite.flags & (DOOMED | DISABLED):
                apply(world, &rule.effect, sprite, NULL)
                stay_awake(world, rule, sprite, x, y)
            sprite = following(sprite, stride)
        admit(world)
    return True


cdef bint hold_back(World* world, const Rule* rule) noexcept nogil:
    """The commonest rule of all. Its bit in a cell's rules is exact, so no tile is looked for."""
    cdef Sprite* sprite = first_of(world, rule.first.low)
    cdef Sprite* end = first_of(world, rule.first.high)
    while True:
        sprite = next_on_tiles(world, sprite, end, rule.bit)
        if sprite == end:
            return True
        if among(rule.first.members, sprite.kind) and not sprite.flags & DOOMED:
            place(world, sprite, sprite.last_x, sprite.last_y)
            if is_players(world, sprite):
                note_for_owner(world, sprite, rule.second.first)
        sprite = following(sprite, world.stride)


cdef bint sift(World* world, const Rule* rule) noexcept nogil:
    """Most rules between records have one or two on a side, and find no contact."""
    cdef int first = world.herds[rule.first.low].start, other = world.herds[rule.second.low].start
    cdef int count = world.herds[rule.first.high].start - first
    cdef int others = world.herds[rule.second.high].start - other
    cdef int few = min(count, others)
    cdef Sprite* one = record(world, first if count < others else other)
    cdef Sprite* many = record(world, other if count < others else first)
    cdef Sprite* end = following(many, max(count, others) * world.stride)
    if few == 0 or few <= 2 and next_overlap(world, many, end, one) == end and (
        few == 1 or next_overlap(world, many, end, following(one, world.stride)) == end
    ):
        return False
    return RUNNERS[PAIRS](world, rule)


cdef bint choose_by_tiles(World* world, const Rule* rule) noexcept nogil:
    cdef int contact = CROWDS
    if world.standing.first & rule.bit:
        contact = TILES_FIRST
    elif not world.standing.second & rule.bit:
        contact = PAIRS
    elif world.herds[rule.second.low].start == world.herds[rule.second.high].start:
        contact = ON_TILES
    return RUNNERS[contact](world, rule)
