"""A map: the part of a game that never changes."""

cimport cython
from libc.stdint cimport int8_t, int16_t
from libc.stdlib cimport calloc, free

from edsgym._core.model cimport seed_word
from edsgym._core.territory.layout cimport (
    MOST_PLAYERS, MOST_RADIUS, NOWHERE, RESOURCES, Map, Tile, is_land,
)

import numpy as np

cdef int CELLS_TO_A_PLAYER = 30
cdef int FEWEST_CELLS_TO_A_PLAYER = 15


cdef int whole(str name, object value, int low, int high) except? -1:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
    return value


cdef int radius_for(int cells) noexcept:
    cdef int radius = 1
    while 3 * radius * (radius + 1) + 1 < cells:
        radius += 1
    return radius


@cython.final
cdef class Board:
    """Board(seed=0, players=2, radius=None)\n--\n
    The map that `seed` gives for so many players. `radius` is in cells from centre to rim.

    Cells are numbered row by row in a square of side `width`, each row half a cell further right
    than the one above. The corners of the square lie beyond the map.
    """

    cdef Map map
    cdef readonly int radius

    def __cinit__(self, seed=0, players=2, radius=None):
        cdef int count = whole("players", players, 2, MOST_PLAYERS)
        self.radius = whole(
            f"the radius for {count} players",
            radius_for(CELLS_TO_A_PLAYER * count) if radius is None else radius,
            radius_for(FEWEST_CELLS_TO_A_PLAYER * count),
            MOST_RADIUS,
        )
        self.map.seed, self.map.home_count = seed_word(seed), count
        self.map.width = 2 * self.radius + 1
        self.map.cell_count = self.map.width * self.map.width
        self.map.tiles = <Tile*>calloc(self.map.cell_count, sizeof(Tile))
        self.map.distances = <int16_t*>calloc(
            self.map.cell_count * self.map.cell_count, sizeof(int16_t)
        )
        self.map.scenery = <int8_t*>calloc(2 * SCENERY_PLANES, self.map.cell_count)
        if self.map.tiles == NULL or self.map.distances == NULL or self.map.scenery == NULL:
            raise MemoryError
        make_map(&self.map)
        draw_scenery(&self.map)

    def __dealloc__(self):
        free(self.map.tiles)
        free(self.map.scenery)
        free(self.map.distances)

    cdef int land_cell(self, object cell) except -1:
        cdef int index = whole("a cell", cell, 0, self.map.cell_count - 1)
        if not is_land(&self.map, index):
            raise ValueError(f"cell {index} is not land")
        return index

    def distance(self, source, target):
        """The turns that a rested army takes from one land cell to another."""
        return distance(&self.map, self.land_cell(source), self.land_cell(target))

    def neighbours(self, cell):
        """The six cells around a land cell, clockwise from east: None where there is no land."""
        cdef const Tile* tile = &self.map.tiles[self.land_cell(cell)]
        return tuple([None if tile.ways[way] == NOWHERE else tile.ways[way] for way in range(1, 7)])

    @property
    def seed(self):
        return self.map.seed

    @property
    def width(self):
        return self.map.width

    @property
    def homes(self):
        """A cell to start from, for each player."""
        return tuple([self.map.homes[index] for index in range(self.map.home_count)])

    @property
    def terrain(self):
        """For each cell, a `Terrain`'s number."""
        return np.array([self.map.tiles[cell].terrain for cell in range(self.map.cell_count)])

    @property
    def yields(self):
        """For each cell: food, wood, stone and iron."""
        return np.array([
            [self.map.tiles[cell].yields[resource] for resource in range(RESOURCES)]
            for cell in range(self.map.cell_count)
        ])

    def __reduce__(self):
        return Board, (self.map.seed, self.map.home_count, self.radius)

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        return f"Board(seed={self.map.seed}, players={self.map.home_count}, radius={self.radius})"
