from edsgym._core.grid.layout cimport (
    FROM_AVATAR, MAX_TOUCHES, MAX_WORK, Apply, Effect, Rule, Sprite, World,
)
from edsgym._core.grid.sprites cimport kind_of, owner, settle
from edsgym._core.model cimport Touch


cdef void collide_shapes(World* world, const Rule* rule) noexcept nogil


cdef inline bint afford(World* world, size_t work) noexcept nogil:
    world.work += work
    return world.work <= MAX_WORK


cdef inline bint afford_effect(World* world, const Effect* effect) noexcept nogil:
    cdef int last = world.tables.kind_count
    return not effect.sweeps or afford(
        world, world.herds[last].start + world.tables.kinds[last].first_tile + world.newborn_count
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
