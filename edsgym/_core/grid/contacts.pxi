"""Collisions that need more than the overlap of two squares. All their sprites are records."""

from libc.stdint cimport uint64_t

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    DOOMED, FROM_AVATAR, GROUNDED, MAX_TOUCHES, MAX_WORK, Apply, ApplyToAll, Effect, Kind, Rule,
    Sprite, World,
)
from edsgym._core.grid.shapes cimport Box, box_of, boxes_overlap, comes_down_on
from edsgym._core.grid.sprites cimport (
    Chart, among, chart_of, following, kind_of, owner, plus, record, rules_near, settle,
)
from edsgym._core.model cimport Touch


cdef enum:
    GROUND_SENSE = 3  # pixels


cdef inline bint afford(World* world, size_t work) noexcept nogil:
    world.work += work
    return world.work <= MAX_WORK


cdef inline bint afford_effect(World* world, const Effect* effect) noexcept nogil:
    cdef int last = world.tables.kind_count
    return not effect.sweeps or afford(
        world, world.herds[last].start + world.tables.tile_starts[last] + world.newborn_count
    )


cdef inline void apply(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    if afford_effect(world, effect):
        settle(world, effect, (<Apply>effect.apply)(world, effect, it, other))


cdef inline bint is_players(const World* world, const Sprite* sprite) noexcept nogil:
    return sprite.flags & FROM_AVATAR or kind_of(world, sprite).avatar


cdef inline void note_for_owner(World* world, const Sprite* own, int met) noexcept nogil:
    cdef Touch* touches = world.head.touches[owner(own)]
    cdef Touch touch = Touch(own.x, own.y, met, not kind_of(world, own).avatar)
    cdef int index, count = world.head.touch_counts[owner(own)]
    for index in range(count):
        if touches[index].kind == touch.kind and touches[index].fired == touch.fired:
            return
    if count < MAX_TOUCHES:
        touches[count] = touch
        world.head.touch_counts[owner(own)] += 1


cdef inline void note_touch(World* world, const Sprite* one, const Sprite* other) noexcept nogil:
    cdef bint noted = is_players(world, one)
    if noted:
        note_for_owner(world, one, other.kind)
    if is_players(world, other) and (not noted or owner(one) != owner(other)):
        note_for_owner(world, other, one.kind)


cdef inline bint touches(const World* world, Sprite* it, const Sprite* other) noexcept nogil:
    """A sprite that senses the ground also learns here whether it is landing on the other."""
    cdef Box own = box_of(world, it), theirs = box_of(world, other)
    cdef bint overlapping = boxes_overlap(own, theirs)
    if kind_of(world, it).senses_ground and kind_of(world, other).solid:
        own.y += GROUND_SENSE
        if boxes_overlap(own, theirs) and comes_down_on(world, it, other):
            it.flags |= GROUNDED
    return overlapping


cdef int list_touched(World* world, const Rule* rule, Sprite* it, Sprite** others) noexcept nogil:
    cdef const Kind* theirs
    cdef Sprite* other
    cdef int kind, _, count = 0, stride = world.stride
    cdef unsigned width = kind_of(world, it).width
    cdef unsigned height = kind_of(world, it).height + GROUND_SENSE
    cdef unsigned across, down, right = it.x + width, bottom = it.y + height
    for kind in range(rule.second.low, rule.second.high):
        if not among(rule.second.members, kind):
            continue
        theirs, other = &world.tables.kinds[kind], record(world, world.herds[kind].start)
        across, down = width + theirs.width, height + theirs.height
        for _ in range(world.herds[kind].start, world.herds[kind + 1].start):
            if right - other.x < across and bottom - other.y < down:
                if other != it and touches(world, it, other):
                    others[count] = other
                    count += 1
            other = following(other, stride)
    return count


cdef inline bint is_near_fixed(const World* world, const Sprite* it, uint64_t rule) noexcept nogil:
    """False only if it can touch or sense none of the rule's sprites that never leave a cell."""
    cdef Chart chart = chart_of(world.tables)
    cdef int across, down, block = world.tables.block
    cdef int right = kind_of(world, it).width - block
    cdef int bottom = kind_of(world, it).height + GROUND_SENSE - block
    for down from 0 <= down < bottom + block by block:  # squares that cover it
        for across from 0 <= across < right + block by block:
            if rule & rules_near(
                &chart, plus(it.x, min(across, right)), plus(it.y, min(down, bottom))
            ):
                return True
    return False


cdef bint collide_shapes(World* world, const Rule* rule) noexcept nogil:
    cdef int seconds = world.herds[rule.second.high].start - world.herds[rule.second.low].start
    cdef int index, slot, count, report
    cdef bint met = False
    cdef Sprite* it
    if not reserve(&world.seconds, seconds * sizeof(Sprite*)):
        world.out_of_memory = True
        return False
    cdef Sprite** others = <Sprite**>world.seconds.data
    for index in range(world.herds[rule.first.low].start, world.herds[rule.first.high].start):
        it = record(world, index)
        if not among(rule.first.members, it.kind) or not afford(world, seconds):
            continue
        if rule.second.fixed and not is_near_fixed(world, it, rule.bit):
            continue
        count = list_touched(world, rule, it, others)
        if count == 0:
            continue
        met = True
        world.head.pending |= rule.bit
        if rule.effect.batch:
            report = (<ApplyToAll>rule.effect.apply)(world, &rule.effect, it, others, count)
            settle(world, &rule.effect, report)
        for slot in range(count):
            if not rule.effect.batch:
                if it.flags & DOOMED or not touches(world, it, others[slot]):
                    continue
                apply(world, &rule.effect, it, others[slot])
            note_touch(world, it, others[slot])
    return met
