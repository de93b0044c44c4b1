"""A game's rules as the engine's tables, built from a plan by `edsgym.vgdl.compiler`."""

from libc.stdint cimport uint16_t

from edsgym._core.grid.layout cimport Body, Effect, Ending, Kind, Roles, Rule, Sprite, Tables

cdef Kind zero_kind
cdef Effect zero_effect
cdef Rule zero_rule
cdef dict BLANK_KIND = zero_kind
cdef dict BLANK_EFFECT = zero_effect
cdef dict BLANK_RULE = zero_rule


cdef struct Casting:  # what becomes of a kind's sprites when a level places them
    bint tiled, fixed, mortal, obstacle


cdef dict filled(dict blank, dict values):
    """A struct's fields: the values given, and zero for the rest."""
    if not values.keys() <= blank.keys():
        raise KeyError(f"the engine has no field for {sorted(values.keys() - blank.keys())}")
    return blank | values


cdef inline int aligned(int size):
    return (size + 7) & ~7


cdef void* allocate(list owner, size_t size) except NULL:
    """Zeros, which last as long as the owner."""
    cdef bytearray block = bytearray(size + 1)
    owner.append(block)
    return <char*>block


cdef class Program:
    """Program(plan)\n--\n
    The tables that all levels share if they have the same stacks of sprites and size of cell.
    """

    cdef Tables tables  # a board adds its level's part to a copy
    cdef Casting[256] castings
    cdef int timed_count
    cdef readonly bint finds_paths
    cdef list blocks

    def __cinit__(self, plan):
        cdef Tables* tables = &self.tables
        self.blocks, self.finds_paths = [], plan.finds_paths
        tables.block = plan.block
        tables.per_block = (1ULL << 40) // tables.block + 1
        tables.halves = self.list_halves()
        tables.bucket_shift = (2 * plan.block - 1).bit_length()
        tables.sprite_limit = plan.sprite_limit
        tables.resource_count = plan.resource_count
        tables.stride = aligned(sizeof(Sprite) + 4 * tables.resource_count)
        if plan.bodied:
            tables.body_at = tables.stride
            tables.stride += aligned(sizeof(Body))
        tables.player_count, tables.counter_count = plan.player_count, plan.counter_count
        tables.tracking, tables.actions = plan.tracking, plan.actions
        self.read_rules(plan)

    cdef const uint16_t* list_halves(self) except NULL:
        cdef int cell, pixel, block = self.tables.block
        cdef uint16_t* halves = <uint16_t*>allocate(self.blocks, 256 * block * sizeof(uint16_t))
        for cell in range(256):
            for pixel in range(block):
                halves[cell * block + pixel] = 2 * cell + (pixel > 0)
        return halves

    cdef int read_rules(self, plan) except -1:
        cdef Tables* tables = &self.tables
        tables.kind_count = len(plan.kinds)
        tables.kinds = <Kind*>allocate(self.blocks, (tables.kind_count + 1) * sizeof(Kind))
        tables.roles = <Roles*>allocate(self.blocks, tables.kind_count * sizeof(Roles))
        for index, kind in enumerate(plan.kinds):
            tables.kinds[index] = filled(BLANK_KIND, kind | {"turn": TURNS[kind["turn"]]})
            self.castings[index] = Casting(
                index in plan.tiled, index in plan.fixed, index in plan.mortal,
                index in plan.obstacles,
            )
            tables.roles[index].first, tables.roles[index].second = plan.roles[index]

        tables.turn_count = len(plan.turn_order)
        tables.turn_order = <int*>allocate(self.blocks, tables.turn_count * sizeof(int))
        for index, kind in enumerate(plan.turn_order):
            tables.turn_order[index] = kind

        tables.rule_count, tables.rules_per_bit = len(plan.rules), plan.rules_per_bit
        rules, self.timed_count = [*plan.rules, *plan.timed_rules], len(plan.timed_rules)
        tables.rules = <Rule*>allocate(self.blocks, len(rules) * sizeof(Rule))
        for index, rule in enumerate(rules):
            effect = rule["effect"] | {"apply": EFFECTS[rule["effect"]["apply"]]}
            rule = rule | {"effect": filled(BLANK_EFFECT, effect)}
            tables.rules[index] = filled(BLANK_RULE, rule)
            choose_runner(tables, &tables.rules[index])

        tables.ending_count = len(plan.endings)
        tables.endings = <Ending*>allocate(self.blocks, tables.ending_count * sizeof(Ending))
        tables.last_tick = plan.last_tick
        for index, ending in enumerate(plan.endings):
            tables.endings[index] = ending
        return 0
