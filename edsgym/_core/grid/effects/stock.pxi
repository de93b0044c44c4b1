"""Effects on health, resources and scores."""

from edsgym._core.grid.layout cimport KILLED, NONE, SCORED, UNSCORED, Effect, Kind, Sprite, World
from edsgym._core.grid.sprites cimport among, holdings, kind_of, minus, owner, plus, record


cdef int collect_resource(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    if kind.resource == NONE:
        return SCORED
    cdef int stock = holdings(other)[kind.resource]
    if stock >= kind.limit:
        return UNSCORED
    holdings(other)[kind.resource] = max(0, min(plus(stock, kind.value), kind.limit))
    if effect.kill_resource:
        remove(world, it)
    return SCORED


cdef int collect_resource_if_held(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    if kind.resource == NONE:
        return SCORED
    if holdings(other)[effect.resource] < effect.value:
        return UNSCORED
    if effect.kill_resource:
        kill(world, it)
    cdef int stock = plus(holdings(other)[kind.resource], kind.value)
    if stock > kind.limit:
        return UNSCORED
    holdings(other)[kind.resource] = max(0, stock)
    return SCORED


cdef int change_resource(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int stock = plus(holdings(it)[effect.resource], effect.value)
    if stock > effect.capacity:
        return UNSCORED
    holdings(it)[effect.resource] = max(0, stock)
    if effect.kill_second and other != NULL:
        remove(world, other)
    return SCORED


cdef int add_health(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if plus(it.health, effect.value) >= kind_of(world, it).health_limit:
        return UNSCORED
    return add_health_to_max(world, effect, it, other)


cdef int add_health_to_max(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    it.health = min(plus(it.health, effect.value), kind_of(world, it).health_limit)
    if effect.kill_second and other != NULL:
        kill(world, other)
    return SCORED


cdef int subtract_health(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    cdef int kind
    for kind in range(effect.target.low, effect.target.high):
        if among(effect.target.members, kind):
            if world.herds[kind].start < world.herds[kind + 1].start:
                it = record(world, world.herds[kind].start)
    if it == NULL:
        return SCORED
    it.health = minus(it.health, effect.value)
    if it.health > effect.limit:
        return SCORED
    kill(world, it)
    return KILLED


cdef void bankrupt(
    World* world, const Effect* effect, Sprite* avatar, Sprite* other
) noexcept nogil:
    if not kind_of(world, avatar).avatar:
        return
    if record(world, world.head.players[owner(avatar)].avatar) == avatar:
        world.head.players[owner(avatar)].score = 0
    if effect.kill_second and other != NULL:
        remove(world, other)


cdef int remove_score(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    cdef int index, kind = effect.target.own
    if kind == NONE:
        bankrupt(world, effect, it, other)
    else:
        for index in range(world.herds[kind].start, world.herds[kind + 1].start):
            bankrupt(world, effect, record(world, index), other)
    return SCORED


EFFECTS |= {
    "CollectResource": <size_t>collect_resource,
    "CollectResourceIfHeld": <size_t>collect_resource_if_held,
    "ChangeResource": <size_t>change_resource,
    "AddHealthPoints": <size_t>add_health,
    "AddHealthPointsToMax": <size_t>add_health_to_max,
    "SubtractHealthPoints": <size_t>subtract_health,
    "RemoveScore": <size_t>remove_score,
}
