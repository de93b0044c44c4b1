"""Effects that move or turn sprites."""

from edsgym._core.grid.layout cimport DOWN, GONE, NONE, UP, Effect, Kind, Sprite, World
from edsgym._core.grid.population cimport kill
from edsgym._core.grid.sprites cimport (
    face, head_for, kind_of, normalise, place, record, stand_in, steer, stir, x_of, y_of,
)
from edsgym._core.rng cimport java_below


cdef int step_back(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    cdef int x = it.last_x, y = it.last_y, block = world.tables.block
    if effect.pixel_perfect and other != NULL:
        if x == it.x and y != it.y:
            y = other.y - block if it.y > y else other.y + block
        elif y == it.y and x != it.x:
            x = other.x - block if it.x > x else other.x + block
    place(world, it, x, y)
    return effect.score


cdef int undo_all(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    cdef int index
    cdef Sprite* sprite
    for index in range(world.herds[world.tables.kind_count].start):
        sprite = record(world, index)
        if (sprite.x != sprite.last_x or sprite.y != sprite.last_y) and kind_of(world, sprite).turn:
            place(world, sprite, sprite.last_x, sprite.last_y)
    return effect.score


cdef int bounce_forward(
    World* world, const Effect* effect, Sprite* it, Sprite* pusher
) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    cdef double x = pusher.x - pusher.last_x, y = pusher.y - pusher.last_y
    normalise(&x, &y)
    if x * pusher.facing_x < 0:
        x = -x
    if y * pusher.facing_y < 0:
        y = -y
    cdef int pixels = kind.pace
    if kind_of(world, pusher).speed != 0:
        # A push of under a pixel moves it by its own speed, read as pixels, as in GVGAI.
        pixels = kind_of(world, pusher).pace or <int>kind.speed
    steer(world, kind, it, x, y, pixels)
    face(it, x, y)
    stir(world, it)
    return effect.score


cdef int reverse_direction(
    World* _world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    face(it, -it.facing_x, -it.facing_y)
    return effect.score


cdef int flip_direction(
    World* world, const Effect* effect, Sprite* it, Sprite* _other
) noexcept nogil:
    cdef int direction = UP + java_below(&world.head.rng, 4)
    face(it, x_of(direction), y_of(direction))
    return effect.score


cdef int turn_around(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    cdef int _
    place(world, it, it.last_x, it.last_y)
    for _ in range(2):
        it.idle = kind.cooldown
        head_for(world, kind, it, DOWN)
    return reverse_direction(world, effect, it, other)


cdef int wrap_around(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    if it.facing_x != 0:
        it.x = 0 if it.facing_x > 0 else world.tables.max_x
    elif it.facing_y != 0:
        it.y = 0 if it.facing_y > 0 else world.tables.max_y
    it.idle = 0
    stir(world, it)
    return effect.score


cdef Sprite* nth_of_kind(World* world, int kind, int n, Sprite* spare) noexcept nogil:
    cdef int index
    for index in range(world.tables.kinds[kind].first_tile, world.tables.kinds[kind].last_tile):
        if world.fates[world.tables.tiles[index].fate] != GONE:
            if n == 0:
                return stand_in(world, index, spare)
            n -= 1
    return record(world, world.herds[kind].start + n)


cdef int teleport_to_exit(
    World* world, const Effect* effect, Sprite* it, Sprite* portal
) noexcept nogil:
    cdef int exits = kind_of(world, portal).exit.own
    if exits == NONE or world.herds[exits].count == 0:
        kill(world, it)
        return effect.score
    cdef Sprite spare
    cdef int drawn = java_below(&world.head.rng, world.herds[exits].count)
    cdef Sprite* destination = nth_of_kind(world, exits, drawn, &spare)
    place(world, it, destination.x, destination.y)
    it.idle = 0
    if kind_of(world, destination).oriented:
        face(it, destination.facing_x, destination.facing_y)
    return effect.score


EFFECTS = {
    "StepBack": <size_t>step_back,
    "UndoAll": <size_t>undo_all,
    "BounceForward": <size_t>bounce_forward,
    "ReverseDirection": <size_t>reverse_direction,
    "FlipDirection": <size_t>flip_direction,
    "TurnAround": <size_t>turn_around,
    "WrapAround": <size_t>wrap_around,
    "TeleportToExit": <size_t>teleport_to_exit,
}
