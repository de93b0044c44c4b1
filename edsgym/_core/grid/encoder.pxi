"""A small network's inputs: what is near the avatar, where the rest lies, and the amounts."""

from libc.math cimport fabs, log2
from libc.stdlib cimport abs

from edsgym._core.features cimport Features, note, symlog
from edsgym._core.grid.layout cimport (
    DISABLED, GONE, MAX_COUNTERS, MAX_PLAYERS, NONE, Sprite, Tables, Tile, World,
)
from edsgym._core.grid.sprites cimport Footprint, footprint, in_cells, record
from edsgym._core.model cimport Encoder, Model


cdef enum:
    BUCKETS = 24
    SECTORS = 8
    REACH = 8  # offsets and margins beyond this count as equal
    LONGEST_SIDE = 64  # of the rows and columns that are told apart
    TERRAIN = 16  # more unchanging tiles of a kind than this are shown only when near

    # Each kind has the cells of the square around the avatar, and then these.
    FAR_SECTORS = 0
    NEAREST_SECTOR = FAR_SECTORS + SECTORS
    NEAREST_X = NEAREST_SECTOR + SECTORS
    NEAREST_Y = NEAREST_X + 2 * REACH + 1
    POPULATION = NEAREST_Y + 2 * REACH + 1
    OF_A_KIND = POPULATION + BUCKETS

    # After the kinds come four squares for the ways that sprites face, and then these.
    OWN_FACING = 0
    OWN_OFFSET = OWN_FACING + 4
    OWN_COLUMN = OWN_OFFSET + 2
    OWN_ROW = OWN_COLUMN + LONGEST_SIDE
    RIGHT_MARGIN = OWN_ROW + LONGEST_SIDE
    LOWER_MARGIN = RIGHT_MARGIN + REACH
    OF_THE_AVATAR = LOWER_MARGIN + REACH

    OF_AN_AMOUNT = 2 * BUCKETS + 1


cdef struct Survey:  # of one kind, from the avatar's cell
    int column, row, radius
    int first  # the kind's first input
    int count, far_sectors, nearest, nearest_x, nearest_y


cdef inline int bucket(double amount) noexcept nogil:
    """Exact up to 8, and then two to each doubling."""
    return <int>min(amount if amount < 8 else 2 + 2 * log2(amount), BUCKETS - 1)


cdef inline int sector(int x, int y) noexcept nogil:
    return 4 * (abs(x) > abs(y)) + 2 * (x > 0) + (y > 0)


cdef inline int near_cell(const Survey* survey, int column, int row) noexcept nogil:
    cdef unsigned side = 2 * survey.radius + 1
    cdef unsigned x = column - survey.column + survey.radius, y = row - survey.row + survey.radius
    return <int>(y * side + x) if (x < side) & (y < side) else NONE


cdef inline void tally(Survey* survey, int column, int row) noexcept nogil:
    cdef int x = column - survey.column, y = row - survey.row
    if max(abs(x), abs(y)) > survey.radius:
        survey.far_sectors |= 1 << sector(x, y)
    if survey.count == 0 or abs(x) + abs(y) < survey.nearest:
        survey.nearest, survey.nearest_x, survey.nearest_y = abs(x) + abs(y), x, y
    survey.count += 1


cdef int summarise(const Survey* survey, int first, Features* found) except -1 nogil:
    cdef int index, reach = REACH
    for index in range(SECTORS):
        if survey.far_sectors >> index & 1:
            note(found, first + FAR_SECTORS + index, 1)
    note(found, first + NEAREST_SECTOR + sector(survey.nearest_x, survey.nearest_y), 1)
    note(found, first + NEAREST_X + reach + max(-reach, min(survey.nearest_x, reach)), 1)
    note(found, first + NEAREST_Y + reach + max(-reach, min(survey.nearest_y, reach)), 1)
    return note(found, first + POPULATION + bucket(survey.count), 1)


cdef int note_square(
    const Survey* survey, int first, const Footprint* cells, Features* found
) except -1 nogil:
    cdef int row, column, cell
    for row in range(cells.top, cells.bottom + 1):
        for column in range(cells.left, cells.right + 1):
            cell = near_cell(survey, column, row)
            if cell != NONE:
                note(found, first + cell, 1)
    return 0


