"""Fog of war: what a player cannot see is erased from its copy of the position."""

from libc.string cimport memset

from edsgym._core.territory.land cimport transfer
from edsgym._core.territory.layout cimport (
    HIDDEN, MOST_CELLS, NOBODY, NOWHERE, PLAYING, SLOTS, Army, Map, Player, World, friendly,
    friends, is_land, span,
)


cdef enum:
    ARMY_SIGHT = 2
    LAND_SIGHT = 1


cdef void look(const Map* map, int cell, int reach, char* seen) noexcept nogil:
    cdef int row, column, top = map.tiles[cell].row - reach, left = map.tiles[cell].column - reach
    for row in range(max(0, top), min(map.width, top + 2 * reach + 1)):
        for column in range(max(0, left), min(map.width, left + 2 * reach + 1)):
            seen[row * map.width + column] |= span(map, cell, row * map.width + column) <= reach


cdef void veil(World* world, int viewer) noexcept nogil:
    """Hidden land shows as it was before the game began. Points and treaties are public."""
    if not world.head.fog:
        return
    cdef char[MOST_CELLS] seen
    cdef int cell, player, slot, land_points
    cdef Player* realm
    memset(seen, 0, world.map.cell_count)
    for cell in range(world.map.cell_count):
        if friendly(world, viewer, cell):
            look(world.map, cell, LAND_SIGHT, seen)
    for player in range(world.head.player_count):
        for slot in range(SLOTS if friends(world, viewer, player) else 0):
            if world.players[player].armies[slot].strength:
                look(world.map, world.players[player].armies[slot].cell, ARMY_SIGHT, seen)

    for player in range(world.head.player_count):
        realm = &world.players[player]
        if friends(world, viewer, player) or realm.status != PLAYING:
            continue
        realm.veiled = True
        memset(realm.stock, 0, sizeof(realm.stock))
        if realm.capital != NOWHERE and not seen[realm.capital]:
            realm.capital = NOWHERE
        for slot in range(SLOTS):
            if not seen[realm.armies[slot].cell]:
                memset(&realm.armies[slot], 0, sizeof(Army))

    for cell in range(world.map.cell_count):
        if seen[cell]:
            continue
        player = world.cells[cell].owner
        land_points = 0 if player == NOBODY else world.players[player].land_points
        transfer(world, cell, NOBODY)
        if player != NOBODY:
            world.players[player].land_points = land_points
        world.cells[cell].town = world.map.tiles[cell].town
        world.cells[cell].marks = HIDDEN if is_land(world.map, cell) else 0
