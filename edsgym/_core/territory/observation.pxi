"""A player's observation, from its own side of the map and through its own fog."""

from libc.math cimport fmax, fmin
from libc.stdint cimport int8_t
from libc.string cimport memcpy, memset

from edsgym._core.arrays cimport data_of
from edsgym._core.territory.layout cimport (
    HIDDEN, MOST_CELLS, NOBODY, NOWHERE, PLAYING, RESOURCES, SLOTS, Army, Cell, Map, Player, World,
    cover, friendly, friends, garrison_left, is_capital, is_land, own_cell, own_way, points,
    soldiers, worth,
)

import numpy as np

from edsgym._core.territory import records

cdef int[2] YIELD_STEPS = [1, 3]
cdef int[5] STRENGTH_STEPS = [1, 8, 12, 18, 30]
# These spare a batch's step many divisions.
cdef float[4] THIRDS = [count / 3.0 for count in range(4)]
cdef float[41] FORTIETHS = [count / 40.0 for count in range(41)]

PLANES = (
    "plain", "forest", "hills", "mountain", "town", "capital", "own land", "allied land",
    "enemy land", "own siege", "other siege", "hidden",
    *[f"{name} >= {step}" for name in records.RESOURCES for step in YIELD_STEPS],
    *[f"{side} soldiers >= {step}" for side in ("friendly", "enemy") for step in STRENGTH_STEPS],
    *[f"army {slot}" for slot in range(SLOTS)],
)

cdef enum:
    TOWN_PLANE = 4
    SCENERY_PLANES = 12  # those of terrain and yields, which a map keeps
    YIELD_PLANES = 12
    STRENGTH_PLANES = 20
    SLOT_PLANES = 30
    OF_AN_ARMY = 5
    OF_A_WAY = 6
    OF_ONESELF = 10
    OF_A_PLAYER = 7
    ARMY_NUMBERS = SLOTS * (OF_AN_ARMY + 7 * OF_A_WAY)


cdef struct Sizes:  # of an observation's parts, in bytes
    int armies, planes, totals


cdef struct Troops:
    int[MOST_CELLS] friendly, hostile


cdef inline float part(double amount, double whole) noexcept:
    return <float>fmin(fmax(amount / whole, 0), 1)


