"""The benchmark: one central script that reacts to what it sees."""

from libc.stdint cimport int16_t
from libc.string cimport memmove, memset

from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, FAR, MOST_CELLS, MOST_PLAYERS, NOBODY, NOWHERE, SLOTS, TOWN_WORTH,
    WATER, Army, Cell, Map, Orders, Tile, World, friendly, friends, is_land, own_cell, own_way,
    stance,
)


cdef enum:
    RELIEF_REACH = 2  # turns
    TOWN_RELIEF_REACH = 4
    RANK_SHIFT = 11  # a rank's low bits are the player's number for the cell, which settles ties
    TAKEN = 1 << 30


cdef struct Script:
    const World* world
    const Army* armies
    int player
    Orders* orders
    Foes foes
    char[MOST_CELLS] claimed
    int[MOST_CELLS] ranks  # of land to expand into, apart from its distance; the lowest is taken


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
    cdef int index, cell, slot
    cdef int[MOST_PLAYERS * SLOTS] invaded
    script.world, script.player, script.orders = world, player, orders
    script.armies = world.players[player].armies
    count_foes(world, player, &script.foes)
    memset(script.claimed, 0, world.map.cell_count)
    for index in range(list_invaded(world, player, invaded)):
        relieve(&script, own_cell(world, player, invaded[index] % MOST_CELLS))
    for slot in range(SLOTS):
        if is_free(&script, slot):
            strike(&script, slot)
    for slot in range(SLOTS):
        cell = script.armies[slot].cell
        if is_free(&script, slot) and is_unclaimed(&script, cell):
            orders.armies[slot], script.claimed[cell] = CONQUER, True
    rank_land(&script)
    for slot in range(SLOTS):
        if is_free(&script, slot):
            expand(&script, slot)


cdef inline void rank_land(Script* script) noexcept nogil:
    cdef const World* world = script.world
    cdef const Tile* tiles = world.map.tiles
    cdef const Cell* cells = world.cells
    cdef int cell, rank, closed, player = script.player, ally = world.players[player].ally
    cdef int first = own_cell(world, player, 0), step = -1 if first else 1, taken = TAKEN
    ally = player if ally == NOBODY else ally
    for cell in range(world.map.cell_count):  # with no branch, as each would be a guess
        rank = tiles[cell].worth + TOWN_WORTH * cells[cell].town
        rank = first + step * cell - (rank << RANK_SHIFT)
        closed = (cells[cell].owner == player) | (cells[cell].owner == ally)
        closed |= (tiles[cell].terrain >= WATER) | script.claimed[cell]
        closed |= script.foes.soldiers[cell] != 0
        script.ranks[cell] = rank + closed * (taken - rank)


cdef inline int nearest_open(const Script* script, int source) noexcept nogil:
    """And among equals the richest, or NOWHERE."""
    cdef const Map* map = script.world.map
    cdef const int16_t* row = map.distances + source * map.cell_count
    cdef int cell, turns, here, rank = TAKEN, least = 1
    cdef int farthest = 4000, per_turn = 100 << RANK_SHIFT
    for cell in range(map.cell_count):  # all in ints, so that the compiler takes four at a time
        turns = row[cell]
        here = script.ranks[cell] + per_turn * min(turns, farthest)
        rank, least = min(rank, here), min(least, turns)
    if least == 0:  # not yet measured
        measure(map, source, source)
        return nearest_open(script, source)
    if rank == TAKEN:
        return NOWHERE
    return own_cell(script.world, script.player, rank & ((1 << RANK_SHIFT) - 1))


cdef inline int list_invaded(const World* world, int player, int* keys) noexcept nogil:
    """Its cells that hold a foe, each once: the towns first, and then in its own order."""
    cdef int other, slot, key, place, count = 0
    cdef const Army* army
    for other in range(world.head.player_count):
        for slot in range(0 if friends(world, player, other) else SLOTS):
            army = &world.players[other].armies[slot]
            if not army.strength or world.cells[army.cell].owner != player:
                continue
            key, place = own_cell(world, player, army.cell), 0
            key += 0 if world.cells[army.cell].town else MOST_CELLS
            while place < count and keys[place] < key:
                place += 1
            if place == count or keys[place] != key:
                memmove(keys + place + 1, keys + place, (count - place) * sizeof(int))
                keys[place], count = key, count + 1
    return count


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
    """Make for the nearest open land."""
    cdef const World* world = script.world
    cdef const Army* army = &script.armies[slot]
    cdef int index, cell, way, best = 64 * FAR, target = nearest_open(script, army.cell), chosen = 0
    if target != NOWHERE:
        script.ranks[target] = TAKEN
        for index in range(1, 7):
            way = own_way(world, script.player, index)
            cell = world.map.tiles[army.cell].ways[way]
            if cell != NOWHERE and not script.foes.soldiers[cell]:
                best = min(best, 64 * turns_via(world, cell, target) + 8 * index + way)
        chosen = best & 7
    script.orders.armies[slot] = step_order(world, script.player, slot, CONQUER, chosen)
