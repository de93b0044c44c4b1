"""Listing the effects and the births of one tick."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, reserve
from edsgym._core.grid.layout cimport (
    DISABLED, MAX_PLAYERS, NONE, TILE, Effect, Kind, Rule, Sprite, Tables, Turn, World,
)
from edsgym._core.grid.sprites cimport is_doomed, kind_of, record, rotation_of, speed_of


cdef enum:
    MOST_EVENTS = 10000  # that are listed for one tick

MOST_TRACED = MOST_EVENTS


cdef struct Glimpse:  # of a sprite. Its velocity is in pixels, and only for continuous physics
    int kind, x, y
    double velocity_x, velocity_y, rotation
    bint dead


cdef struct Event:  # an effect, or the birth of its second sprite
    int interaction  # or NONE, for a birth
    int maker  # the kind in whose turn that was, or NONE if the effect before made it
    Glimpse[2] before, after
    double[MAX_PLAYERS] scores  # before it


cdef struct Tracer:
    const Tables* real
    Buffer events
    int count


cdef Glimpse glimpse(const World* world, const Sprite* sprite) noexcept nogil:
    if sprite == NULL:
        return Glimpse(NONE, 0, 0, 0, 0, 0, False)
    cdef double speed = 0, rotation = 0
    if kind_of(world, sprite).continuous and not sprite.flags & TILE:
        speed, rotation = speed_of(world, sprite), rotation_of(world, sprite)
    return Glimpse(
        sprite.kind, sprite.x, sprite.y, sprite.facing_x * speed, sprite.facing_y * speed,
        rotation, is_doomed(world, sprite) or sprite.flags & DISABLED,
    )


cdef void list_event(World* world, Event* event) noexcept nogil:
    cdef Tracer* tracer = <Tracer*>world.tables.listener
    if tracer.count > MOST_EVENTS:
        return
    if not reserve(&tracer.events, (tracer.count + 1) * sizeof(Event)):
        world.out_of_memory = True
        return
    (<Event*>tracer.events.data)[tracer.count] = event[0]
    tracer.count += 1


cdef inline void begin_event(const World* world, Event* event, int interaction) noexcept nogil:
    cdef int player
    event.interaction, event.maker = interaction, NONE
    for player in range(MAX_PLAYERS):
        event.scores[player] = world.head.players[player].score


cdef void list_births(World* world, int first, int maker) noexcept nogil:
    """Of the newborns from that one on, but for timers."""
    cdef Event event
    cdef int index
    begin_event(world, &event, NONE)
    event.maker = maker
    event.before[0] = event.after[0] = event.before[1] = glimpse(world, NULL)
    for index in range(first, world.newborn_count):
        if newborn(world, index).kind < world.tables.kind_count:
            event.after[1] = glimpse(world, newborn(world, index))
            list_event(world, &event)


cdef void traced_turn(World* world, const Kind* kind, Sprite* first, int count) noexcept nogil:
    cdef int number = first.kind, waiting = world.newborn_count
    (<Turn>(<Tracer*>world.tables.listener).real.kinds[number].turn)(world, kind, first, count)
    list_births(world, waiting, number)


cdef int traced_to_all(
    World* world, const Effect* effect, Sprite* it, Sprite** others, int count
) noexcept nogil:
    cdef Tracer* tracer = <Tracer*>world.tables.listener
    cdef int report, index = index_of(world, effect), waiting = world.newborn_count
    cdef const Rule* real = &tracer.real.rules[index]
    cdef Event event
    begin_event(world, &event, interaction_of(real))
    event.before[0], event.before[1] = glimpse(world, it), glimpse(world, others[0])
    report = apply_really(world, real, it, others, count)
    event.after[0], event.after[1] = glimpse(world, it), glimpse(world, others[0])
    list_event(world, &event)
    list_births(world, waiting, NONE)
    if tracer.count > MOST_EVENTS:  # nothing more is listed, so a pile may take its shortcuts again
        world.tables.rules[index].idempotent = real.idempotent
        world.tables.rules[index].final = real.final
    return report


cdef int traced(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    return traced_to_all(world, effect, it, &other, 0)


def traced_step(GridState source not None, action, second_action=None):
    """The state after a tick, the tick's events, and the number of its ending.

    That is None if the game goes on, and -1 if it ran out of time with no `Timeout`.
    """
    cdef GridState state = source.clone()
    cdef const Tables* real = state.world.tables
    cdef Tables tables = real[0]
    cdef Tracer tracer = Tracer(real, Buffer(NULL, 0), 0)
    cdef size_t size = (real.kind_count + 1) * sizeof(Kind)
    cdef int index, count = real.rule_count + state.board.program.timed_count
    cdef list blocks = []
    if real.listener != NULL:
        raise ValueError("a state whose rules are being covered cannot be traced")
    divert(&tables, count, blocks, &tracer, traced, traced_to_all)
    tables.kinds = <Kind*>memcpy(allocate(blocks, size), real.kinds, size)
    for index in range(real.kind_count):
        tables.kinds[index].turn = <size_t>traced_turn if real.kinds[index].turn else 0
    state.world.tables = &tables
    try:
        state.play_from_python(action, second_action)
        events = [(<Event*>tracer.events.data)[index] for index in range(tracer.count)]
    finally:
        state.world.tables = real
        free(tracer.events.data)
    return state, events, ending_of(source, state) if state.ended() else None


def bodies(GridState source not None):
    """List a glimpse of each sprite that is under continuous physics, and not a tile."""
    cdef GridState still = source.clone()
    cdef const World* world = &still.world
    return [
        glimpse(world, record(world, index))
        for index in range(world.herds[world.tables.kind_count].start)
        if kind_of(world, record(world, index)).continuous
    ]


cdef int ending_of(GridState before, GridState after) except -2:
    cdef GridState probe = after.clone()
    cdef int index
    probe.world.head.held = before.world.head.held  # as the tick's own test found it
    for index in range(probe.world.tables.ending_count):
        if holds(&probe.world, &probe.world.tables.endings[index]):
            return index
    return -1
