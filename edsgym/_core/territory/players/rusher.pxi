"""The player that rushes the enemy's towns."""

from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, FAR, FIRST_ARMIES, HIDDEN, NOBODY, NOWHERE, PLAYING, Army, Orders, World,
    friends, own_cell, stance,
)

cdef int RAIDERS = FIRST_ARMIES  # the slots whose armies rush


cdef class Rusher(Commander):
    """Rusher()\n--\n
    Marches its first armies together on the enemy's towns. The rest play as Scripted."""

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        rusher_orders(&seen.world, player, orders)
        return 0


cdef void rusher_orders(const World* world, int player, Orders* orders) noexcept nogil:
    cdef const Army* armies = world.players[player].armies
    cdef int slot, leader = 0, town = NOWHERE
    for slot in range(RAIDERS):
        if armies[slot].strength > armies[leader].strength:
            leader = slot
    if armies[leader].strength:
        town = nearest_enemy_town(world, player, armies[leader].cell)
    if town != NOWHERE:
        march_on(world, player, leader, town, orders)
    scripted_orders(world, player, orders)


cdef int nearest_enemy_town(const World* world, int player, int start) noexcept nogil:
    """In fog, a home that is out of sight counts as one."""
    cdef int index, cell, other, owner, best = FAR, town = NOWHERE
    for index in range(world.map.cell_count):
        cell = own_cell(world, player, index)
        owner = world.cells[cell].owner if world.cells[cell].town else NOBODY
        for other in range(world.head.player_count if world.cells[cell].marks & HIDDEN else 0):
            if world.players[other].status == PLAYING and world.players[other].home == cell:
                owner = other
        if owner != NOBODY and not friends(world, player, owner):
            if distance(world.map, start, cell) < best:
                best, town = distance(world.map, start, cell), cell
    return town


cdef void march_on(
    const World* world, int player, int leader, int town, Orders* orders
) noexcept nogil:
    """Those with the leader take its step, if together they would win there. Others follow it."""
    cdef const Army* armies = world.players[player].armies
    cdef int slot, here = armies[leader].cell, soldiers = 0, rest = 0
    cdef Foes foes
    count_foes(world, player, &foes)
    for slot in range(RAIDERS):
        if armies[slot].cell == here:
            soldiers, rest = soldiers + armies[slot].strength, max(rest, armies[slot].rest)
    cdef int way = 0 if rest else way_towards(world, player, here, town)
    cdef int ahead = world.map.tiles[here].ways[way]
    cdef int order = step_order(
        world, player, leader, ATTACK if foes.soldiers[ahead] else CONQUER, way
    )
    if soldiers * stance(order) <= foes.power[ahead]:
        order = step_order(world, player, leader, CONQUER, 0)
    for slot in range(RAIDERS):
        if armies[slot].strength and armies[slot].cell == here:
            orders.armies[slot] = order
        elif armies[slot].strength and distance(world.map, armies[slot].cell, here) <= 2:
            orders.armies[slot] = far_order(world, player, slot, CONQUER, here)
