"""The turn of sprites that step straight towards a target, or away from it."""

from libc.stdint cimport uint8_t

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport GONE, NEVER, NONE, UP, Kind, Sprite, Tables, World
from edsgym._core.grid.sprites cimport (
    among, begin_turn, following, magnitude, minus, plus, record, truncate, x_of, y_of,
)
from edsgym._core.rng cimport java_below, java_bits


cdef struct Hunt:
    # Each nearest target offers the directions that help. One scan counts the offers; a second,
    # needed only when several targets tie, finds the one that was drawn.
    int x, y
    bint fleeing, squared  # continuous physics measures as the crow flies
    int sightline  # the only direction in which it sees, or NONE for all
    int distance, offers, ties
    int directions  # a bit each, from UP
    int drawn  # NONE while counting


cdef struct Prey:
    int x, y


cdef struct Ways:
    uint8_t count
    uint8_t directions[7]


cdef Ways WAYS[16]  # for each set of directions, as bits
for bits in range(16):
    for number in range(4):
        WAYS[bits].directions[WAYS[bits].count] = UP + number
        WAYS[bits].count += (bits >> number) & 1


cdef inline int towards(int x, int y) noexcept nogil:
    return (y < 0) | (x < 0) << 1 | (y > 0) << 2 | (x > 0) << 3


cdef inline int blocks_away(int x, int y) noexcept nogil:
    return plus(magnitude(x), magnitude(y))


cdef bint lies_towards(int x, int y, int direction) noexcept nogil:
    if x_of(direction):
        return y == 0 and (x == 0 or (x > 0) == (x_of(direction) > 0))
    return y_of(direction) and x == 0 and (y == 0 or (y > 0) == (y_of(direction) > 0))


cdef inline bint sight(Hunt* hunt, int x, int y) noexcept nogil:
    """Consider one target. True if it makes the offer that was drawn."""
    x, y = minus(x, hunt.x), minus(y, hunt.y)
    cdef int distance = blocks_away(x, y)
    if hunt.squared:
        distance = truncate(<double>x * x + <double>y * y)
    if hunt.sightline != NONE and not lies_towards(x, y, hunt.sightline):
        return False
    if distance > hunt.distance:
        return False
    hunt.directions = towards(x, y)
    if hunt.fleeing:
        hunt.directions ^= 15
    cdef int offers = WAYS[hunt.directions].count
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


cdef inline void scan(Hunt* hunt, const Prey* spots, int count) noexcept nogil:
    cdef int index
    for index in range(count):
        if sight(hunt, spots[index].x, spots[index].y):
            return


cdef int pursue(
    World* world, const Kind* kind, Sprite* sprite, const Prey* spots, int count
) noexcept nogil:
    cdef Hunt hunt = Hunt(
        sprite.x, sprite.y, kind.fleeing, kind.continuous,
        sprite.mark if kind.blinkered else NONE, NEVER, 0, 0, 0, NONE,
    )
    scan(&hunt, spots, count)
    if hunt.offers == 0 or hunt.distance > kind.reach:
        return wander(world, kind, sprite)
    hunt.drawn = java_below(&world.head.rng, hunt.offers)
    if sprite.idle < kind.cooldown and not (kind.rotate_in_place or kind.continuous):
        return 0  # the draw counts, though it cannot move
    if hunt.ties:
        scan(&hunt, spots, count)
    return WAYS[hunt.directions].directions[hunt.drawn]


cdef int list_prey(World* world, const Kind* kind) noexcept nogil:
    """Put their places in `world.seconds`, and return their number."""
    cdef const Tables* tables = world.tables
    cdef Prey* spots
    cdef int prey, index, count = 0, own = kind.target.own
    cdef int low = kind.target.first, high = kind.target.last
    if own != NONE and world.herds[own].count:  # nested kinds count only when it has none itself
        low, high = own, own + 1
    for prey in range(low, high):
        if world.herds[prey].count == 0 or not among(kind.target.members, prey):
            continue
        if not reserve(&world.seconds, (count + world.herds[prey].count) * sizeof(Prey)):
            world.out_of_memory = True
            return 0
        spots = <Prey*>world.seconds.data
        for index in range(tables.tile_starts[prey], tables.tile_starts[prey + 1]):
            if world.fates[tables.tiles[index].fate] != GONE:
                spots[count] = Prey(tables.tiles[index].x, tables.tiles[index].y)
                count += 1
        for index in range(world.herds[prey].start, world.herds[prey + 1].start):
            spots[count] = Prey(record(world, index).x, record(world, index).y)
            count += 1
    return count


