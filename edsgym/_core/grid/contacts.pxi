"""Collisions that need more than the overlap of two squares. All their sprites are records."""

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    DOOMED, FROM_AVATAR, GROUNDED, MAX_TOUCHES, MAX_WORK, Apply, ApplyToAll, Effect, Rule, Sprite,
    World,
)
from edsgym._core.grid.shapes cimport Box, box_of, boxes_overlap, comes_down_on
from edsgym._core.grid.sprites cimport among, kind_of, owner, record, settle
from edsgym._core.model cimport Touch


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


cdef inline void note_for_owner(World* world, const Sprite* own, const Sprite* met) noexcept nogil:
    cdef Touch* touches = world.head.touches[owner(own)]
    cdef Touch touch = Touch(own.x, own.y, met.kind, not kind_of(world, own).avatar)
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
        note_for_owner(world, one, other)
    if is_players(world, other) and (not noted or owner(one) != owner(other)):
        note_for_owner(world, other, one)


cdef inline bint touches(const World* world, Sprite* it, const Sprite* other) noexcept nogil:
    """A sprite that senses the ground also learns here whether it is landing on the other."""
    cdef Box own = box_of(world, it), theirs = box_of(world, other)
    cdef bint overlapping = boxes_overlap(own, theirs)
    if kind_of(world, it).senses_ground and kind_of(world, other).solid:
        own.y += 3
        if boxes_overlap(own, theirs) and comes_down_on(world, it, other):
            it.flags |= GROUNDED
    return overlapping


cdef void collide_shapes(World* world, const Rule* rule) noexcept nogil:
    cdef int first = world.herds[rule.second.low].start, last = world.herds[rule.second.high].start
    cdef int index, slot, count, report
    cdef Sprite* it
    cdef Sprite* other
    if not reserve(&world.seconds, (last - first) * sizeof(Sprite*)):
        world.out_of_memory = True
        return
    cdef Sprite** others = <Sprite**>world.seconds.data
    for index in range(world.herds[rule.first.low].start, world.herds[rule.first.high].start):
        it, count = record(world, index), 0
        if not among(rule.first.members, it.kind):
            continue
        if not afford(world, last - first):
            return
        for slot in range(first, last):
            other = record(world, slot)
            if other != it and among(rule.second.members, other.kind) and touches(world, it, other):
                others[count] = other
                count += 1
        if count == 0:
            continue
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
