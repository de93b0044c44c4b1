"""Whether the game is over, and who has won."""

from edsgym._core.grid.layout cimport (
    AT_LEAST, AT_MOST, EXACTLY, HOLD_ABOVE, HOLD_AT, MAX_PLAYERS, TIMEOUT, Ending, Player, World,
)
from edsgym._core.model cimport LOSS, WIN


cdef void check_endings(World* world) noexcept nogil:
    cdef const Ending* ending
    cdef int index, player
    world.head.recount = False
    for index in range(world.tables.ending_count):
        ending = &world.tables.endings[index]
        if holds(world, ending):
            for player in range(MAX_PLAYERS):
                world.head.players[player].outcome = WIN if wins(world, ending, player) else LOSS
            return
    if world.head.tick >= world.tables.last_tick:
        for player in range(MAX_PLAYERS):
            world.head.players[player].outcome = LOSS


cdef inline bint holds(World* world, const Ending* ending) noexcept nogil:
    cdef int kind, count, alive = 0, variety = 0
    cdef bint held
    if ending.test == TIMEOUT:
        return world.head.tick >= ending.limit
    for kind in range(ending.low, ending.high):
        count = ending.weights[kind] * (world.herds[kind].count - world.herds[kind].disabled)
        alive += count
        variety += count > 0
    if ending.test == HOLD_AT or ending.test == HOLD_ABOVE:
        held = alive == ending.limit if ending.test == HOLD_AT else alive > ending.limit
        # The endings before this one hear of a change only in the next tick.
        world.head.recount |= held != world.head.held
        world.head.held = held
        return False
    if world.head.held:
        return False
    if ending.test == AT_MOST:
        return alive <= ending.limit
    if ending.test == AT_LEAST:
        return alive >= ending.limit
    return alive == ending.limit and (ending.test == EXACTLY or variety == ending.variety)


cdef bint wins(const World* world, const Ending* ending, int player) noexcept nogil:
    cdef const Player* players = world.head.players
    cdef int index, last = world.tables.player_count - 1
    if ending.by_counters:  # the second player wins by matching the first
        for index in range(1, world.tables.counter_count):
            if world.head.counters[index] != world.head.counters[0]:
                return player == 0
        return player != 0
    if not ending.by_score:
        return ending.win[player]
    if players[0].score == 0 and players[last].score == 0:
        return False
    # GVGAI leaves a second player's score of zero out of the comparison.
    cdef double best = players[0].score
    if players[last].score != 0:
        best = max(best, players[last].score)
    return players[player].score == best
