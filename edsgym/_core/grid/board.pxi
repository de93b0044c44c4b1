"""A level's sprites, added to the tables of its game's program."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from edsgym._core.grid.layout cimport (
    HEIR, MAX_PLAYERS, MAX_STACK, NEVER, NONE, SECOND_PLAYERS, Header, Herd, Sprite, Tables, Tile,
    World,
)
from edsgym._core.grid.neighbours cimport tile_key
from edsgym._core.grid.sprites cimport in_cells
from edsgym._core.rng cimport digest_of


cdef struct Stack:
    uint8_t count
    uint8_t kinds[MAX_STACK]


cdef struct Placed:  # a level's sprites, by kind and then in reading order
    int starts[257]
    int* cells  # each as row << 8 | column, which spares divisions
    int avatars[MAX_PLAYERS]  # their cells


cdef void release(World* world) noexcept nogil:
    free(world.state.data)
    free(world.nursery.data)
    free(world.falling.data)
    free(world.shields.data)
    free(world.firsts.data)
    free(world.seconds.data)
    free(world.buckets.data)


cdef inline void mark_cell(Tables* tables, int x, int y, uint64_t rules) noexcept:
    """The cell, and the half cells around it."""
    cdef uint64_t* line
    cdef int row
    for row in range(max(2 * y - 1, 0), 2 * y + 2):
        line = tables.cell_rules + 2 * (row * tables.width + x)
        line[-(x > 0)] |= rules
        line[0] |= rules
        line[1] |= rules


cdef int read_stack(tuple kinds, int kind_count, Stack* stack) except -1:
    cdef uint8_t kind
    stack.count = 0
    for kind in kinds:
        if stack.count == MAX_STACK or kind >= kind_count:
            raise ValueError("the level is not one for this program")
        stack.kinds[stack.count] = kind
        stack.count += 1
    return 0


def signature(tuple rows not None, str special not None):
    """Each character of a level once, and then every `special` one in reading order."""
    cdef signed char[128] counts
    cdef list others = []
    cdef str row
    cdef Py_UCS4 character
    cdef int code
    memset(counts, 0, sizeof(counts))
    for character in special:
        if character < 128:
            counts[<int>character] = -1
    for row in rows:
        for character in row:
            if character < 128 and counts[<int>character] >= 0:
                counts[<int>character] = 1
            elif character in special or character not in others:
                others.append(character)
    cdef char[128] letters
    cdef int length = 0
    for code in range(128):
        letters[length] = code
        length += counts[code] == 1
    return letters[:length].decode("ascii") + "".join(others)


cdef class Board:
    """Board(placement, rows, width, salt)\n--\n
    The tables that all states of a level share.
    """

    cdef Tables tables
    cdef uint64_t digest  # of the game and the level, to tell their states' keys from others'
    cdef World opening  # the state before the first move
    cdef Program program  # owns the tables of the rules

    def __cinit__(self, placement, tuple rows not None, int width, uint64_t salt, *_):
        cdef Tables* tables = &self.tables
        cdef Placed placed
        cdef list scratch = []
        cdef Program program = <Program?>placement.program
        self.tables, self.program = program.tables, program
        tables.width, tables.height = width, len(rows)
        if not (0 < tables.width <= 256 and 0 < tables.height <= 256):
            raise ValueError("a level has from 1 to 256 cells a side")
        tables.max_x = (tables.width - 1) * tables.block
        tables.max_y = (tables.height - 1) * tables.block
        self.sort_sprites(self.read_cells(placement, rows, scratch, &placed), scratch, &placed)
        cdef int count = placed.starts[tables.kind_count]
        salt = digest_of(<char*>placed.starts, tables.kind_count * sizeof(int), salt + width)
        self.digest = digest_of(<char*>placed.cells, count * sizeof(int), salt + tables.height)
        # GVGAI cannot load a level that is over its limit, so there we are free to leave room.
        if count > tables.sprite_limit:
            tables.sprite_limit += count
        self.make_tables(count)
        if program.finds_paths:
            self.find_paths(program, &placed)
        self.lay_tiles(program, &placed)
        self.index_tiles()
        self.populate(program, &placed, placement.avatars)

    def __dealloc__(self):
        release(&self.opening)
        free(self.tables.cell_rules)

    cdef const Stack* read_cells(
        self, placement, tuple rows, list scratch, Placed* placed
    ) except NULL:
        cdef int x, y, cell, player, width = self.tables.width, kinds = self.tables.kind_count
        cdef Stack* stacks = <Stack*>allocate(scratch, width * self.tables.height * sizeof(Stack))
        cdef dict mapping = placement.stacks
        cdef list special = placement.special, special_cells = []
        cdef const Stack* known[128]  # for an ASCII character that is not special
        cdef Py_UCS4 character
        cdef str row
        memset(known, 0, sizeof(known))
        for y in range(self.tables.height):
            row = <str?>rows[y]
            for x in range(min(len(row), width)):
                character, cell = row[x], y * width + x
                if character < 128 and known[<int>character] != NULL:
                    stacks[cell] = known[<int>character][0]
                    continue
                stack = mapping.get(character, ())
                if stack is None:
                    stack = special[len(special_cells)]
                    special_cells.append(y << 8 | x)
                elif character < 128:
                    known[<int>character] = &stacks[cell]
                read_stack(stack, kinds, &stacks[cell])
        for player in range(self.tables.player_count):
            placed.avatars[player] = special_cells[placement.avatars[player][1]]
        return stacks

    cdef int sort_sprites(self, const Stack* stacks, list scratch, Placed* placed) except -1:
        cdef int x, y, cell, index, kind, kinds = self.tables.kind_count
        cdef int cells = self.tables.width * self.tables.height
        cdef int[256] ends
        memset(placed.starts, 0, (kinds + 1) * sizeof(int))
        for cell in range(cells):
            for index in range(stacks[cell].count):
                placed.starts[stacks[cell].kinds[index] + 1] += 1
        for kind in range(kinds):
            ends[kind] = placed.starts[kind]
            placed.starts[kind + 1] += placed.starts[kind]
        placed.cells = <int*>allocate(scratch, placed.starts[kinds] * sizeof(int))
        for y in range(self.tables.height):
            for x in range(self.tables.width):
                for index in range(stacks.count):
                    placed.cells[ends[stacks.kinds[index]]] = y << 8 | x
                    ends[stacks.kinds[index]] += 1
                stacks += 1
        return 0

    cdef int make_tables(self, size_t sprites) except -1:
        """One block holds them all, as a level may last for only a few steps."""
        cdef Tables* tables = &self.tables
        cdef size_t cells = tables.width * tables.height
        cdef size_t words = tables.kind_count + 3 + 9 * cells + sprites
        cdef size_t paths = cells * cells * self.program.finds_paths
        tables.cell_rules = <uint64_t*>calloc(4 * words + sprites * sizeof(Tile) + paths, 1)
        if tables.cell_rules == NULL:
            raise MemoryError
        tables.tile_starts = <int*>(tables.cell_rules + 4 * cells)
        tables.cell_starts = tables.tile_starts + tables.kind_count + 2
        tables.cell_tiles = <uint32_t*>tables.cell_starts + cells + 1
        tables.tiles = <Tile*>(tables.cell_tiles + sprites)
        tables.first_steps = <uint8_t*>(tables.tiles + sprites) if paths else NULL
        return 0

    cdef int find_paths(self, Program program, const Placed* placed) except -1:
        cdef size_t cells = self.tables.width * self.tables.height
        cdef bytearray blocked = bytearray(cells)
        cdef int kind, index, cell
        for kind in range(self.tables.kind_count):
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                cell = (placed.cells[index] >> 8) * self.tables.width + (placed.cells[index] & 255)
                (<char*>blocked)[cell] |= program.castings[kind].obstacle
        return map_paths(&self.tables, blocked)

    cdef int lay_tiles(self, Program program, const Placed* placed) except -1:
        """It leaves in `cell_starts` how many tiles of each cell some rule can meet."""
        cdef Tables* tables = &self.tables
        cdef int kind, index, x, y, count = 0, fates = 1, block = tables.block
        cdef Casting casting
        cdef uint64_t rules
        for kind in range(tables.kind_count):
            tables.tile_starts[kind], casting = count, program.castings[kind]
            rules = tables.kinds[kind].wakes
            if not (casting.tiled or casting.fixed):
                continue
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                x, y = placed.cells[index] & 255, placed.cells[index] >> 8
                if rules:
                    mark_cell(tables, x, y, rules)
                if casting.tiled:
                    tables.tiles[count] = Tile(x * block, y * block, kind, fates * casting.mortal)
                    count, fates = count + 1, fates + casting.mortal
                    tables.cell_starts[y * tables.width + x] += rules != 0
        tables.tile_starts[tables.kind_count] = tables.tile_starts[tables.kind_count + 1] = count
        tables.fates_at = sizeof(Header) + (tables.kind_count + 2) * sizeof(Herd)
        tables.records_at = aligned(tables.fates_at + fates)
        return 0

    cdef int index_tiles(self) except -1:
        """By cell, those that some rule can meet."""
        cdef Tables* tables = &self.tables
        cdef int kind, index, cell, total = 0, most = 0, cells = tables.width * tables.height
        cdef int* starts = tables.cell_starts
        cdef const Tile* tile
        for cell in range(cells + 1):  # each becomes its cell's end, and is then counted down
            most, total = max(most, starts[cell]), total + starts[cell]
            starts[cell] = total
        tables.most_tiles_under = 4 * most
        for kind in range(tables.kind_count - 1, -1, -1):
            if not tables.kinds[kind].wakes:
                continue
            for index in range(tables.tile_starts[kind + 1] - 1, tables.tile_starts[kind] - 1, -1):
                tile = &tables.tiles[index]
                cell = in_cells(tables, tile.y) * tables.width + in_cells(tables, tile.x)
                starts[cell] -= 1
                tables.cell_tiles[starts[cell]] = tile_key(kind, index)
        return 0

    cdef int populate(self, Program program, const Placed* placed, list avatars) except -1:
        cdef Tables* tables = &self.tables
        cdef World* world = &self.opening
        cdef Sprite* sprite
        cdef int kind, index, cell, x, y
        world.tables, world.stride = tables, tables.stride
        if not make_room(world, tables.records_at):
            raise MemoryError
        memset(world.state.data, 0, tables.records_at)
        world.head.tick, world.head.next_alarm = -1, NEVER
        for index in range(MAX_PLAYERS):
            world.head.players[index].avatar = NONE
        world.head.recount = True
        world.head.sprite_count = tables.tile_starts[tables.kind_count]
        for kind in range(tables.kind_count):
            world.herds[kind].count = tables.tile_starts[kind + 1] - tables.tile_starts[kind]
            if program.castings[kind].tiled:
                continue
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                cell = placed.cells[index]
                x, y = (cell & 255) * tables.block, (cell >> 8) * tables.block
                sprite = spawn(world, kind, x, y, True)
                if sprite != NULL and tables.kinds[kind].avatar:
                    is_first = cell == placed.avatars[0] and kind == avatars[0][0]
                    sprite.flags |= HEIR if is_first else HEIR | SECOND_PLAYERS
        for index in range(tables.rule_count, tables.rule_count + program.timed_count):
            if not tables.rules[index].spriteless:
                start_timer(world, index, tables.rules[index].first_tick)
        for index in range(tables.rule_count):
            world.head.pending |= tables.rules[index].bit
        admit(world)
        find_live_rules(world)
        find_standing_tiles(world)
        if world.out_of_memory:
            raise MemoryError
        return 0
