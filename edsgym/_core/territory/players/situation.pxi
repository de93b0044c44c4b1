"""How an army of the swarm scores a target, and how it takes a step towards the one agreed on."""

from libc.math cimport INFINITY
from libc.string cimport memset

from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, MOST_CELLS, NOBODY, NOWHERE, NO_ORDER, SLOTS, Army, Map, Orders, World,
    allowed, cover, friendly, garrison, garrison_left, is_land, kind_of, own_cell, own_way, stance,
    way_of,
)


cdef struct Situation:
    const World* world
    int player, parts
    bint spreads_value
    int[SLOTS] slots
    Unit[SLOTS] units
    Talks talks

    # By cell.
    Foes foes
    double[MOST_CELLS] values
    double[MOST_CELLS] gains  # from conquering it
    char[MOST_CELLS] left_to_ally
    int[MOST_CELLS] danger  # in hundredths of a soldier
    signed char[SLOTS][MOST_CELLS] first_ways  # of each unit's best route there

    # By target, which is a cell as the player numbers them.
    double[SLOTS * MOST_CELLS] scores
    double[MOST_CELLS] needs
    char[MOST_CELLS] taken


cdef inline const Army* army_of(const Situation* now, int unit) noexcept nogil:
    return &now.world.players[now.player].armies[now.slots[unit]]


cdef enum:
    UNKNOWN = -1

# Found by an evolution strategy against Scripted on maps 1,000,000 and up, and rounded.
# What a target is worth, in points:
cdef double LAST_TOWN = 60
cdef double GUARDING = 0.1  # of the value of a cell that is only threatened
cdef double CONTESTED = 3.5  # of the value of a cell that a foe stands on
cdef double PER_FOE = 0.2
cdef double NEARBY = 0.1  # of the value of the cells around
cdef double ON_THE_WAY = 0.5  # of the value of the cells along the route
cdef double UNFINISHED = 0.4  # of the part of a siege that there is still time for
cdef double STALENESS = 0.7  # for each turn in which a foe can move on
cdef double OUTMATCHED = 0.2  # of an attack that the unit would lose alone
# What it costs, in turns of siege:
cdef double OVERHEAD = 0.75
cdef double MARCHING = 8
cdef double BOGGED = 4
# When a unit calls for help:
cdef double MARGIN = 1.3  # over the danger
cdef double LONG_SIEGE = 6  # turns
# What a single step gains or loses, in points:
cdef double KEEPING_ON = 10
cdef double PER_SOLDIER_LOST = 4
cdef double DANGEROUS_ROUTE = 1


cdef int purpose(const Situation* now, int cell) noexcept nogil:
    """The type of an intent on this cell."""
    if not is_land(now.world.map, cell):
        return NO_ORDER
    if now.foes.soldiers[cell]:
        return ATTACK
    if not friendly(now.world, now.player, cell):
        return NO_ORDER if now.left_to_ally[cell] else CONQUER
    return DEFEND if now.danger[cell] and now.world.cells[cell].owner == now.player else NO_ORDER


cdef inline double stake(const Situation* now, int cell) noexcept nogil:
    """What losing one of its own cells would cost."""
    cdef bint last_town = now.world.cells[cell].town and now.world.players[now.player].towns == 1
    return now.values[cell] + LAST_TOWN * last_town


cdef inline double prize(const Situation* now, int cell, int kind) noexcept nogil:
    cdef double near = 0
    cdef int way, other
    if kind == DEFEND:
        return GUARDING * stake(now, cell)
    if kind == ATTACK:
        near = stake(now, cell) if friendly(now.world, now.player, cell) else now.gains[cell]
        return PER_FOE * now.foes.soldiers[cell] + CONTESTED * near
    for way in range(1, 7 if now.spreads_value else 1):
        other = now.world.map.tiles[cell].ways[own_way(now.world, now.player, way)]
        near += 0 if other == NOWHERE else now.gains[other]
    near *= 1 - <double>now.world.head.turn / now.world.head.turns
    return now.gains[cell] + NEARBY * near


