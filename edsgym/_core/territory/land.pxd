"""Who owns what. A player's totals change only through `transfer`."""

from edsgym._core.territory.layout cimport NOBODY, RESOURCES, Player, World, worth


cdef inline void count_land(World* world, int cell, int sign) noexcept nogil:
    if world.cells[cell].owner == NOBODY:
        return
    cdef Player* owner = &world.players[world.cells[cell].owner]
    cdef int resource
    owner.territory += sign
    owner.towns += sign * world.cells[cell].town
    owner.land_points += sign * worth(world, cell)
    for resource in range(RESOURCES):
        owner.yields[resource] += sign * world.map.tiles[cell].yields[resource]


cdef inline void lift_siege(World* world, int cell) noexcept nogil:
    world.cells[cell].siege, world.cells[cell].besieger = 0, NOBODY


cdef inline void transfer(World* world, int cell, int owner) noexcept nogil:
    count_land(world, cell, -1)
    world.cells[cell].owner = owner
    count_land(world, cell, 1)
    lift_siege(world, cell)
