"""A level's sprites, added to the tables of its game's program."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.grid.layout cimport (
    HEIR, MAX_PLAYERS, NEVER, NONE, SECOND_PLAYERS, Header, Herd, Kind, Sprite, Tables, Tile, World,
)
from edsgym._core.grid.sprites cimport in_cells


cdef enum:
    MAX_STACK = 16  # sprites in a cell


cdef struct Stack:
    uint8_t count
    uint8_t kinds[MAX_STACK]


cdef struct Placed:  # a level's sprites, by kind and then in reading order
    int starts[257]
    int* cells


cdef void release(World* world) noexcept nogil:
    free(world.state.data)
    free(world.nursery.data)
    free(world.falling.data)
    free(world.shields.data)
    free(world.firsts.data)
    free(world.seconds.data)
    free(world.buckets.data)


cdef void mark_cell(Tables* tables, int cell, uint32_t bit) noexcept:
    cdef int x = 2 * (cell % tables.width), y = 2 * (cell // tables.width), row, column
    for row in range(max(y - 1, 0), y + 2):
        for column in range(max(x - 1, 0), x + 2):
            tables.cell_masks[row * 2 * tables.width + column] |= bit


cdef int read_stack(tuple kinds, int kind_count, Stack* stack) except -1:
    cdef uint8_t kind
    stack.count = 0
    for kind in kinds:
        if stack.count == MAX_STACK or kind >= kind_count:
            raise ValueError("the level is not one for this program")
        stack.kinds[stack.count] = kind
        stack.count += 1
    return 0


cdef class Board:
    """Board(program, placement, digest)\n--\n
    The tables that all states of a level share.
    """

    cdef Tables tables
    cdef uint64_t digest  # of the game and the level, to tell their states' keys from others'
    cdef World opening  # the state before the first move
    cdef list blocks  # own the memory that the tables point to

    def __cinit__(self, Program program not None, placement, uint64_t digest):
        cdef Tables* tables = &self.tables
        cdef Placed placed
        cdef list scratch = []
        self.tables, self.digest, self.blocks = program.tables, digest, [program]
        tables.width, tables.height = placement.width, placement.height
        if not (0 < tables.width <= 256 and 0 < tables.height <= 256):
            raise ValueError("a level has from 1 to 256 cells a side")
        tables.max_x = (tables.width - 1) * tables.block
        tables.max_y = (tables.height - 1) * tables.block
        cdef size_t size = (tables.kind_count + 1) * sizeof(Kind)
        tables.kinds = <Kind*>memcpy(allocate(self.blocks, size), program.tables.kinds, size)
        self.sort_sprites(placement, scratch, &placed)
        # GVGAI cannot load a level that is over its limit, so there we are free to leave room.
        if placed.starts[tables.kind_count] > tables.sprite_limit:
            tables.sprite_limit += placed.starts[tables.kind_count]
        if program.finds_paths:
            self.find_paths(program, &placed)
        self.lay_tiles(program, &placed)
        self.index_tiles(program)
        self.populate(program, &placed, placement.avatars)

    def __dealloc__(self):
        release(&self.opening)

    cdef int sort_sprites(self, placement, list scratch, Placed* placed) except -1:
        cdef int cell, index, kind, kinds = self.tables.kind_count
        cdef int cells = self.tables.width * self.tables.height
        cdef str text = placement.text
        cdef dict mapping = placement.stacks
        cdef Stack* stacks = <Stack*>allocate(scratch, cells * sizeof(Stack))
        cdef int[128] first_with  # for an ASCII character, 1 + the first cell that has it
        cdef int[256] ends
        cdef Py_UCS4 character
        memset(first_with, 0, sizeof(first_with))
        for cell in range(cells):
            character = text[cell]
            if character < 128 and first_with[<int>character]:
                stacks[cell] = stacks[first_with[<int>character] - 1]
                continue
            read_stack(mapping.get(character, ()), kinds, &stacks[cell])
            if character < 128:
                first_with[<int>character] = cell + 1
        for cell, special in placement.special.items():
            if 0 <= cell < cells:
                read_stack(special, kinds, &stacks[cell])
        memset(placed.starts, 0, sizeof(placed.starts))
        for cell in range(cells):
            for index in range(stacks[cell].count):
                placed.starts[stacks[cell].kinds[index] + 1] += 1
        for kind in range(kinds):
            ends[kind] = placed.starts[kind]
            placed.starts[kind + 1] += placed.starts[kind]
        placed.cells = <int*>allocate(scratch, placed.starts[kinds] * sizeof(int))
        for cell in range(cells):
            for index in range(stacks[cell].count):
                kind = stacks[cell].kinds[index]
                placed.cells[ends[kind]] = cell
                ends[kind] += 1
        return 0

    cdef int find_paths(self, Program program, const Placed* placed) except -1:
        cdef size_t cells = self.tables.width * self.tables.height
        cdef bytearray blocked = bytearray(cells)
        cdef int kind, index
        for kind in range(self.tables.kind_count):
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                (<char*>blocked)[placed.cells[index]] |= program.castings[kind].obstacle
        self.tables.first_steps = <uint8_t*>allocate(self.blocks, cells * cells)
        return map_paths(&self.tables, blocked)

    cdef int lay_tiles(self, Program program, const Placed* placed) except -1:
        cdef Tables* tables = &self.tables
        cdef int kind, index, cell, count = 0, fates = 1
        tables.tiles = <Tile*>allocate(self.blocks, placed.starts[tables.kind_count] * sizeof(Tile))
        for kind in range(tables.kind_count):
            if not program.castings[kind].tiled:
                continue
            tables.kinds[kind].first_tile = count
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                cell = placed.cells[index]
                tables.tiles[count] = Tile(
                    cell % tables.width * tables.block, cell // tables.width * tables.block, kind,
                    fates * program.castings[kind].mortal,
                )
                count, fates = count + 1, fates + program.castings[kind].mortal
            tables.kinds[kind].last_tile = count
        tables.kinds[tables.kind_count].first_tile = count
        tables.fates_at = sizeof(Header) + (tables.kind_count + 2) * sizeof(Herd)
        tables.records_at = aligned(tables.fates_at + fates)
        return 0

    cdef int index_tiles(self, Program program) except -1:
        """By cell, those that some rule can meet."""
        cdef Tables* tables = &self.tables
        cdef int index, cell, cells = tables.width * tables.height
        cdef int count = tables.kinds[tables.kind_count].first_tile
        cdef const Tile* tile
        tables.cell_masks = <uint32_t*>allocate(self.blocks, 4 * cells * sizeof(uint32_t))
        tables.cell_starts = <int*>allocate(self.blocks, (cells + 1) * sizeof(int))
        tables.cell_tiles = <int*>allocate(self.blocks, count * sizeof(int))
        for index in range(count):
            tile = &tables.tiles[index]
            if program.castings[tile.kind].tile_bit:
                mark_cell(tables, cell_of(tables, tile), program.castings[tile.kind].tile_bit)
                tables.cell_starts[cell_of(tables, tile)] += 1
        for cell in range(cells):  # each becomes its cell's end, and is then counted down
            tables.most_tiles_under = max(tables.most_tiles_under, 4 * tables.cell_starts[cell])
            tables.cell_starts[cell] += tables.cell_starts[cell - 1] if cell else 0
        tables.cell_starts[cells] = tables.cell_starts[cells - 1]
        for index in range(count - 1, -1, -1):
            tile = &tables.tiles[index]
            if program.castings[tile.kind].tile_bit:
                cell = cell_of(tables, tile)
                tables.cell_starts[cell] -= 1
                tables.cell_tiles[tables.cell_starts[cell]] = index
        return 0

    cdef int populate(self, Program program, const Placed* placed, list avatars) except -1:
        cdef Tables* tables = &self.tables
        cdef World* world = &self.opening
        cdef Sprite* sprite
        cdef int kind, index, cell
        world.tables, world.stride = tables, tables.stride
        if not make_room(world, tables.records_at):
            raise MemoryError
        memset(world.state.data, 0, tables.records_at)
        world.head.tick, world.head.next_alarm = -1, NEVER
        for index in range(MAX_PLAYERS):
            world.head.players[index].avatar = NONE
        world.head.recount = True
        world.head.sprite_count = tables.kinds[tables.kind_count].first_tile
        for kind in range(tables.kind_count):
            world.herds[kind].count = tables.kinds[kind].last_tile - tables.kinds[kind].first_tile
            if program.castings[kind].tiled:
                continue
            for index in range(placed.starts[kind], placed.starts[kind + 1]):
                cell = placed.cells[index]
                sprite = spawn(
                    world, kind, cell % tables.width * tables.block,
                    cell // tables.width * tables.block, True,
                )
                if sprite != NULL and tables.kinds[kind].avatar:
                    sprite.flags |= HEIR | SECOND_PLAYERS * avatars.index((kind, cell))
        for index in range(tables.rule_count, tables.rule_count + program.timed_count):
            if not tables.rules[index].spriteless:
                start_timer(world, index, tables.rules[index].first_tick)
        for index in range(tables.rule_count):
            world.head.pending |= tables.rules[index].bit
        admit(world)
        if world.out_of_memory:
            raise MemoryError
        return 0


cdef inline int cell_of(const Tables* tables, const Tile* tile) noexcept nogil:
    return in_cells(tables, tile.y) * tables.width + in_cells(tables, tile.x)