cdef inline int next_bonus(const Situation* now, int cell, int kind) noexcept nogil:
    """What a soldier counts for on arriving there, in percent."""
    return stance(DEFEND if friendly(now.world, now.player, cell) else kind + 1)


cdef void list_gains(Situation* now) noexcept nogil:
    """Two allies cannot share a siege, so a cell that the other stands on is left to it."""
    cdef const World* world = now.world
    cdef int slot, cell, ally = world.players[now.player].ally
    memset(now.left_to_ally, 0, world.map.cell_count)
    for slot in range(0 if ally == NOBODY else SLOTS):
        cell = world.players[ally].armies[slot].cell
        if world.players[ally].armies[slot].strength and world.cells[cell].besieger != now.player:
            now.left_to_ally[cell] = True
    for cell in range(world.map.cell_count):
        now.gains[cell] = now.values[cell]
        if now.left_to_ally[cell] or friendly(world, now.player, cell):
            now.gains[cell] = 0


cdef void score_targets(Situation* now) noexcept nogil:
    cdef const World* world = now.world
    cdef double[MOST_CELLS] loot
    cdef int unit, target, cell, kind, count = world.map.cell_count
    cdef double reward
    list_gains(now)
    for unit in range(now.talks.unit_count):
        memset(now.first_ways[unit], UNKNOWN, count)
        plan_routes(now, unit, loot)
        for target in range(count):
            now.scores[unit * count + target] = loot[own_cell(world, now.player, target)]
    for target in range(count):
        cell = own_cell(world, now.player, target)
        kind = purpose(now, cell)
        reward = prize(now, cell, kind) if kind else 0
        now.needs[target] = MARGIN * now.danger[cell] / next_bonus(now, cell, kind)
        if kind == CONQUER:
            now.needs[target] = max(
                now.needs[target], garrison_left(world, now.player, cell) / LONG_SIEGE
            )
        for unit in range(now.talks.unit_count):
            now.scores[unit * count + target] = -INFINITY if kind == NO_ORDER else score_target(
                now, unit, cell, kind, reward, now.scores[unit * count + target]
            )


cdef inline double score_target(
    const Situation* now, int unit, int cell, int kind, double reward, double loot
) noexcept nogil:
    """Reward for each turn spent, cut by the odds: so a risk is taken only for a large reward."""
    cdef const World* world = now.world
    cdef const Army* army = army_of(now, unit)
    cdef bint stays = cell == army.cell
    cdef int arrival = 1 if stays else army.rest + distance(world.map, army.cell, cell), work = 1
    cdef int bogged = army.rest + 1 if stays else world.map.tiles[cell].cost
    cdef int turns_left = world.head.turns - world.head.turn
    cdef double power = army.strength * next_bonus(now, cell, kind), odds = 1
    if kind == CONQUER:
        work = (garrison_left(world, now.player, cell) + army.strength - 1) // army.strength
    else:
        reward /= 1 + STALENESS * (arrival - 1)
    if arrival + work - 1 > turns_left:
        reward *= 0 if arrival > turns_left else UNFINISHED * (turns_left - arrival + 1) / work
    if stays:
        power *= cover(world, cell) / 100.0
    if power <= now.danger[cell]:
        odds = (OUTMATCHED if kind == ATTACK else 1) * power / now.danger[cell]
    bogged = max(0, min(bogged, turns_left - arrival + 1) - work)
    reward += ON_THE_WAY * max(loot, 0.0)
    return odds * reward / (OVERHEAD + MARCHING * (arrival - 1) + work + BOGGED * bogged)


cdef void plan_routes(Situation* now, int unit, double* loot) noexcept nogil:
    cdef int cell
    now.first_ways[unit][army_of(now, unit).cell], loot[army_of(now, unit).cell] = 0, 0
    for cell in range(now.world.map.cell_count):
        loot[cell] = route(now, unit, cell, loot) if is_land(now.world.map, cell) else 0


