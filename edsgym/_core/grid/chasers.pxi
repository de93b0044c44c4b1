"""The turn of sprites that step straight towards a target, or away from it."""

from libc.stdlib cimport abs

from edsgym._core.grid.layout cimport GONE, NEVER, NONE, UP, Kind, Sprite, Tile, World
from edsgym._core.grid.physics cimport (
    Walk, arrive, drift, head_for, set_off, stride_on, walks_plainly,
)
from edsgym._core.grid.sprites cimport (
    among, begin_turn, following, kind_of, record, truncate, x_of, y_of,
)
from edsgym._core.rng cimport java_below


cdef struct Hunt:
    # Each nearest target offers the directions that help. One scan counts the offers; a second,
    # needed only when several targets tie, finds the one that was drawn.
    int x, y
    bint fleeing, squared  # continuous physics measures as the crow flies
    int sightline  # the only direction in which it sees, or NONE for all
    int distance, offers, ties
    int directions  # a bit each, from UP
    int drawn  # NONE while counting


# Most chasers see all around, on the grid. The code is compiled twice, to keep those fast.
cdef struct Plain:
    char unused

cdef struct General:
    char unused

ctypedef fused Eyes:
    Plain
    General


cdef inline int count_directions(int directions) noexcept nogil:
    return (0x4332322132212110ULL >> (directions * 4)) & 7


cdef inline int towards(int x, int y) noexcept nogil:
    return (y < 0) | (x < 0) << 1 | (y > 0) << 2 | (x > 0) << 3


cdef inline int nth_direction(int directions, int n) noexcept nogil:
    cdef int dropped
    for dropped in range(3):  # always three, as a loop of random length is mispredicted
        directions &= directions - (dropped < n)
    return UP + count_directions((directions & -directions) - 1)


cdef bint lies_towards(int x, int y, int direction) noexcept nogil:
    if x_of(direction):
        return y == 0 and (x == 0 or (x > 0) == (x_of(direction) > 0))
    return y_of(direction) and x == 0 and (y == 0 or (y > 0) == (y_of(direction) > 0))


cdef inline bint sight(Eyes* _eyes, Hunt* hunt, int x, int y) noexcept nogil:
    """Consider one target. True if it makes the offer that was drawn."""
    x, y = x - hunt.x, y - hunt.y
    cdef int distance = abs(x) + abs(y)
    if Eyes is General:
        if hunt.squared:
            distance = truncate(<double>x * x + <double>y * y)
        if hunt.sightline != NONE and not lies_towards(x, y, hunt.sightline):
            return False
    if distance > hunt.distance:
        return False
    hunt.directions = towards(x, y)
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


cdef inline void scan(
    Eyes* eyes, World* world, const Kind* kind, int low, int high, Hunt* hunt
) noexcept nogil:
    cdef int prey, index
    cdef const Tile* tile
    for prey in range(low, high):
        if world.herds[prey].count == 0 or not among(kind.target.members, prey):
            continue
        for index in range(world.tables.tile_starts[prey], world.tables.tile_starts[prey + 1]):
            tile = &world.tables.tiles[index]
            if world.fates[tile.fate] != GONE and sight(eyes, hunt, tile.x, tile.y):
                return
        for index in range(world.herds[prey].start, world.herds[prey + 1].start):
            if sight(eyes, hunt, record(world, index).x, record(world, index).y):
                return


cdef inline int pursue(
    Eyes* eyes, World* world, const Kind* kind, Sprite* sprite, int low, int high
) noexcept nogil:
    cdef Hunt hunt = Hunt(
        sprite.x, sprite.y, kind.fleeing, kind.continuous,
        sprite.mark if kind.blinkered else NONE, NEVER, 0, 0, 0, NONE,
    )
    scan(eyes, world, kind, low, high, &hunt)
    if hunt.offers == 0 or hunt.distance > kind.reach:
        return wander(world, kind, sprite)
    hunt.drawn = java_below(&world.head.rng, hunt.offers)
    if sprite.idle < kind.cooldown and not (kind.rotate_in_place or kind.continuous):
        return 0  # the draw counts, though it cannot move
    if hunt.ties:
        scan(eyes, world, kind, low, high, &hunt)
    return nth_direction(hunt.directions, hunt.drawn)


cdef inline const Sprite* only_prey(
    const World* world, const Kind* kind, int low, int high
) noexcept nogil:
    """The one target that there is, if it is a record of another kind."""
    cdef int first = world.herds[low].start
    if world.herds[high].start != first + 1 or kind.target.tiled:
        return NULL
    cdef const Sprite* prey = record(world, first)
    return prey if among(kind.target.members, prey.kind) and kind_of(world, prey) != kind else NULL


cdef inline void chase_one(
    World* world, const Kind* kind, Sprite* sprite, int count, int x, int y
) noexcept nogil:
    """As `pursue` for each, where nothing needs to be scanned."""
    cdef Walk walk = set_off(world, kind)
    cdef int _, directions, drawn, stride = world.stride, away = 15 * kind.fleeing
    for _ in range(count):
        begin_turn(sprite)
        directions = towards(x - sprite.x, y - sprite.y) ^ away
        if directions == 0:
            stride_on(&walk, sprite, wander(world, kind, sprite))
        else:
            drawn = java_below(&world.head.rng, count_directions(directions))
            stride_on(&walk, sprite, nth_direction(directions, drawn))
        sprite = following(sprite, stride)
    arrive(world, kind, &walk)


cdef inline void chase(
    Eyes* eyes, World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    cdef int _, own = kind.target.own
    cdef const Sprite* prey
    cdef int low = kind.target.first, high = kind.target.last
    if own != NONE and world.herds[own].count:  # nested kinds count only when it has none itself
        low, high = own, own + 1
    if Eyes is Plain:
        prey = only_prey(world, kind, low, high)
        if prey != NULL and walks_plainly(kind) and kind.reach == NEVER:
            chase_one(world, kind, sprite, count, prey.x, prey.y)
            return
    for _ in range(count):
        begin_turn(sprite)
        drift(world, kind, sprite)
        head_for(world, kind, sprite, pursue(eyes, world, kind, sprite, low, high))
        sprite = following(sprite, world.stride)


cdef void chase_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    if kind.continuous or kind.blinkered:
        chase(<General*>NULL, world, kind, sprite, count)
    else:
        chase(<Plain*>NULL, world, kind, sprite, count)


TURNS |= {"chase": <size_t>chase_turn}