def observe(State state not None, player, *, bint fog=True):
    """Fresh arrays: "map" planes of 0 and 1, and "armies" and "totals" scaled from 0 to 1.

    With `fog=False` nothing is hidden, even in a game with fog.
    """
    cdef int viewer = state.player_number(player)
    cdef State seen = state.view(viewer) if fog else state.clone()
    cdef const World* world = &seen.world
    planes = np.empty((len(PLANES), world.map.width, world.map.width), np.int8)
    armies = np.empty(ARMY_NUMBERS, np.float32)
    totals = np.empty(sizes_of(world).totals // sizeof(float), np.float32)
    fill_observation(
        world, viewer, <float*>data_of(armies), <int8_t*>data_of(planes), <float*>data_of(totals)
    )
    return {"armies": armies, "map": planes, "totals": totals}


cdef inline Sizes sizes_of(const World* world) noexcept:
    return Sizes(
        ARMY_NUMBERS * sizeof(float),
        (SLOT_PLANES + SLOTS) * world.map.cell_count,
        (OF_ONESELF + OF_A_PLAYER * world.head.player_count) * sizeof(float),
    )


cdef void fill_observation(
    const World* world, int viewer, float* armies, int8_t* planes, float* totals
) noexcept:
    cdef int other, slot
    cdef const Army* army
    cdef Troops troops
    memset(troops.friendly, 0, world.map.cell_count * sizeof(int))
    memset(troops.hostile, 0, world.map.cell_count * sizeof(int))
    for other in range(world.head.player_count):
        for slot in range(SLOTS):
            army = &world.players[other].armies[slot]
            if friends(world, viewer, other):
                troops.friendly[army.cell] += army.strength
            else:
                troops.hostile[army.cell] += army.strength
    memset(armies, 0, sizes_of(world).armies)
    memset(planes, 0, sizes_of(world).planes)
    fill_planes(world, viewer, &troops, planes)
    fill_armies(world, viewer, &troops, armies)
    fill_totals(world, viewer, totals)


cdef void draw_scenery(Map* map) noexcept:
    """Into zeros: the right way up, and then turned half round."""
    cdef int cell, index, size = map.cell_count
    cdef int8_t* spots[2]
    cdef int8_t* spot
    for cell in range(size):
        spots = [map.scenery + cell, map.scenery + (SCENERY_PLANES + 1) * size - 1 - cell]
        for spot in spots[: 2 * is_land(map, cell)]:
            spot[map.tiles[cell].terrain * size] = 1
            for index in range(2 * RESOURCES):
                spot[(TOWN_PLANE + index) * size] = (
                    map.tiles[cell].yields[index // 2] >= YIELD_STEPS[index % 2]
                )


cdef void fill_planes(
    const World* world, int viewer, const Troops* troops, int8_t* planes
) noexcept:
    cdef int cell, index, other, slot, size = world.map.cell_count
    cdef int first = own_cell(world, viewer, 0), step = -1 if first else 1
    cdef int ally = world.players[viewer].ally
    cdef Cell ground
    cdef const Army* army
    cdef int8_t* spot
    cdef const int8_t* scenery = world.map.scenery + (step < 0) * SCENERY_PLANES * size
    memcpy(planes, scenery, TOWN_PLANE * size)
    memcpy(planes + YIELD_PLANES * size, scenery + TOWN_PLANE * size, 2 * RESOURCES * size)
    for cell in range(size):  # with no branch, as each would be a guess
        ground, spot = world.cells[cell], planes + TOWN_PLANE * size + first + step * cell
        index = 4 - (ground.owner == ally) - 2 * (ground.owner == viewer)
        spot[0], spot[index * size] = ground.town, ground.owner != NOBODY
        spot[(5 + (ground.besieger != viewer)) * size] = ground.besieger != NOBODY
        spot[7 * size] = ground.marks & HIDDEN != 0
    for other in range(world.head.player_count):
        cell = world.players[other].capital
        if cell != NOWHERE and is_capital(world, cell):
            planes[(TOWN_PLANE + 1) * size + first + step * cell] = 1
        for slot in range(SLOTS):
            army = &world.players[other].armies[slot]
            cell = army.cell
            spot = planes + STRENGTH_PLANES * size + first + step * cell
            for index in range(5 if army.strength else 0):
                spot[index * size] = troops.friendly[cell] >= STRENGTH_STEPS[index]
                spot[(5 + index) * size] = troops.hostile[cell] >= STRENGTH_STEPS[index]
    for index in range(SLOTS):
        army = &world.players[viewer].armies[index]
        if army.strength:
            planes[(SLOT_PLANES + index) * size + own_cell(world, viewer, army.cell)] = 1


cdef void fill_armies(const World* world, int viewer, const Troops* troops, float* out) noexcept:
    cdef const Army* army
    cdef float* row
    cdef int slot, way, cell, last = world.map.width - 1
    for slot in range(SLOTS):
        army = &world.players[viewer].armies[slot]
        if not army.strength:
            continue
        row, cell = out + slot * (OF_AN_ARMY + 7 * OF_A_WAY), own_cell(world, viewer, army.cell)
        row[0], row[1], row[2] = 1, part(army.strength, 40), part(army.rest, 2)
        row[3] = part(world.map.tiles[cell].column, last)
        row[4] = part(world.map.tiles[cell].row, last)
        row += OF_AN_ARMY
        for way in range(7):
            cell = world.map.tiles[army.cell].ways[own_way(world, viewer, way)]
            if cell != NOWHERE:
                if not friendly(world, viewer, cell):
                    row[0] = part(worth(world, cell), 12)
                    row[1] = part(army.strength, garrison_left(world, viewer, cell))
                row[2] = THIRDS[world.map.tiles[cell].cost]
                row[3] = min(cover(world, cell) - 100, 100) // 25 * <float>0.25
                row[4] = FORTIETHS[min(troops.friendly[cell], 40)]
                if troops.hostile[cell]:
                    row[5] = part(troops.hostile[cell], 2 * army.strength)
            row += OF_A_WAY


cdef void fill_totals(const World* world, int viewer, float* out) noexcept:
    cdef const Player* realm = &world.players[viewer]
    cdef int index, other, count = world.head.player_count
    cdef double share = 0.75 * world.map.cell_count / count  # about a player's share of the cells
    out[0] = part(world.head.turn, world.head.turns)
    out[1] = part(lead(world, viewer) + 8 * share, 16 * share)
    for index in range(RESOURCES):
        out[2 + index] = part(realm.stock[index], 100)
        out[2 + RESOURCES + index] = part(income(world, viewer, index) + 20, 100)
    out += OF_ONESELF
    for index in range(count):
        other = (viewer + index) % count
        out[0] = world.players[other].status == PLAYING
        out[1] = part(points(world, other), 12 * share)
        out[2] = part(world.players[other].territory, 2 * share)
        out[3] = part(soldiers(world, other), 300)
        out[4], out[5] = realm.ally == other, realm.wish == other
        out[6] = world.players[other].wish == viewer
        out += OF_A_PLAYER
