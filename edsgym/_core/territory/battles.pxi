"""Armies march, fight and besiege. Each stage reads one position, so no army acts first."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t
from libc.string cimport memset

from edsgym._core.territory.land cimport lift_siege, transfer
from edsgym._core.territory.layout cimport (
    CONQUER, FALLEN_FOR_A_POINT, FOUGHT, HIDDEN, MOST_PLAYERS, NOBODY, NO_ORDER, PRESSED, SLOTS,
    Army, Cell, World, cover, garrison, kind_of, stance, way_of,
)


cdef struct March:
    Army* army
    int player, side, origin, goal
    int field  # marches with the same field meet


cdef void clash(World* world) noexcept nogil:
    cdef March[MOST_PLAYERS * SLOTS] marches
    cdef March* march
    cdef int index, cell, count = muster(world, marches), cells = world.map.cell_count
    for cell in range(cells):
        world.cells[cell].marks &= HIDDEN

    for index in range(count):  # on the border between two cells
        march = &marches[index]
        march.field = min(march.origin, march.goal) * cells + max(march.origin, march.goal)
    meet(world, marches, count, True)
    for index in range(count):
        marches[index].field = marches[index].goal
    meet(world, marches, count, False)

    for index in range(count):
        march = &marches[index]
        if march.army.strength and kind_of(march.army.order) == CONQUER:
            if not world.cells[march.goal].marks & PRESSED:
                besiege(world, march, count - index)
    for cell in range(cells):
        if not world.cells[cell].marks & PRESSED:
            lift_siege(world, cell)
    for index in range(count):
        arrive(world, &marches[index])


cdef inline int muster(World* world, March* marches) noexcept nogil:
    cdef int player, slot, ally, count = 0
    cdef Army* army
    for player in range(world.head.player_count):
        ally = world.players[player].ally
        for slot in range(SLOTS):
            army = &world.players[player].armies[slot]
            if army.strength:
                marches[count].army, marches[count].player = army, player
                marches[count].side = player if ally == NOBODY else min(player, ally)
                marches[count].origin = army.cell
                marches[count].goal = world.map.tiles[army.cell].ways[way_of(army.order)]
                count += 1
    return count


cdef void meet(World* world, March* marches, int count, bint on_border) noexcept nogil:
    cdef March* present[MOST_PLAYERS * SLOTS]
    cdef March* first
    cdef int index, other, size
    cdef bint hostile, facing
    for index in range(count):
        first = &marches[index]
        if first.field < 0 or not first.army.strength:
            continue
        present[0], size, hostile, facing = first, 1, False, not on_border
        for other in range(index + 1, count):
            if marches[other].field == first.field and marches[other].army.strength:
                marches[other].field = -1
                hostile |= marches[other].side != first.side
                facing |= marches[other].goal != first.goal
                present[size] = &marches[other]
                size += 1
        if hostile and facing:
            fight(world, present, size)


cdef void fight(World* world, March** present, int count) noexcept nogil:
    """Lanchester's square law: the strongest side is left with the root of its surplus."""
    cdef int64_t[MOST_PLAYERS] power, winning
    cdef int64_t fallen = 0, winners = 0, squares = 0, best = 0
    cdef int index, side, victor = 0
    cdef March* march
    memset(power, 0, sizeof(power))
    memset(winning, 0, sizeof(winning))
    for index in range(count):
        march = present[index]
        power[march.side] += <int64_t>march.army.strength * stance(march.army.order) * (
            cover(world, march.goal) if march.goal == march.origin else 100
        ) // 25  # exact, and small enough to square
        world.cells[march.goal].marks |= FOUGHT
    for side in range(world.head.player_count):
        squares += power[side] * power[side]
        if power[side] * power[side] > best:
            best, victor = power[side] * power[side], side
    cdef double share = sqrt(<double>max(0, 2 * best - squares) / best)
    for index in range(count):
        march = present[index]
        if march.side == victor and share > 0:
            winning[march.player] += march.army.strength
            winners += march.army.strength
            march.army.strength = max(1, <int>(march.army.strength * share + 0.5))
        else:
            fallen += march.army.strength
            march.army.strength = 0
    for index in range(world.head.player_count):  # allies share by the soldiers they brought
        if winning[index]:
            world.players[index].battle_points += (
                fallen * winning[index] // (winners * FALLEN_FOR_A_POINT)
            )


cdef void besiege(World* world, const March* marches, int count) noexcept nogil:
    """Those left in a cell are one player or two allies, of whom only the stronger gets on."""
    cdef int index, cell = marches[0].goal, player = marches[0].player, own = 0, allied = 0
    cdef Cell* ground = &world.cells[cell]
    for index in range(count):
        if marches[index].goal == cell and kind_of(marches[index].army.order) == CONQUER:
            if marches[index].player == player:
                own += marches[index].army.strength
            else:
                allied += marches[index].army.strength
    ground.marks |= PRESSED
    if allied > own:
        player = world.players[player].ally
    if allied == own or ground.besieger != player:
        lift_siege(world, cell)
    if allied == own:
        return
    if ground.siege + max(own, allied) >= garrison(world, cell):
        transfer(world, cell, player)
    else:
        ground.besieger = player
        ground.siege += max(own, allied)


cdef inline void arrive(const World* world, const March* march) noexcept nogil:
    cdef Army* army = march.army
    if not army.strength:
        memset(army, 0, sizeof(Army))
        return
    if march.goal != march.origin:
        army.cell, army.rest = march.goal, world.map.tiles[march.goal].cost - 1
    elif army.rest:
        army.rest -= 1
    army.last_order, army.order = army.order, NO_ORDER
