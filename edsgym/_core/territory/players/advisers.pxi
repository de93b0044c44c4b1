"""The agents beside the swarm: one owns the value map, one the danger map, and one the treaties."""

from libc.string cimport memset

from edsgym._core.territory.layout cimport (
    ATTACK_BONUS, DEFEND_BONUS, FAR, KEEP_WISH, MOST_CELLS, NOBODY, NOWHERE, PLAYING, RESOURCES,
    SLOTS, TOWN_WORTH, Army, Player, World, friendly, friends, points, span, treaty_for,
)


cdef enum:
    SUPPLY_TURNS = 4  # how far ahead the economist counts on its income
    COURTED = 4  # how many of its nearest neighbours the diplomat asks in turn
    EQUAL_ENOUGH = 70  # percent of its own points that an ally must have

cdef double SCARCITY = 3.5  # the extra worth, on the first turn, of a resource that has run out
cdef double BYSTANDERS = 0.1  # how much the foes near a cell count, besides the strongest


cdef void appraise(
    const World* world, int player, bint informed, bint weighs_needs, double* values
) noexcept nogil:
    """The economist values land by its points. Informed, it also counts a town's recruits."""
    cdef double[RESOURCES] supply, weights
    cdef double ahead = 1 - <double>world.head.turn / world.head.turns, mean = 0
    cdef int cell, resource, coming
    for resource in range(RESOURCES):  # in soldiers
        coming = SUPPLY_TURNS * income(world, player, resource)
        supply[resource] = max(0, world.players[player].stock[resource] + coming)
        supply[resource] = 1 + supply[resource] / price(resource)
        mean += supply[resource] / RESOURCES
    for resource in range(RESOURCES):
        weights[resource] = 1
        if weighs_needs:
            weights[resource] += SCARCITY * ahead * max(-0.5, 1 - supply[resource] / mean)
    for cell in range(world.map.cell_count):
        values[cell] = world.cells[cell].town * TOWN_WORTH * (1 + ahead * informed)
        for resource in range(RESOURCES):
            values[cell] += weights[resource] * world.map.tiles[cell].yields[resource]


cdef void assess(
    const World* world, int player, const Foes* foes, bint informed, bint spreads, int* danger
) noexcept nogil:
    """The strategist maps danger: the power in a cell, and that which could step into it.

    Uninformed, it spreads every army alike. Informed, it knows which cannot move, and that an army
    fights better on its own land.
    """
    cdef int[MOST_CELLS] strongest
    cdef const Army* army
    cdef int other, slot, way, cell, power
    memset(strongest, 0, world.map.cell_count * sizeof(int))
    memset(danger, 0, world.map.cell_count * sizeof(int))
    for other in range(world.head.player_count if spreads else 0):
        for slot in range(0 if friends(world, player, other) else SLOTS):
            army = &world.players[other].armies[slot]
            if not army.strength or (informed and army.rest):
                continue
            for way in range(1, 7):
                cell = world.map.tiles[army.cell].ways[way]
                if cell != NOWHERE:
                    power = army.strength * ATTACK_BONUS
                    if informed and friendly(world, other, cell):
                        power = army.strength * DEFEND_BONUS
                    danger[cell] += power
                    strongest[cell] = max(strongest[cell], power)
    for cell in range(world.map.cell_count):
        power = max(strongest[cell], foes.power[cell])
        danger[cell] = power + <int>(BYSTANDERS * (danger[cell] + foes.power[cell] - power))


cdef int propose_treaty(const World* world, int player) noexcept nogil:
    """The diplomat courts a neighbour of its own size, and leaves one who would cost it the win."""
    cdef const Player* realm = &world.players[player]
    if realm.ally != NOBODY:
        return treaty_for(world, player, player) if better_alone(world, player) else KEEP_WISH
    cdef int chosen = nearest(world, player, True, 0), rank = world.head.turn // 2 % COURTED
    if world.head.turn + 1 == world.head.turns and lead(world, player) > 0:
        return treaty_for(world, player, player)
    if chosen == NOBODY and world.head.turn % 2:  # an offer stays a turn, to be answered
        return KEEP_WISH
    while chosen == NOBODY and rank >= 0:
        chosen = nearest(world, player, False, rank)
        rank -= 1
    return treaty_for(world, player, player if chosen == NOBODY else chosen)


cdef bint better_alone(const World* world, int player) noexcept nogil:
    cdef int other
    cdef bint leads = points(world, player) > points(world, world.players[player].ally)
    for other in range(world.head.player_count):
        if not friends(world, player, other):
            leads &= points(world, player) > standing(world, other)
    return leads and lead(world, player) <= 0 and world.head.turn + 1 == world.head.turns


cdef int nearest(const World* world, int player, bint suitors_only, int rank) noexcept nogil:
    """The free player of fair size whose home is that many from the nearest, or NOBODY."""
    cdef const Player* realm
    cdef int _, other, key, best, chosen = NOBODY, passed = -1
    for _ in range(rank + 1):
        best, chosen = FAR * FAR, NOBODY
        for other in range(world.head.player_count):
            realm = &world.players[other]
            if other == player or realm.status != PLAYING or realm.ally != NOBODY:
                continue
            if 100 * points(world, other) < EQUAL_ENOUGH * points(world, player):
                continue
            key = span(world.map, realm.home, world.players[player].home) * FAR + realm.home
            if passed < key < best and (realm.wish == player or not suitors_only):
                best, chosen = key, other
        passed = best
    return chosen