cdef inline const Prey* nearest_spot(const Prey* spots, int count, int x, int y) noexcept nogil:
    """NULL if there is none, or several are as near."""
    cdef const Prey* nearest = NULL
    cdef int index, distance, least = NEVER, runner_up = NEVER
    for index in range(count):
        distance = blocks_away(minus(spots[index].x, x), minus(spots[index].y, y))
        nearest = spots + index if distance < least else nearest
        least, runner_up = min(least, distance), min(runner_up, max(least, distance))
    return nearest if least < runner_up else NULL


cdef inline Ways* ways_to(const Sprite* sprite, int x, int y, int away) noexcept nogil:
    return &WAYS[towards(minus(x, sprite.x), minus(y, sprite.y)) ^ away]


cdef void chase_together(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    """For chasers that see all, and are not their own targets."""
    cdef int x, y, targets, first = world.herds[kind.target.low].start
    cdef Sprite* end = following(sprite, count * world.stride)
    cdef bint alone = world.herds[kind.target.high].start == first + 1 and not kind.target.tiled
    if alone and among(kind.target.members, record(world, first).kind):
        x, y = record(world, first).x, record(world, first).y
    else:
        targets = list_prey(world, kind)
        if targets != 1:
            chase_nearest(world, kind, sprite, end, targets)
            return
        x, y = (<Prey*>world.seconds.data).x, (<Prey*>world.seconds.data).y
    chase_one(world, kind, sprite, end, x, y)


cdef inline void chase_nearest(
    World* world, const Kind* kind, Sprite* sprite, Sprite* end, int targets
) noexcept nogil:
    """Ties are left to `pursue`."""
    cdef const Prey* spots = <Prey*>world.seconds.data
    cdef const Prey* prey
    cdef const Ways* ways
    cdef Walk walk = set_off(world, kind)
    cdef int direction
    while sprite != end:
        begin_turn(sprite)
        prey = nearest_spot(spots, targets, sprite.x, sprite.y)
        ways = &WAYS[0] if prey == NULL else ways_to(sprite, prey.x, prey.y, 15 * kind.fleeing)
        if ways.count:
            direction = ways.directions[java_below(&world.head.rng, ways.count)]
        else:
            direction = pursue(world, kind, sprite, spots, targets)
        stride_on(&walk, sprite, direction)
        sprite = following(sprite, world.stride)
    arrive(world, &walk)


cdef inline void chase_one(
    World* world, const Kind* kind, Sprite* sprite, Sprite* end, int x, int y
) noexcept nogil:
    cdef Walk walk = set_off(world, kind)
    cdef const Ways* ways
    cdef int direction, stride = world.stride, away = 15 * kind.fleeing
    while sprite != end:
        begin_turn(sprite)
        if sprite.idle < walk.cooldown and not away and (sprite.x != x) | (sprite.y != y):
            java_bits(&world.head.rng, 31)  # the draw counts, though it cannot move
        else:
            ways = ways_to(sprite, x, y, away)
            if ways.count:
                direction = ways.directions[java_below(&world.head.rng, ways.count)]
            else:
                direction = wander(world, kind, sprite)
            stride_on(&walk, sprite, direction)
        sprite = following(sprite, stride)
    arrive(world, &walk)


cdef void chase_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int index, direction, targets = 0
    for index in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        if index == 0 or among(kind.target.members, sprite.kind):
            targets = list_prey(world, kind)
        direction = pursue(world, kind, sprite, <Prey*>world.seconds.data, targets)
        head_for(world, kind, sprite, direction)
        sprite = following(sprite, world.stride)


TURNS |= {"chase": <size_t>chase_turn, "chase together": <size_t>chase_together}
