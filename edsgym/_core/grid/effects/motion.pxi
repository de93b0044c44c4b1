"""Effects that move or turn sprites."""

from edsgym._core.grid.layout cimport GONE, NONE, SCORED, Body, Effect, Kind, Sprite, World
from edsgym._core.grid.shapes cimport back_to_edge
from edsgym._core.grid.sprites cimport (
    among, body, face, is_oriented, kind_of, last_direction, minus, place, plus, record, speed_of,
    stand_in, stir, truncate, x_of, y_of,
)
from edsgym._core.rng cimport java_below, java_double


cdef int step_back(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if effect.pixel_perfect and other != NULL:
        back_to_edge(world, it, other)
    else:
        place(world, it, it.last_x, it.last_y)
    return SCORED


cdef int undo_all(World* world, const Effect* effect, Sprite* _it, Sprite* _other) noexcept nogil:
    cdef int index
    cdef Sprite* sprite
    for index in range(world.herds[world.tables.kind_count].start):
        sprite = record(world, index)
        if sprite.x != sprite.last_x or sprite.y != sprite.last_y:
            if kind_of(world, sprite).turn and not among(effect.spared, sprite.kind):
                place(world, sprite, sprite.last_x, sprite.last_y)
    return SCORED


cdef int bounce_forward(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef double x, y
    last_direction(other, &x, &y)
    if x * other.facing_x < 0:
        x = -x
    if y * other.facing_y < 0:
        y = -y
    thrust(world, kind_of(world, it), it, x, y, speed_of(world, other))
    face(it, x, y)
    stir(world, it)
    return SCORED


cdef int pull_with_it(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    cdef Body* own = body(world, it)
    cdef unsigned bit = 1U << (effect.number % 32)
    cdef double x, y
    if own.pulled_at != world.head.tick + 1:
        own.pulled_at, own.pulled_by = world.head.tick + 1, 0
    if own.pulled_by & bit:
        return SCORED
    own.pulled_by |= bit
    last_direction(other, &x, &y)
    # Continuous physics has no cells of its own, and GVGAI takes them to be 10 pixels.
    cdef int scale = 10 if kind.continuous else world.tables.block
    travel(world, kind, it, x, y, speed_of(world, other) * scale)
    if kind.continuous:
        it.y, it.facing_y = minus(other.y, kind_of(world, other).height), 0
    if effect.pixel_perfect:
        it.x, it.y = other.x, other.y
    stir(world, it)
    return SCORED


cdef int reverse_direction(
    World* _world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    face(it, -it.facing_x, -it.facing_y)
    return SCORED


cdef int flip_direction(
    World* world, const Effect* _effect, Sprite* it, Sprite* _other
) noexcept nogil:
    cdef int direction = random_direction(world)
    face(it, x_of(direction), y_of(direction))
    return SCORED


cdef int attract_gaze(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if not (is_oriented(world, it) and is_oriented(world, other)):
        return SCORED
    if java_double(&world.head.rng) < effect.prob:
        face(it, other.facing_x, other.facing_y)
        if effect.align and it.facing_y == 0 and (it.facing_x == 1 or it.facing_x == -1):
            place(world, it, it.x, other.y)
        elif effect.align:
            place(world, it, other.x, it.y)
    return SCORED


cdef int align(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    if effect.orient:
        face(it, other.facing_x, other.facing_y)
    place(world, it, other.x, other.y)
    return SCORED


cdef int turn_around(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    cdef int _
    if kind.pace and not (kind.bodied or kind.rotate_in_place):
        place(world, it, it.last_x, plus(it.last_y, 2 * kind.pace))
        it.idle = 0
    else:
        place(world, it, it.last_x, it.last_y)
        for _ in range(2):
            it.idle = kind.cooldown
            thrust(world, kind, it, 0, 1, 0)
    return reverse_direction(world, effect, it, other)


cdef inline int wrapped(double facing, int size, int screen, double offset) noexcept nogil:
    return truncate(offset * size if facing > 0 else screen - size * (1 + offset))


cdef int wrap_around(World* world, const Effect* effect, Sprite* it, Sprite* _other) noexcept nogil:
    cdef const Kind* kind = kind_of(world, it)
    cdef int block = world.tables.block
    if it.facing_x != 0:
        it.x = wrapped(it.facing_x, kind.width, world.tables.max_x + block, effect.amount)
    elif it.facing_y != 0:
        it.y = wrapped(it.facing_y, kind.height, world.tables.max_y + block, effect.amount)
    it.idle = 0
    stir(world, it)
    return SCORED


cdef Sprite* nth_of_kind(World* world, int kind, int n, Sprite* spare) noexcept nogil:
    cdef int index
    for index in range(world.tables.tile_starts[kind], world.tables.tile_starts[kind + 1]):
        if world.fates[world.tables.tiles[index].fate] != GONE:
            if n == 0:
                return stand_in(world, index, spare)
            n -= 1
    return record(world, world.herds[kind].start + n)


cdef int teleport_to_exit(
    World* world, const Effect* _effect, Sprite* it, Sprite* other
) noexcept nogil:
    cdef int exits = kind_of(world, other).exit.own
    if exits == NONE or world.herds[exits].count == 0:
        kill(world, it)
        return SCORED
    cdef Sprite spare
    cdef int drawn = java_below(&world.head.rng, world.herds[exits].count)
    cdef Sprite* destination = nth_of_kind(world, exits, drawn, &spare)
    place(world, it, destination.x, destination.y)
    it.idle = 0
    if is_oriented(world, destination):
        face(it, destination.facing_x, destination.facing_y)
    return SCORED


EFFECTS |= {
    "StepBack": <size_t>step_back,
    "UndoAll": <size_t>undo_all,
    "BounceForward": <size_t>bounce_forward,
    "PullWithIt": <size_t>pull_with_it,
    "ReverseDirection": <size_t>reverse_direction,
    "FlipDirection": <size_t>flip_direction,
    "AttractGaze": <size_t>attract_gaze,
    "Align": <size_t>align,
    "TurnAround": <size_t>turn_around,
    "WrapAround": <size_t>wrap_around,
    "TeleportToExit": <size_t>teleport_to_exit,
}
