"""What sprites other than avatars do on their turn. Each function serves a whole kind."""

from libc.stdlib cimport abs

from edsgym._core.grid.layout cimport GONE, NEVER, NONE, UP, Kind, Sprite, Tile, World
from edsgym._core.grid.population cimport kill, spawn
from edsgym._core.grid.sprites cimport (
    among, begin_turn, drift, face, faces_nowhere, following, head_for, record,
)
from edsgym._core.rng cimport java_below, java_float


cdef void drift_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        sprite = following(sprite, world.stride)


cdef void flicker_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        if sprite.counter > kind.limit:
            kill(world, sprite)
        sprite.counter += 1
        sprite = following(sprite, world.stride)


cdef inline int random_direction(World* world) noexcept nogil:
    return UP + java_below(&world.head.rng, 4)


cdef inline int wander(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    if sprite.counter < kind.persistence:
        sprite.counter += 1
    else:
        sprite.counter = 0
        sprite.mark = random_direction(world)
    return sprite.mark


cdef void wander_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, wander(world, kind, sprite))
        sprite = following(sprite, world.stride)


cdef struct Hunt:
    # Each nearest target offers the directions that help. One scan counts the offers; a second,
    # needed only when several targets tie, finds the one that was drawn.
    int x, y
    bint fleeing
    int distance, offers, ties
    int directions  # a bit each, from UP
    int drawn  # NONE while counting


cdef inline int count_directions(int directions) noexcept nogil:
    return (0x4332322132212110ULL >> (directions * 4)) & 7


cdef inline bint sight(Hunt* hunt, int x, int y) noexcept nogil:
    """Consider one target. True if it makes the offer that was drawn."""
    x, y = x - hunt.x, y - hunt.y
    cdef int distance = abs(x) + abs(y)
    if distance > hunt.distance:
        return False
    hunt.directions = (y < 0) | (x < 0) << 1 | (y > 0) << 2 | (x > 0) << 3
    if hunt.fleeing:
        hunt.directions ^= 15
    cdef int offers = count_directions(hunt.directions)
    if hunt.drawn != NONE:
        if hunt.drawn < offers:
            return True
        hunt.drawn -= offers
    elif distance < hunt.distance:
        hunt.distance, hunt.offers, hunt.ties = distance, offers, 0
    else:
        hunt.offers += offers
        hunt.ties += 1
    return False


cdef inline void scan(World* world, const Kind* kind, int low, int high, Hunt* hunt) noexcept nogil:
    cdef int prey, index
    cdef const Tile* tile
    for prey in range(low, high):
        if world.herds[prey].count == 0 or not among(kind.target.members, prey):
            continue
        for index in range(world.tables.kinds[prey].first_tile, world.tables.kinds[prey].last_tile):
            tile = &world.tables.tiles[index]
            if world.fates[tile.fate] != GONE and sight(hunt, tile.x, tile.y):
                return
        for index in range(world.herds[prey].start, world.herds[prey + 1].start):
            if sight(hunt, record(world, index).x, record(world, index).y):
                return


cdef inline int pursue(
    World* world, const Kind* kind, Sprite* sprite, int low, int high
) noexcept nogil:
    cdef Hunt hunt = Hunt(sprite.x, sprite.y, kind.fleeing, NEVER, 0, 0, 0, NONE)
    scan(world, kind, low, high, &hunt)
    if hunt.offers == 0:
        return wander(world, kind, sprite)
    hunt.drawn = java_below(&world.head.rng, hunt.offers)
    if sprite.idle < kind.cooldown and not kind.rotate_in_place:
        return 0  # the draw counts, though it cannot move
    if hunt.ties:
        scan(world, kind, low, high, &hunt)
    cdef int _, directions = hunt.directions
    for _ in range(hunt.drawn):
        directions &= directions - 1
    return UP + count_directions((directions & -directions) - 1)


cdef void chase_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, own = kind.target.own
    cdef int low = kind.target.first, high = kind.target.last
    if own != NONE and world.herds[own].count:  # nested kinds count only when it has none itself
        low, high = own, own + 1
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, pursue(world, kind, sprite, low, high))
        sprite = following(sprite, world.stride)


cdef inline void produce(World* world, const Kind* kind, Sprite* sprite) noexcept nogil:
    cdef int tick = world.head.tick
    cdef Sprite* child
    if sprite.mark == 0:
        sprite.mark = tick + 1
    if java_float(&world.head.rng) < kind.prob and (sprite.mark - 1 + tick) % kind.cooldown == 0:
        child = spawn(world, kind.spawns, sprite.x, sprite.y, False)
        if child != NULL:
            if faces_nowhere(child):
                face(child, sprite.facing_x, sprite.facing_y)
            sprite.counter += 1
            if sprite.counter == kind.total:
                kill(world, sprite)
    drift(world, kind, sprite)


cdef void produce_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        produce(world, kind, sprite)
        sprite = following(sprite, world.stride)


cdef void roam_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        head_for(world, kind, sprite, random_direction(world))
        produce(world, kind, sprite)
        sprite = following(sprite, world.stride)


TURNS = {
    "drift": <size_t>drift_turn,
    "flicker": <size_t>flicker_turn,
    "wander": <size_t>wander_turn,
    "chase": <size_t>chase_turn,
    "produce": <size_t>produce_turn,
    "roam_and_produce": <size_t>roam_turn,
}
