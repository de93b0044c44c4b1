"""Effects that kill, make or replace sprites, now or later."""

from libc.string cimport memcpy

from edsgym._core.grid.layout cimport (
    DISABLED, GONE, HEIR, NONE, TILE, Effect, Kind, Sprite, World,
)
from edsgym._core.grid.population cimport kill, remove, spawn, start_timer
from edsgym._core.grid.sprites cimport (
    face, faces_nowhere, held, holdings, kind_of, record, stand_in,
)
from edsgym._core.rng cimport java_double


cdef int kill_sprite(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    kill(world, it)
    return effect.score


cdef int kill_both(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    kill(world, it)
    kill(world, other)
    return effect.score


cdef int kill_if_other_has_more(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    if held(other, effect.resource) < effect.limit:
        return 0
    kill(world, it)
    return effect.score


cdef int kill_if_score_negative(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    if world.head.score < 0:
        kill(world, it)
    return effect.score


cdef int spawn_here(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    if java_double(&world.head.rng) < effect.prob:
        spawn(world, effect.spawns, it.x, it.y, False)
    return effect.score


cdef int spawn_if_has_more(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    if java_double(&world.head.rng) >= effect.prob or held(it, effect.resource) < effect.limit:
        return 0
    spawn(world, effect.spawns, it.x, it.y, False)
    holdings(it)[effect.resource] = max(0, held(it, effect.resource) - effect.spend)
    return effect.score


cdef int clone(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    spawn(world, it.kind, it.x, it.y, False)
    return effect.score


cdef void replace(
    World* world, const Effect* effect, Sprite* old, Sprite* other, bint forced
) noexcept nogil:
    cdef Sprite* new = spawn(world, effect.spawns, old.x, old.y, forced)
    if new == NULL:
        return
    cdef const Kind* was = kind_of(world, old)
    cdef const Kind* becomes = kind_of(world, new)
    if becomes.oriented and was.oriented and faces_nowhere(new):
        face(new, old.facing_x, old.facing_y)
    new.last_x, new.last_y, new.health = old.last_x, old.last_y, old.health
    if world.tables.resource_count and not old.flags & TILE:
        memcpy(holdings(new), holdings(old), world.stride - sizeof(Sprite))
    if was.avatar and becomes.avatar:
        new.flags |= HEIR
        remove(world, old)
    else:
        kill(world, old)
    if effect.kill_second and other != NULL:
        remove(world, other)


cdef int transform_to(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if not it.flags & DISABLED:
        replace(world, effect, it, other, False)
    return effect.score


cdef int transform_to_all(
    World* world, const Effect* effect, Sprite* _it, Sprite* other
) noexcept nogil:
    cdef int index, kind = effect.target.own
    cdef Sprite spare
    if kind == NONE:
        return effect.score
    for index in range(world.tables.kinds[kind].first_tile, world.tables.kinds[kind].last_tile):
        if world.fates[world.tables.tiles[index].fate] != GONE:
            replace(world, effect, stand_in(world, index, &spare), other, True)
    for index in range(world.herds[kind].start, world.herds[kind + 1].start):
        replace(world, effect, record(world, index), other, True)
    return effect.score


cdef int add_timer(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    start_timer(world, effect.then, world.head.tick + effect.timer)
    return effect.score


EFFECTS = {
    "KillSprite": <size_t>kill_sprite,
    "KillBoth": <size_t>kill_both,
    "KillIfOtherHasMore": <size_t>kill_if_other_has_more,
    "KillIfScoreNegative": <size_t>kill_if_score_negative,
    "Spawn": <size_t>spawn_here,
    "SpawnIfHasMore": <size_t>spawn_if_has_more,
    "CloneSprite": <size_t>clone,
    "TransformTo": <size_t>transform_to,
    "TransformToAll": <size_t>transform_to_all,
    "AddTimer": <size_t>add_timer,
}