cdef inline int rounded_cell(const Tables* tables, int pixels, int most) noexcept nogil:
    return in_cells(tables, max(0, min(pixels, most)) + tables.block // 2)


cdef class GridEncoder(Encoder):
    """GridEncoder(settings, places, sources, games=())\n--\n
    `places` has, for each seat, each kind's place in `settings["sprites"]`, or -1. Several `games`
    share the inputs of the sprites and amounts of the same name, and each has one of its own.
    """

    cdef object places, sources
    cdef int radius, area, facings, own, amount_count, game
    cdef int[MAX_PLAYERS][256] firsts  # each kind's first input, or NONE
    cdef int[270] amounts, amount_firsts

    def __cinit__(self, dict settings not None, places, sources, games=()):
        cdef int player, kind, index
        sprites, amounts = [
            list(dict.fromkeys([name for each in games or [settings] for name in each[key]]))
            for key in ("sprites", "amounts")
        ]
        self.settings, self.places, self.sources = settings, places, sources
        self.radius = range(65).index(settings["radius"])
        self.area = (2 * self.radius + 1) * (2 * self.radius + 1)
        self.facings = range(2**14).index(len(sprites)) * (self.area + OF_A_KIND)
        self.own = self.facings + 4 * self.area
        for player in range(MAX_PLAYERS):
            own = places[min(player, len(places) - 1)]
            for kind in range(256):
                self.firsts[player][kind] = NONE
                if kind < len(own) and own[kind] != NONE:
                    index = sprites.index(settings["sprites"][own[kind]])
                    self.firsts[player][kind] = index * (self.area + OF_A_KIND)
        self.size = self.own + OF_THE_AVATAR
        for name, source in list(zip(settings["amounts"], sources))[:270]:
            self.amounts[self.amount_count] = SOURCES.get(source, source)
            self.amount_firsts[self.amount_count] = self.size + amounts.index(name) * OF_AN_AMOUNT
            self.amount_count += 1
        self.size += len(amounts) * OF_AN_AMOUNT
        self.game = self.size + games.index(settings) if games else NONE
        self.size += len(games)

    def among(self, games):
        if any([each.get("radius") != self.radius or "sprites" not in each for each in games]):
            raise ValueError("a grid game shares a network only with grid games of its radius")
        return GridEncoder(self.settings, self.places, self.sources, games)

    cdef int admit(self, Model state) except -1:
        cdef int index, stocks = (<GridState?>state).idle().tables.resource_count
        for index in range(self.amount_count):
            if not FIRST_COUNTER - MAX_COUNTERS < self.amounts[index] < stocks:
                raise ValueError("this encoder is for another game")
        return 0

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        cdef const World* world = &(<GridState>state).world
        cdef const Tables* tables = world.tables
        cdef Survey survey = Survey(0, 0, self.radius, 0, 0, 0, 0, 0, 0)
        cdef int index, first, avatar = world.head.players[player].avatar
        cdef double amount
        if avatar != NONE:
            self.note_avatar(world, record(world, avatar), &survey, found)
        for index in range(tables.kind_count):
            survey.first, survey.count, survey.far_sectors = self.firsts[player][index], 0, 0
            if survey.first != NONE and world.herds[index].count:
                self.note_tiles(world, index, &survey, found)
                self.note_records(world, index, avatar, &survey, found)
                if survey.count:
                    summarise(&survey, survey.first + self.area, found)
        for index in range(self.amount_count):
            amount = bounded(amount_of(world, player, self.amounts[index]))
            first = self.amount_firsts[index]
            note(found, first + BUCKETS * (amount < 0) + bucket(fabs(amount)), 1)
            if amount:
                note(found, first + 2 * BUCKETS, symlog(amount) / 4)
        return 0 if self.game == NONE else note(found, self.game, 1)

    cdef int note_avatar(
        self, const World* world, const Sprite* avatar, Survey* survey, Features* found
    ) except -1 nogil:
        cdef const Tables* tables = world.tables
        cdef int x = max(0, min(avatar.x, tables.max_x)), y = max(0, min(avatar.y, tables.max_y))
        cdef int column = rounded_cell(tables, x, x), row = rounded_cell(tables, y, y)
        cdef int direction = nearest_direction(world, avatar), last = REACH - 1
        survey.column, survey.row = column, row
        if direction != NONE:
            note(found, self.own + OWN_FACING + direction, 1)
        if x != column * tables.block or y != row * tables.block:
            note(found, self.own + OWN_OFFSET, 2.0 * x / tables.block - 2 * column)
            note(found, self.own + OWN_OFFSET + 1, 2.0 * y / tables.block - 2 * row)
        note(found, self.own + OWN_COLUMN + column % LONGEST_SIDE, 1)
        note(found, self.own + OWN_ROW + row % LONGEST_SIDE, 1)
        note(found, self.own + RIGHT_MARGIN + max(0, min(tables.width - 1 - column, last)), 1)
        return note(found, self.own + LOWER_MARGIN + max(0, min(tables.height - 1 - row, last)), 1)

    cdef int note_tiles(
        self, const World* world, int kind, Survey* survey, Features* found
    ) except -1 nogil:
        cdef const Tables* tables = world.tables
        cdef const Tile* tile
        cdef int index, column, row, cell
        cdef bint few = tables.tile_starts[kind + 1] - tables.tile_starts[kind] <= TERRAIN
        for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
            tile = &tables.tiles[index]
            if world.fates[tile.fate] != GONE:
                column, row = in_cells(tables, tile.x), in_cells(tables, tile.y)
                cell = near_cell(survey, column, row)
                if cell != NONE:
                    note(found, survey.first + cell, 1)
                if few or tile.fate:
                    tally(survey, column, row)
        return 0

    cdef int note_records(
        self, const World* world, int kind, int avatar, Survey* survey, Features* found
    ) except -1 nogil:
        cdef const Tables* tables = world.tables
        cdef const Sprite* sprite
        cdef Footprint cells
        cdef int index, column, row, cell, direction
        for index in range(world.herds[kind].start, world.herds[kind + 1].start):
            sprite = record(world, index)
            if sprite.flags & DISABLED or not footprint(tables, sprite.x, sprite.y, &cells):
                continue
            note_square(survey, survey.first, &cells, found)
            if index != avatar:
                column = rounded_cell(tables, sprite.x, tables.max_x)
                row = rounded_cell(tables, sprite.y, tables.max_y)
                tally(survey, column, row)
                cell = near_cell(survey, column, row)
                direction = NONE if cell == NONE else nearest_direction(world, sprite)
                if direction != NONE:
                    note(found, self.facings + direction * self.area + cell, 1)
        return 0