cdef double route(Situation* now, int unit, int cell, double* loot) noexcept nogil:
    """Of the shortest paths to a cell, find the one with most to take and least to fear."""
    if now.first_ways[unit][cell] != UNKNOWN:
        return loot[cell]
    cdef const Map* map = now.world.map
    cdef const Army* army = army_of(now, unit)
    cdef int index, way, before, turns = distance(map, army.cell, cell)
    cdef double total
    loot[cell] = -INFINITY
    for index in range(1, 7):
        way = own_way(now.world, now.player, index)
        before = map.tiles[cell].ways[way]
        if before == army.cell:
            now.first_ways[unit][cell], loot[cell] = (way + 2) % 6 + 1, 0
            break
        if before == NOWHERE or distance(map, army.cell, before) + map.tiles[before].cost != turns:
            continue
        total = route(now, unit, before, loot)
        if now.danger[before] >= 100 * army.strength:
            total -= DANGEROUS_ROUTE
        elif now.spreads_value:
            if army.strength * map.tiles[before].cost >= garrison(now.world, before):
                total += now.gains[before]
        if total > loot[cell]:
            loot[cell], now.first_ways[unit][cell] = total, now.first_ways[unit][before]
    return loot[cell]


cdef inline int goal_of(const Situation* now, int unit, int order) noexcept nogil:
    return now.world.map.tiles[army_of(now, unit).cell].ways[way_of(order)]


cdef inline double power_of(const Situation* now, int unit, int order) noexcept nogil:
    cdef const Army* army = army_of(now, unit)
    cdef int ground = 100 if way_of(order) else cover(now.world, army.cell)
    return army.strength * stance(order) * ground / 100.0


cdef bint in_peril(const Situation* now, const int* steps, int unit, int order) noexcept nogil:
    """Whether the danger outweighs it, even with those who take their step to the same cell."""
    cdef int other, cell = goal_of(now, unit, order)
    cdef double power = power_of(now, unit, order)
    for other in range(now.talks.unit_count):
        if other != unit and goal_of(now, other, steps[other]) == cell:
            power += power_of(now, other, steps[other])
    return power <= now.danger[cell]


cdef void carry_out(const Situation* now, Orders* orders) noexcept nogil:
    """Each unit steps along its route, unless too few come with it for the danger there."""
    cdef int[SLOTS] steps
    cdef int _, unit, target, cell, kind, way
    for unit in range(now.talks.unit_count):
        target, kind, way = now.units[now.units[unit].follows].target, CONQUER, 0
        if target != NO_TARGET:
            cell = own_cell(now.world, now.player, target)
            way = 0 if army_of(now, unit).rest else now.first_ways[unit][cell]
        if now.foes.soldiers[now.world.map.tiles[army_of(now, unit).cell].ways[way]]:
            kind = ATTACK
        steps[unit] = step_order(now.world, now.player, now.slots[unit], kind, way)
    for _ in range(2):  # one unit's doubts may leave another alone
        for unit in range(now.talks.unit_count):
            if in_peril(now, steps, unit, steps[unit]):
                steps[unit] = wariest(now, steps, unit)
    for unit in range(now.talks.unit_count):
        orders.armies[now.slots[unit]] = steps[unit]


cdef int wariest(const Situation* now, const int* steps, int unit) noexcept nogil:
    """The order with the best balance of what it gains at once and what it may lose."""
    cdef const Army* army = army_of(now, unit)
    cdef int index, order, cell, chosen = steps[unit]
    cdef double merit, best = -INFINITY
    for index in range(DEFEND, ATTACK + 7):
        order = kind_of(index) + own_way(now.world, now.player, way_of(index))
        if not allowed(now.world, now.player, now.slots[unit], order):
            continue
        cell = goal_of(now, unit, order)
        merit = KEEPING_ON * (cell == goal_of(now, unit, steps[unit]))
        merit -= PER_SOLDIER_LOST * army.strength * in_peril(now, steps, unit, order)
        if kind_of(order) == CONQUER:
            merit += now.gains[cell] * min(
                1.0, <double>army.strength / garrison_left(now.world, now.player, cell)
            )
        if power_of(now, unit, order) > now.foes.power[cell]:
            merit += PER_FOE * now.foes.soldiers[cell]
        if merit > best:
            best, chosen = merit, order
    return chosen
