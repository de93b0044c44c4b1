"""Draws a map from its seed, in whole numbers alone. A map for two looks the same upside down."""

from libc.stdint cimport int8_t, int16_t, uint64_t
from libc.string cimport memcpy, memset

from edsgym._core.rng cimport random_below, scramble
from edsgym._core.territory.layout cimport (
    BEYOND, FAR, FOOD, FOREST, HILLS, IRON, MOST_CELLS, MOST_PLAYERS, MOUNTAIN, NOWHERE, PLAIN,
    RESOURCES, STONE, WATER, WOOD, Map, Tile, is_land, span,
)

cdef int[7] ACROSS = [0, 1, 0, -1, -1, 0, 1]
cdef int[7] DOWN = [0, 0, 1, 1, 0, -1, -1]

# By terrain.
cdef int[4] COST = [1, 2, 2, 3]
cdef int[4] COVER = [100, 125, 150, 175]
cdef int[4] STAPLE = [FOOD, WOOD, STONE, IRON]
cdef int[4] SIDELINE = [WOOD, FOOD, IRON, STONE]

cdef enum:
    CELLS_TO_A_TOWN = 12
    TOWNS_APART = 3


cdef void make_map(Map* map) noexcept nogil:
    cdef uint64_t rng = scramble(map.seed)
    while True:  # nearly every draw has land enough
        raise_terrain(map, &rng)
        if 4 * keep_mainland(map) >= 3 * hexagon_size(map):
            break
    link(map)
    sow(map, &rng)
    if symmetric(map):
        place_rivals(map, &rng)
    else:
        spread_homes(map, &rng)
    found_towns(map, &rng)


cdef inline bint symmetric(const Map* map) noexcept nogil:
    return map.home_count == 2


cdef inline int clone(const Map* map, int cell) noexcept nogil:
    return map.cell_count - 1 - cell if symmetric(map) else cell


