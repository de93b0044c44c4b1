"""Effects that make or replace sprites, now or later."""

from libc.string cimport memcpy

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    DISABLED, GONE, HEIR, NONE, OTHERWISE, SCORED, SECOND_PLAYERS, TILE, TURNED, UNSCORED, Body,
    Effect, Kind, Sprite, World,
)
from edsgym._core.grid.sprites cimport (
    among, body, census, face, faces_nowhere, held, holdings, is_oriented, kind_of, left_its_place,
    minus, plus, record, stand_in,
)
from edsgym._core.rng cimport java_below, java_double


cdef inline bint lucky(World* world, const Effect* effect) noexcept nogil:
    return java_double(&world.head.rng) < effect.prob


cdef int spawn_here(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    if lucky(world, effect):
        spawn(world, effect.spawns, it.x, it.y, False)
    return SCORED


cdef int spawn_by_other(
    World* world, const Effect* effect, Sprite* _it, Sprite* other
) noexcept nogil:
    cdef int x = effect.offset_x * world.tables.block, y = effect.offset_y * world.tables.block
    if not lucky(world, effect):
        return SCORED
    if not effect.step_back:
        spawn(world, effect.spawns, plus(other.x, x), plus(other.y, y), False)
    elif left_its_place(world, other):
        spawn(world, effect.spawns, plus(other.last_x, x), plus(other.last_y, y), False)
    return SCORED


cdef int spawn_if_has_more(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    if not lucky(world, effect) or held(it, effect.resource) < effect.limit:
        return UNSCORED
    spawn(world, effect.spawns, it.x, it.y, False)
    holdings(it)[effect.resource] = max(0, minus(held(it, effect.resource), effect.spend))
    return SCORED


cdef int spawn_if_has_less(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    if not lucky(world, effect) or held(it, effect.resource) > effect.limit:
        return UNSCORED
    spawn(world, effect.spawns, it.x, it.y, False)
    return SCORED


cdef int clone(World* world, const Effect* _effect, Sprite* it, Sprite* _other) noexcept nogil:
    spawn(world, it.kind, it.x, it.y, False)
    return SCORED


cdef int update_spawn_type(
    World* world, const Effect* effect, Sprite* _it, Sprite* other
) noexcept nogil:
    cdef const Kind* kind
    cdef Body* maker
    cdef int index, slot
    for index in range(world.herds[effect.target.low].start, world.herds[effect.target.high].start):
        kind, maker = kind_of(world, record(world, index)), body(world, record(world, index))
        if not among(effect.target.members, record(world, index).kind):
            continue
        for slot in range(kind.spawns_count):
            if not kind.random_target or maker.spawns[slot] == other.kind:
                maker.spawns[slot] = effect.spawns
                break
    return SCORED


cdef Sprite* succeed(World* world, Sprite* old, int kind, bint forced) noexcept nogil:
    """Put a new sprite in the place of an old one, with its holdings and its player."""
    cdef Sprite* new = spawn(world, kind, old.x, old.y, forced)
    if new == NULL:
        return NULL
    new.last_x, new.last_y = old.last_x, old.last_y
    if world.tables.resource_count and not old.flags & TILE:
        memcpy(holdings(new), holdings(old), 4 * world.tables.resource_count)
    if kind_of(world, old).avatar and kind_of(world, new).avatar:
        new.flags |= HEIR | (old.flags & SECOND_PLAYERS)
        remove(world, old)
    else:
        kill(world, old)
    return new


cdef void transform(
    World* world, const Effect* effect, Sprite* old, Sprite* other, int kind, bint forced
) noexcept nogil:
    cdef Sprite* new = succeed(world, old, kind, forced)
    if new == NULL:
        return
    new.health = old.health
    if effect.force_orientation or (
        is_oriented(world, new) and is_oriented(world, old) and faces_nowhere(new)
    ):
        face(new, old.facing_x, old.facing_y)
    if effect.kill_second and other != NULL:
        remove(world, other)


cdef int transform_to(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if not it.flags & DISABLED:
        transform(world, effect, it, other, effect.spawns, False)
    return SCORED


cdef int transform_to_all(
    World* world, const Effect* effect, Sprite* _it, Sprite* other
) noexcept nogil:
    cdef int index, kind = effect.target.own
    cdef Sprite spare
    if kind == NONE:
        return SCORED
    for index in range(world.tables.tile_starts[kind], world.tables.tile_starts[kind + 1]):
        if world.fates[world.tables.tiles[index].fate] != GONE:
            transform(world, effect, stand_in(world, index, &spare), other, effect.spawns, True)
    for index in range(world.herds[kind].start, world.herds[kind + 1].start):
        transform(world, effect, record(world, index), other, effect.spawns, True)
    return SCORED


cdef int transform_if_count(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    if effect.at_least <= census(world, &effect.target) <= effect.at_most:
        transform(world, effect, it, other, effect.spawns, True)
        return SCORED
    if effect.otherwise == NONE:
        return UNSCORED
    transform(world, effect, it, other, effect.otherwise, True)
    return OTHERWISE


cdef int transform_to_random_child(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int kind = NONE
    if effect.choice_count:
        kind = effect.choices[java_below(&world.head.rng, effect.choice_count)]
    if kind != NONE:
        transform(world, effect, it, other, kind, False)
    return SCORED


cdef Sprite* succeed_facing(World* world, Sprite* old, int kind) noexcept nogil:
    cdef Sprite* new = succeed(world, old, kind, False)
    if new != NULL and is_oriented(world, new) and is_oriented(world, old):
        face(new, old.facing_x, old.facing_y)
    return new


cdef int transform_to_singleton(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int index, born = world.newborn_count
    cdef int first = world.herds[effect.spawns].start, last = world.herds[effect.spawns + 1].start
    # Those that this same rule made give way too, so the nursery must not move meanwhile.
    if not reserve(&world.nursery, <size_t>(2 * born + last - first + 1) * world.stride):
        world.out_of_memory = True
        return SCORED
    for index in range(first, last):
        succeed_facing(world, record(world, index), effect.otherwise)
    for index in range(born):
        if newborn(world, index).kind == effect.spawns:
            succeed_facing(world, newborn(world, index), effect.otherwise)
    cdef Sprite* new = succeed_facing(world, it, effect.spawns)
    if new != NULL and effect.take_orientation and other != NULL:
        new.flags |= TURNED
        face(new, -other.facing_x, -other.facing_y)
    return SCORED


cdef int add_timer(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    start_timer(world, effect.then, world.head.tick + effect.timer)
    return SCORED


EFFECTS |= {
    "Spawn": <size_t>spawn_here,
    "SpawnBehind": <size_t>spawn_by_other,
    "SpawnAbove": <size_t>spawn_by_other,
    "SpawnBelow": <size_t>spawn_by_other,
    "SpawnLeft": <size_t>spawn_by_other,
    "SpawnRight": <size_t>spawn_by_other,
    "SpawnIfHasMore": <size_t>spawn_if_has_more,
    "SpawnIfHasLess": <size_t>spawn_if_has_less,
    "CloneSprite": <size_t>clone,
    "UpdateSpawnType": <size_t>update_spawn_type,
    "TransformTo": <size_t>transform_to,
    "TransformToAll": <size_t>transform_to_all,
    "TransformIfCount": <size_t>transform_if_count,
    "TransformToRandomChild": <size_t>transform_to_random_child,
    "TransformToSingleton": <size_t>transform_to_singleton,
    "AddTimer": <size_t>add_timer,
}
