"""A game and a level as the engine's tables, built from a plan by `edsgym.vgdl.compiler`."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.grid.layout cimport (
    HEIR, MAX_PLAYERS, NEVER, NONE, SECOND_PLAYERS, Body, Effect, Ending, Header, Herd, Kind, Rule,
    Sprite, Tables, Tile, World,
)

cdef Kind zero_kind
cdef Effect zero_effect
cdef Rule zero_rule
cdef dict BLANK_KIND = zero_kind
cdef dict BLANK_EFFECT = zero_effect
cdef dict BLANK_RULE = zero_rule


cdef dict filled(dict blank, dict values):
    """A struct's fields: the values given, and zero for the rest."""
    if not values.keys() <= blank.keys():
        raise KeyError(f"the engine has no field for {sorted(values.keys() - blank.keys())}")
    return blank | values


cdef inline int aligned(int size):
    return (size + 7) & ~7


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


cdef class Board:
    """Board(plan)\n--\n
    The tables that all states of a level share.
    """

    cdef Tables tables
    cdef uint64_t digest  # of the game and the level
    cdef World opening  # the state before the first move
    cdef list blocks  # own the memory that the tables point to

    def __cinit__(self, plan):
        cdef Tables* tables = &self.tables
        self.digest = plan.digest
        self.blocks = []
        tables.width, tables.height, tables.block = plan.width, plan.height, plan.block
        tables.max_x = (tables.width - 1) * tables.block
        tables.max_y = (tables.height - 1) * tables.block
        tables.per_block = (1ULL << 40) // tables.block + 1
        tables.bucket_shift = (2 * plan.block - 1).bit_length()
        tables.sprite_limit = plan.sprite_limit
        tables.resource_count = plan.resource_count
        tables.stride = aligned(sizeof(Sprite) + 4 * tables.resource_count)
        if plan.bodied:
            tables.body_at = tables.stride
            tables.stride += aligned(sizeof(Body))
        tables.player_count, tables.counter_count = plan.player_count, plan.counter_count
        tables.tracking = plan.tracking
        if plan.obstacles is not None:
            tables.first_steps = <uint8_t*>self.allocate(len(plan.obstacles) ** 2)
            map_paths(tables, plan.obstacles)
        self.read_rules(plan)
        self.index_tiles(plan)
        self.populate(plan)

    def __dealloc__(self):
        release(&self.opening)

    cdef void* allocate(self, size_t size) except NULL:
        cdef bytearray block = bytearray(size + 1)
        self.blocks.append(block)
        return <char*>block

    cdef int read_rules(self, plan) except -1:
        cdef Tables* tables = &self.tables
        tables.kind_count = len(plan.kinds)
        tables.kinds = <Kind*>self.allocate((tables.kind_count + 1) * sizeof(Kind))
        for index, kind in enumerate(plan.kinds):
            tables.kinds[index] = filled(BLANK_KIND, kind | {"turn": TURNS[kind["turn"]]})

        tables.turn_count = len(plan.turn_order)
        tables.turn_order = <int*>self.allocate(tables.turn_count * sizeof(int))
        for index, kind in enumerate(plan.turn_order):
            tables.turn_order[index] = kind

        tables.rule_count, tables.rules_per_bit = len(plan.rules), plan.rules_per_bit
        rules = [*plan.rules, *plan.timed_rules]
        tables.rules = <Rule*>self.allocate(len(rules) * sizeof(Rule))
        for index, rule in enumerate(rules):
            effect = rule["effect"] | {"apply": EFFECTS[rule["effect"]["apply"]]}
            rule = rule | {"effect": filled(BLANK_EFFECT, effect)}
            tables.rules[index] = filled(BLANK_RULE, rule)

        tables.ending_count = len(plan.endings)
        tables.endings = <Ending*>self.allocate(tables.ending_count * sizeof(Ending))
        tables.last_tick = plan.last_tick
        for index, ending in enumerate(plan.endings):
            tables.endings[index] = ending
        return 0

    cdef int index_tiles(self, plan) except -1:
        cdef Tables* tables = &self.tables
        cdef int index, kind, cell, cells = tables.width * tables.height
        cdef int slot = 0, fates = 1
        cdef list in_cell = [[] for _ in range(cells)]
        tables.tiles = <Tile*>self.allocate(len(plan.tiles) * sizeof(Tile))
        tables.cell_masks = <uint32_t*>self.allocate(4 * cells * sizeof(uint32_t))
        tables.cell_starts = <int*>self.allocate((cells + 1) * sizeof(int))
        tables.cell_tiles = <int*>self.allocate(len(plan.tiles) * sizeof(int))
        tables.kinds[tables.kind_count].first_tile = len(plan.tiles)
        for index, (kind, cell) in enumerate(plan.tiles):
            tables.tiles[index] = Tile(
                cell % tables.width * tables.block, cell // tables.width * tables.block, kind, 0
            )
            if tables.kinds[kind].last_tile == 0:
                tables.kinds[kind].first_tile = index
            tables.kinds[kind].last_tile = index + 1
            if kind in plan.mortal:
                tables.tiles[index].fate = fates
                fates += 1
            if kind in plan.tile_bits:
                mark_cell(tables, cell, plan.tile_bits[kind])
                in_cell[cell].append(index)
        for cell in range(cells):
            for index in in_cell[cell]:
                tables.cell_tiles[slot] = index
                slot += 1
            tables.cell_starts[cell + 1] = slot
        tables.most_tiles_under = 4 * max(map(len, in_cell))
        tables.fates_at = sizeof(Header) + (tables.kind_count + 2) * sizeof(Herd)
        tables.records_at = aligned(tables.fates_at + fates)
        return 0

    cdef int populate(self, plan) except -1:
        cdef Tables* tables = &self.tables
        cdef World* world = &self.opening
        cdef Sprite* sprite
        cdef int kind, cell
        world.tables, world.stride = tables, tables.stride
        if not make_room(world, tables.records_at):
            raise MemoryError
        memset(world.state.data, 0, tables.records_at)
        world.head.tick, world.head.next_alarm = -1, NEVER
        for player in range(MAX_PLAYERS):
            world.head.players[player].avatar = NONE
        world.head.recount = True
        world.head.sprite_count = len(plan.tiles)
        for kind in range(tables.kind_count):
            world.herds[kind].count = tables.kinds[kind].last_tile - tables.kinds[kind].first_tile
        for kind, cell in plan.records:
            sprite = spawn(
                world, kind, cell % tables.width * tables.block,
                cell // tables.width * tables.block, True,
            )
            if sprite != NULL and (kind, cell) in plan.avatars:
                sprite.flags |= HEIR | SECOND_PLAYERS * plan.avatars.index((kind, cell))
        for index, rule in enumerate(plan.timed_rules):
            if not rule["spriteless"]:
                start_timer(world, tables.rule_count + index, rule["first_tick"])
        for index in range(tables.rule_count):
            world.head.pending |= tables.rules[index].bit
        admit(world)
        if world.out_of_memory:
            raise MemoryError
        return 0