cdef inline int hexagon_size(const Map* map) noexcept nogil:
    return 3 * (map.width // 2) * (map.width // 2 + 1) + 1


cdef inline int beside(const Map* map, int cell, int way) noexcept nogil:
    cdef int column = map.tiles[cell].column + ACROSS[way], row = map.tiles[cell].row + DOWN[way]
    if 0 <= column < map.width and 0 <= row < map.width:
        return row * map.width + column
    return NOWHERE


cdef void noise(const Map* map, uint64_t* rng, int16_t* field) noexcept nogil:
    """Values around 0, with a spread of about 110, that resemble their neighbours'."""
    cdef int16_t[MOST_CELLS] rough
    cdef int cell, way, other
    for cell in range(map.cell_count):
        rough[cell] = rough[clone(map, cell)] = random_below(rng, 101) - 50
    for cell in range(map.cell_count):
        field[cell] = 3 * rough[cell]
        for way in range(1, 7):
            other = beside(map, cell, way)
            field[cell] += 0 if other == NOWHERE else rough[other]


cdef void raise_terrain(Map* map, uint64_t* rng) noexcept nogil:
    cdef int16_t[MOST_CELLS] height, rain
    cdef int cell
    cdef Tile* tile
    memset(map.tiles, 0, map.cell_count * sizeof(Tile))
    for cell in range(map.cell_count):
        map.tiles[cell].column, map.tiles[cell].row = cell % map.width, cell // map.width
    noise(map, rng, height)
    noise(map, rng, rain)
    for cell in range(map.cell_count):
        tile = &map.tiles[cell]
        if span(map, cell, map.cell_count // 2) > map.width // 2:
            tile.terrain = BEYOND
        elif height[cell] < -150:
            tile.terrain = WATER
        elif height[cell] > 65:
            tile.terrain = MOUNTAIN if height[cell] > 145 else HILLS
        else:
            tile.terrain = FOREST if rain[cell] > 45 else PLAIN


cdef int keep_mainland(Map* map) noexcept nogil:
    """Sink what cannot be reached on foot from the centre, and count the rest."""
    cdef int16_t[MOST_CELLS] queue
    cdef char[MOST_CELLS] reached
    cdef int cell, way, index = 0, count = is_land(map, map.cell_count // 2)
    memset(reached, 0, map.cell_count)
    queue[0] = map.cell_count // 2
    reached[queue[0]] = True
    while index < count:
        for way in range(1, 7):
            cell = beside(map, queue[index], way)
            if cell != NOWHERE and is_land(map, cell) and not reached[cell]:
                reached[cell], queue[count] = True, cell
                count += 1
        index += 1
    for cell in range(map.cell_count):
        if is_land(map, cell) and not reached[cell]:
            map.tiles[cell].terrain = WATER
    return count


cdef void link(Map* map) noexcept nogil:
    cdef int cell, way, other
    for cell in range(map.cell_count):
        for way in range(7):
            other = beside(map, cell, way)
            if other != NOWHERE and not is_land(map, other):
                other = NOWHERE
            map.tiles[cell].ways[way] = other


cdef void sow(Map* map, uint64_t* rng) noexcept nogil:
    cdef int cell, resource
    cdef Tile* tile
    for cell in range(map.cell_count):
        if not is_land(map, cell):
            continue
        tile = &map.tiles[cell]
        tile.cost, tile.cover = COST[tile.terrain], COVER[tile.terrain]
        if clone(map, cell) < cell:
            for resource in range(RESOURCES):
                tile.yields[resource] = map.tiles[clone(map, cell)].yields[resource]
        else:
            tile.yields[STAPLE[tile.terrain]] = tile.cost + random_below(rng, 2)
            tile.yields[SIDELINE[tile.terrain]] = random_below(rng, 2)
            if random_below(rng, 6) == 0:  # a rich deposit
                tile.yields[random_below(rng, RESOURCES)] += 4
        for resource in range(RESOURCES):
            tile.worth += tile.yields[resource]


cdef int room_around(const Map* map, int cell) noexcept nogil:
    cdef int way, count = 0
    for way in range(7):
        count += map.tiles[cell].ways[way] != NOWHERE
    return count if is_land(map, cell) else 0


cdef void place_rivals(Map* map, uint64_t* rng) noexcept nogil:
    """Two homes opposite each other, one cell from the rim and with land all round if possible."""
    cdef int cell, merit, best = -FAR * 100
    for cell in range(map.cell_count // 2):
        if is_land(map, cell):
            merit = span(map, cell, map.cell_count // 2) - (map.width // 2 - 1)
            merit = 100 * (room_around(map, cell) - 3 * merit * merit) + random_below(rng, 100)
            if merit > best:
                best, map.homes[0], map.homes[1] = merit, cell, clone(map, cell)


cdef int nearest_home(const Map* map, int cell) noexcept nogil:
    cdef int home, nearest = FAR
    for home in range(map.home_count):
        nearest = min(nearest, span(map, cell, map.homes[home]))
    return nearest


cdef void spread_homes(Map* map, uint64_t* rng) noexcept nogil:
    """Move each home in turn to where it has most room, the rim counting as a mirror."""
    cdef int8_t[MOST_PLAYERS][MOST_CELLS] spans  # from each home
    cdef int8_t[MOST_CELLS] to_mirror, room, nearest
    cdef int attempt, home, other, cell, merit, best, count = map.cell_count
    for cell in range(count):
        to_mirror[cell] = 2 * (map.width // 2 - span(map, cell, count // 2)) + 3
        room[cell] = room_around(map, cell)
    for attempt in range(4 * map.home_count):
        home, best = attempt % map.home_count, -1
        memcpy(nearest, to_mirror, count)
        for other in range(min(attempt, map.home_count)):
            for cell in range(count if other != home else 0):
                nearest[cell] = min(nearest[cell], spans[other][cell])
        for cell in range(count):
            if is_land(map, cell):
                merit = 1000 * nearest[cell] + 100 * room[cell] + random_below(rng, 100)
                if merit > best:
                    best, map.homes[home] = merit, cell
        for cell in range(count):
            spans[home][cell] = span(map, cell, map.homes[home])


cdef void found_towns(Map* map, uint64_t* rng) noexcept nogil:
    cdef int16_t[MOST_CELLS] towns
    cdef int _, cell, index, nearest, count = 0
    for _ in range(4 * map.cell_count):
        if count + map.home_count >= hexagon_size(map) // CELLS_TO_A_TOWN:
            break
        cell = random_below(rng, map.cell_count)
        nearest = nearest_home(map, cell)
        if clone(map, cell) != cell:
            nearest = min(nearest, span(map, cell, clone(map, cell)))
        for index in range(count):
            nearest = min(nearest, span(map, cell, towns[index]))
        if nearest >= TOWNS_APART and map.tiles[cell].terrain < MOUNTAIN:
            map.tiles[cell].town = map.tiles[clone(map, cell)].town = True
            towns[count], towns[count + 1] = cell, clone(map, cell)
            count += 1 + (clone(map, cell) != cell)
