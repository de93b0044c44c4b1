"""Collisions that need more than the overlap of two squares. All their sprites are records."""

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport DOOMED, GROUNDED, ApplyToAll
from edsgym._core.grid.shapes cimport Box, box_of, boxes_overlap, comes_down_on
from edsgym._core.grid.sprites cimport among, record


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
    cdef int index, slot, count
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
            settle(world, &rule.effect, (<ApplyToAll>rule.effect.apply)(world, it, others, count))
        for slot in range(count):
            if not rule.effect.batch:
                if it.flags & DOOMED or not touches(world, it, others[slot]):
                    continue
                apply(world, &rule.effect, it, others[slot])
            note_touch(world, it, others[slot])
