"""Effects on health and resources."""

from edsgym._core.grid.layout cimport NONE, Effect, Kind, Sprite, World
from edsgym._core.grid.population cimport kill, remove
from edsgym._core.grid.sprites cimport holdings, kind_of


cdef int collect_resource(
    World* world, const Effect* effect, Sprite* it, Sprite* collector
) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    if kind.resource == NONE:
        return effect.score
    cdef int stock = holdings(collector)[kind.resource]
    if stock >= kind.limit:
        return 0
    holdings(collector)[kind.resource] = max(0, min(stock + kind.value, kind.limit))
    if effect.kill_resource:
        remove(world, it)
    return effect.score


cdef int change_resource(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int stock = holdings(it)[effect.resource] + effect.value
    if stock > effect.capacity:
        return 0
    holdings(it)[effect.resource] = max(0, stock)
    if effect.kill_second and other != NULL:
        remove(world, other)
    return effect.score


cdef int add_health(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if it.health + effect.value >= kind_of(world, it).health_limit:
        return 0
    it.health += effect.value
    if effect.kill_second and other != NULL:
        kill(world, other)
    return effect.score


cdef int subtract_health(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    it.health -= effect.value
    if it.health > effect.limit:
        return effect.score
    kill(world, it)
    return effect.score_if_killed


EFFECTS = {
    "CollectResource": <size_t>collect_resource,
    "ChangeResource": <size_t>change_resource,
    "AddHealthPoints": <size_t>add_health,
    "SubtractHealthPoints": <size_t>subtract_health,
}
