"""Listing the effects of a tick. It runs on a copy of the tables, so other ticks pay nothing."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require, reserve
from edsgym._core.grid.layout cimport (
    BARRIER, MAX_PLAYERS, NONE, ON_TILES, Apply, ApplyToAll, Effect, Rule, Sprite, Tables, World,
)
from edsgym._core.grid.sprites cimport is_doomed
from edsgym._core.model cimport UNDECIDED


cdef enum:
    MOST_FIRINGS = 10000  # that are listed for one tick

MOST_TRACED = MOST_FIRINGS


cdef struct Party:  # a sprite that an effect was given
    int kind, x, y
    int new_x, new_y
    bint was_dead, is_dead


cdef struct Firing:
    int rule, number  # in the tables, and among the interactions
    Party first, second
    double[MAX_PLAYERS] scores  # before it


cdef struct Tracer:
    Tables tables  # first, so that an effect finds the tracer through its world
    const Rule* rules  # the real ones
    Buffer firings
    int count


cdef void note_party(const World* world, const Sprite* sprite, Party* party) noexcept nogil:
    """Once before the effect, and once after."""
    if sprite == NULL:
        return
    if party.kind == NONE:
        party.kind, party.x, party.y = sprite.kind, sprite.x, sprite.y
        party.was_dead = is_doomed(world, sprite)
    party.new_x, party.new_y, party.is_dead = sprite.x, sprite.y, is_doomed(world, sprite)


cdef int traced_to_all(
    World* world, const Effect* effect, Sprite* it, Sprite** others, int count
) noexcept nogil:
    cdef Tracer* tracer = <Tracer*>world.tables
    cdef int report, player, index = (<char*>effect - <char*>tracer.tables.rules) // sizeof(Rule)
    cdef const Rule* rule = &tracer.rules[index]
    cdef Firing firing
    firing.rule, firing.number = index, max(rule.number, rule.effect.number)
    firing.first = firing.second = Party(NONE, 0, 0, 0, 0, False, False)
    for player in range(MAX_PLAYERS):
        firing.scores[player] = world.head.players[player].score
    note_party(world, it, &firing.first)
    note_party(world, others[0], &firing.second)
    if count:
        report = (<ApplyToAll>rule.effect.apply)(world, effect, it, others, count)
    else:
        report = (<Apply>rule.effect.apply)(world, effect, it, others[0])
    note_party(world, it, &firing.first)
    note_party(world, others[0], &firing.second)
    if tracer.count <= MOST_FIRINGS:
        if reserve(&tracer.firings, (tracer.count + 1) * sizeof(Firing)):
            (<Firing*>tracer.firings.data)[tracer.count] = firing
            tracer.count += 1
        else:
            world.out_of_memory = True
    else:  # nothing more is listed, so a pile may take its shortcuts again
        tracer.tables.rules[index].idempotent = rule.idempotent
        tracer.tables.rules[index].final = rule.final
    return report


cdef int traced(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    return traced_to_all(world, effect, it, &other, 0)


cdef tuple party_tuple(const Party* party):
    if party.kind == NONE:
        return None
    return (
        party.kind, party.x, party.y, party.new_x, party.new_y, party.is_dead > party.was_dead
    )


def traced_step(GridState source not None, action, second_action=None):
    """The state after a tick, the effects that it applied, and the number of its ending.

    That is None if the game goes on, and -1 if it ran out of time with no `Timeout`.
    """
    cdef GridState state = source.clone()
    cdef const Tables* real = state.world.tables
    cdef int index, count = real.rule_count + state.board.program.timed_count
    cdef Tracer tracer = Tracer(real[0], real.rules, Buffer(NULL, 0), 0)
    cdef Buffer rules = Buffer(NULL, 0)
    cdef const Firing* firing
    firings, ending = [], None
    try:
        require(&rules, (count + 1) * sizeof(Rule))
        tracer.tables.rules = <Rule*>memcpy(rules.data, real.rules, count * sizeof(Rule))
        for index in range(count):
            tracer.tables.rules[index].effect.apply = <size_t>traced
            if real.rules[index].contact == BARRIER:
                tracer.tables.rules[index].contact = ON_TILES
            tracer.tables.rules[index].idempotent = tracer.tables.rules[index].final = False
            choose_runner(real, &tracer.tables.rules[index])
            if real.rules[index].effect.batch:
                tracer.tables.rules[index].effect.apply = <size_t>traced_to_all
        state.world.tables, tracer.tables.tracing = &tracer.tables, True
        try:
            state.play_from_python(action, second_action)
        finally:
            state.world.tables = real
        for index in range(tracer.count):
            firing = <Firing*>tracer.firings.data + index
            firings.append((
                firing.number, party_tuple(&firing.first), party_tuple(&firing.second),
                (firing.scores[0], firing.scores[1]),
            ))
    finally:
        free(rules.data)
        free(tracer.firings.data)
    if state.world.head.players[0].outcome != UNDECIDED:
        ending = ending_of(source, state)
    return state, firings, ending


cdef int ending_of(GridState before, GridState after) except -2:
    cdef GridState probe = after.clone()
    cdef int index
    probe.world.head.held = before.world.head.held  # as the tick's own test found it
    for index in range(probe.world.tables.ending_count):
        if holds(&probe.world, &probe.world.tables.endings[index]):
            return index
    return -1
