"""The benchmark: one central script that reacts to what it sees."""

from libc.stdint cimport int16_t
from libc.string cimport memset

from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, FAR, MOST_CELLS, NOWHERE, SLOTS, Army, Orders, World, friendly,
    friends, is_land, own_cell, own_way, stance, worth,
)


cdef enum:
    RELIEF_REACH = 2  # turns
    TOWN_RELIEF_REACH = 4


cdef struct Script:
    const World* world
    const Army* armies
    int player
    Orders* orders
    Foes foes
    char[MOST_CELLS] claimed
    int16_t[MOST_CELLS] open  # the cells that were unclaimed when the armies began to expand
    int open_count


cdef class Scripted(Commander):
    """Scripted()\n--\n
    Defends what is attacked, attacks a weaker army next to it, or else takes the nearest land.

    It weighs terrain in a fight, sends no two armies for one cell, and walks round stronger foes.
    """

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        scripted_orders(&seen.world, player, orders)
        return 0


cdef void scripted_orders(const World* world, int player, Orders* orders) noexcept nogil:
    """For each army that has no order yet."""
    cdef Script script
    cdef int index, cell, slot, _
    cdef bint town = True
    script.world, script.player, script.orders = world, player, orders
    script.armies = world.players[player].armies
    count_foes(world, player, &script.foes)
    memset(script.claimed, 0, world.map.cell_count)
    for _ in range(2 if is_invaded(world, player) else 0):  # towns first
        for index in range(world.map.cell_count):
            cell = own_cell(world, player, index)
            if script.foes.soldiers[cell] and world.cells[cell].owner == player:
                if world.cells[cell].town == town:
                    relieve(&script, cell)
        town = False
    for slot in range(SLOTS):
        if is_free(&script, slot):
            strike(&script, slot)
    for slot in range(SLOTS):
        cell = script.armies[slot].cell
        if is_free(&script, slot) and is_unclaimed(&script, cell):
            orders.armies[slot], script.claimed[cell] = CONQUER, True
    script.open_count = 0
    for index in range(world.map.cell_count):
        cell = script.open[script.open_count] = own_cell(world, player, index)
        script.open_count += is_unclaimed(&script, cell)
    for slot in range(SLOTS):
        if is_free(&script, slot):
            expand(&script, slot)


cdef inline bint is_invaded(const World* world, int player) noexcept nogil:
    cdef int other, slot
    cdef const Army* army
    for other in range(world.head.player_count):
        for slot in range(0 if friends(world, player, other) else SLOTS):
            army = &world.players[other].armies[slot]
            if army.strength and world.cells[army.cell].owner == player:
                return True
    return False


cdef inline bint is_free(const Script* script, int slot) noexcept nogil:
    return script.armies[slot].strength and not script.orders.armies[slot]


cdef inline bint is_unclaimed(const Script* script, int cell) noexcept nogil:
    if script.claimed[cell] or script.foes.soldiers[cell]:
        return False
    return is_land(script.world.map, cell) and not friendly(script.world, script.player, cell)


cdef void relieve(Script* script, int cell) noexcept nogil:
    """Send the nearest armies, if together they outweigh the intruder."""
    cdef const World* world = script.world
    cdef int reach = TOWN_RELIEF_REACH if world.cells[cell].town else RELIEF_REACH
    cdef int turns, slot, sent = 0, power = 0
    cdef const Army* army
    for turns in range(reach + 1):
        for slot in range(SLOTS):
            army = &script.armies[slot]
            if power <= script.foes.power[cell] and is_free(script, slot):
                if army.rest + distance(world.map, army.cell, cell) == turns:
                    power += army.strength * stance(DEFEND)
                    sent |= 1 << slot
    for slot in range(SLOTS if power > script.foes.power[cell] else 0):
        if sent >> slot & 1:
            script.orders.armies[slot] = far_order(world, script.player, slot, DEFEND, cell)
            script.claimed[cell] = True


cdef void strike(Script* script, int slot) noexcept nogil:
    """Attack the largest adjacent army that this one would beat."""
    cdef const World* world = script.world
    cdef const Army* army = &script.armies[slot]
    cdef int index, way, cell, order, most = 0, target = NOWHERE
    for index in range(1, 1 if army.rest else 7):
        way = own_way(world, script.player, index)
        cell = world.map.tiles[army.cell].ways[way]
        if cell != NOWHERE and script.foes.soldiers[cell] > most and not script.claimed[cell]:
            order = step_order(world, script.player, slot, ATTACK, way)
            if army.strength * stance(order) > script.foes.power[cell]:
                most, target, script.orders.armies[slot] = script.foes.soldiers[cell], cell, order
    if target != NOWHERE:
        script.claimed[target] = True


cdef void expand(Script* script, int slot) noexcept nogil:
    """Make for the nearest open land, and among equals the richest."""
    cdef const World* world = script.world
    cdef const Army* army = &script.armies[slot]
    cdef int index, cell, rank, way, best = 100 * FAR, target = NOWHERE, chosen = 0
    for index in range(script.open_count):
        cell = script.open[index]
        if not script.claimed[cell]:
            rank = 100 * distance(world.map, army.cell, cell) - worth(world, cell)
            if rank < best:
                best, target = rank, cell
    if target != NOWHERE:
        script.claimed[target], best = True, FAR
        for index in range(1, 7):
            way = own_way(world, script.player, index)
            cell = world.map.tiles[army.cell].ways[way]
            if turns_via(world, cell, target) < best and not script.foes.soldiers[cell]:
                best, chosen = turns_via(world, cell, target), way
    script.orders.armies[slot] = step_order(world, script.player, slot, CONQUER, chosen)
