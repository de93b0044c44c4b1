"""Effects that kill, or that keep other effects off."""

from libc.math cimport M_PI, fmod, sqrt

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport GONE, NONE, SCORED, UNSCORED, Effect, Sprite, World
from edsgym._core.grid.shapes cimport comes_down_on
from edsgym._core.grid.sprites cimport (
    held, holdings, is_doomed, kind_of, last_direction, minus, record, rotation_of, speed_of,
    stand_in,
)


cdef inline int kill_if(World* world, Sprite* it, bint condition) noexcept nogil:
    if not condition:
        return UNSCORED
    kill(world, it)
    return SCORED


cdef int kill_sprite(
    World* world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    return kill_if(world, it, True)


cdef int kill_both(World* world, const Effect* _effect, Sprite* it, Sprite* other) noexcept nogil:
    kill(world, it)
    return kill_if(world, other, True)


cdef int kill_all(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    cdef int index, kind = effect.target.own
    cdef Sprite spare
    if kind == NONE:
        return SCORED
    for index in range(world.tables.tile_starts[kind], world.tables.tile_starts[kind + 1]):
        if world.fates[world.tables.tiles[index].fate] != GONE:
            kill(world, stand_in(world, index, &spare))
    for index in range(world.herds[kind].start, world.herds[kind + 1].start):
        kill(world, record(world, index))
    return SCORED


cdef int kill_if_has_more(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    return kill_if(world, it, held(it, effect.resource) >= effect.limit)


cdef int kill_if_has_less(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    return kill_if(world, it, held(it, effect.resource) <= effect.limit)


cdef int kill_if_other_has_more(
    World* world, const Effect* effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int stock = held(other, effect.resource)
    if effect.subtract and stock >= effect.limit:
        holdings(other)[effect.resource] = minus(stock, effect.limit)
    return kill_if(world, it, stock >= effect.limit)


cdef int kill_if_from_above(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    return kill_if(world, it, comes_down_on(world, other, it))


cdef inline bint stands_still(const Sprite* it) noexcept nogil:
    return it.x == it.last_x and it.y == it.last_y


cdef inline bint meet_head_on(const Sprite* it, const Sprite* other) noexcept nogil:
    cdef double x, y, other_x, other_y
    last_direction(it, &x, &y)
    last_direction(other, &other_x, &other_y)
    return x == -other_x and y == -other_y


cdef int kill_if_frontal(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    return kill_if(world, it, stands_still(it) or meet_head_on(it, other))


cdef int kill_if_not_frontal(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    return kill_if(world, it, stands_still(it) or not meet_head_on(it, other))


cdef int kill_if_alive(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    kill_if(world, it, not is_doomed(world, other))
    return SCORED


cdef int kill_if_score_negative(
    World* world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    kill_if(world, it, world.head.players[0].score < 0)
    return SCORED


cdef double closing_speed(const World* world, const Sprite* it, const Sprite* other) noexcept nogil:
    """Between two sprites that can move, GVGAI compares their facings, and not their speeds."""
    if kind_of(world, it).anchored:
        return speed_of(world, other)
    if kind_of(world, other).anchored:
        return speed_of(world, it)
    cdef double x = it.facing_x - other.facing_x, y = it.facing_y - other.facing_y
    return sqrt(x * x + y * y)


cdef int kill_if_fast(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    kill_if(world, it, closing_speed(world, it, other) > effect.amount)
    return SCORED


cdef int kill_if_slow(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    kill_if(world, it, closing_speed(world, it, other) < effect.amount)
    return SCORED


cdef int kill_if_not_upright(
    World* world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    kill_if(world, it, not 4.4 < fmod(rotation_of(world, it) + 2 * M_PI, 2 * M_PI) < 5)
    return SCORED


cdef int shield_from(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    cdef int index, shield = 256 * effect.shield + it.kind
    for index in range(world.shield_count):
        if (<int*>world.shields.data)[index] == shield:
            return SCORED
    if reserve(&world.shields, (world.shield_count + 1) * sizeof(int)):
        (<int*>world.shields.data)[world.shield_count] = shield
        world.shield_count += 1
    else:
        world.out_of_memory = True
    return SCORED


EFFECTS |= {
    "KillSprite": <size_t>kill_sprite,
    "KillBoth": <size_t>kill_both,
    "KillAll": <size_t>kill_all,
    "KillIfHasMore": <size_t>kill_if_has_more,
    "KillIfHasLess": <size_t>kill_if_has_less,
    "KillIfOtherHasMore": <size_t>kill_if_other_has_more,
    "KillIfFromAbove": <size_t>kill_if_from_above,
    "KillIfFrontal": <size_t>kill_if_frontal,
    "KillIfNotFrontal": <size_t>kill_if_not_frontal,
    "KillIfAlive": <size_t>kill_if_alive,
    "KillIfScoreNegative": <size_t>kill_if_score_negative,
    "KillIfFast": <size_t>kill_if_fast,
    "KillIfSlow": <size_t>kill_if_slow,
    "KillIfNotUpright": <size_t>kill_if_not_upright,
    "ShieldFrom": <size_t>shield_from,
}
