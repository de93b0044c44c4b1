"""The turn of sprites that make others."""

from libc.stdint cimport uint64_t

from edsgym._core.grid.layout cimport Herd, Kind, Sprite, World
from edsgym._core.grid.sprites cimport (
    begin_turn, body, face, faces_nowhere, following, lowest_bit, plus,
)
from edsgym._core.rng cimport JAVA_INCREMENT, JAVA_MULTIPLIER, java_below, java_float


cdef void bear(World* world, const Kind* kind, Sprite* sprite, int slot) noexcept nogil:
    cdef int made = body(world, sprite).spawns[slot] if kind.bodied else kind.spawns_list[slot]
    cdef Sprite* child = spawn(world, made, sprite.x, sprite.y, False)
    if child == NULL:
        return
    if kind.spawn_orientation[0] != 0 or kind.spawn_orientation[1] != 0:
        face(child, kind.spawn_orientation[0], kind.spawn_orientation[1])
    elif faces_nowhere(child):
        face(child, sprite.facing_x, sprite.facing_y)
    sprite.counter = plus(sprite.counter, 1)
    if sprite.counter == kind.total:
        kill(world, sprite)


cdef inline bint is_due(const World* world, const Kind* kind, const Sprite* sprite) noexcept nogil:
    return (sprite.mark - 1 + world.head.tick) % kind.cooldown == 0


cdef void bear_if_due(
    World* world, const Kind* kind, Sprite* sprite, int first, int last
) noexcept nogil:
    """Make one of each of its kinds from `first` to `last - 1`."""
    cdef int slot
    for slot in range(first, last if is_due(world, kind, sprite) else 0):
        bear(world, kind, sprite, slot)


cdef inline void produce(
    World* world, const Kind* kind, Sprite* sprite, int first, int last
) noexcept nogil:
    if sprite.mark == 0:
        sprite.mark = world.head.tick % kind.cooldown + 1
    if java_float(&world.head.rng) < kind.prob:
        bear_if_due(world, kind, sprite, first, last)
    drift_and_age(world, kind, sprite)


cdef enum:
    LONGEST_LEAP = 64


cdef struct Leap:  # over some of Java's draws, for a generator that is kept in a word's top 48 bits
    uint64_t multiplier, increment


cdef Leap[LONGEST_LEAP] LEAPS  # over one draw, two and so on
LEAPS[0] = Leap(JAVA_MULTIPLIER, JAVA_INCREMENT << 16)
for number in range(1, LONGEST_LEAP):
    LEAPS[number].multiplier = LEAPS[number - 1].multiplier * JAVA_MULTIPLIER
    LEAPS[number].increment = LEAPS[number - 1].increment * JAVA_MULTIPLIER + LEAPS[0].increment


cdef inline uint64_t draw_lucky(uint64_t* rng, int count, uint64_t odds) noexcept nogil:
    """A bit for each of so many draws that is under the odds. No draw waits for the one before."""
    cdef uint64_t lucky = 0, start = rng[0] << 16
    cdef int index
    rng[0] = (start * LEAPS[count - 1].multiplier + LEAPS[count - 1].increment) >> 16
    for index in range(count - 1 if odds else -1, -1, -1):
        lucky += lucky + ((start * LEAPS[index].multiplier + LEAPS[index].increment) >> 40 < odds)
    return lucky


cdef void produce_together(World* world, const Kind* kind, Sprite* first, int count) noexcept nogil:
    """All draw, and then all move. Most ticks are the draws and nothing else."""
    cdef Sprite* sprite = following(first, (count - 1) * world.stride)
    while sprite.mark == 0:  # the newest come last
        sprite.mark = world.head.tick % kind.cooldown + 1
        sprite = sprite if sprite == first else following(sprite, -world.stride)
    cdef Herd* herd = &world.herds[first.kind]
    cdef bint ages = kind.drift | herd.restless  # in the end, age changes nothing in a still one
    if herd.restless:
        herd.restless -= 1
    cdef uint64_t lucky, odds = 0 if kind.unborn and not is_due(world, kind, first) else kind.odds
    cdef int done = 0
    while done < count:
        lucky = draw_lucky(&world.head.rng, min(count - done, <int>LONGEST_LEAP), odds)
        while lucky:
            sprite = following(first, (done + lowest_bit(lucky)) * world.stride)
            bear_if_due(world, kind, sprite, 0, kind.spawns_count)
            lucky &= lucky - 1
        done += LONGEST_LEAP
    if ages:
        drift_together(world, kind, first, count)


cdef void produce_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _
    for _ in range(count):
        begin_turn(sprite)
        produce(world, kind, sprite, 0, kind.spawns_count)
        sprite = following(sprite, world.stride)


cdef void produce_any_turn(
    World* world, const Kind* kind, Sprite* sprite, int count
) noexcept nogil:
    cdef int _, slot
    for _ in range(count):
        begin_turn(sprite)
        slot = java_below(&world.head.rng, kind.spawns_count)
        produce(world, kind, sprite, slot, slot + 1)
        sprite = following(sprite, world.stride)


cdef void roam_turn(World* world, const Kind* kind, Sprite* sprite, int count) noexcept nogil:
    cdef int _, direction
    cdef Walk walk = set_off(world, kind)
    for _ in range(count):
        begin_turn(sprite)
        direction = random_direction(world)
        if kind.bodied:
            head_for(world, kind, sprite, direction)
        else:
            stride_on(&walk, sprite, turn_first(kind, sprite, direction))
        produce(world, kind, sprite, 0, 1)
        sprite = following(sprite, world.stride)
    arrive(world, &walk)


TURNS |= {
    "produce": <size_t>produce_turn,
    "produce together": <size_t>produce_together,
    "produce_any": <size_t>produce_any_turn,
    "roam_and_produce": <size_t>roam_turn,
}
