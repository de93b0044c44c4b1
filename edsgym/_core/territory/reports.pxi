"""Reads a position out as records, and checks one that comes from a file."""

from edsgym._core.model cimport outcome_name
from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, FOUGHT, HIDDEN, NOBODY, NOWHERE, OUT, RESOURCES, SLOTS, Army, Cell,
    Player, World, cover, garrison, is_land, kind_of, points, soldiers, worth,
)

from edsgym._core.territory import records


cdef str kind_name(int kind):
    if kind == DEFEND:
        return "defend"
    return "conquer" if kind == CONQUER else "attack" if kind == ATTACK else "none"


cdef inline object optional(int number):
    return None if number < 0 else number


cdef object player_record(const World* world, int player):
    cdef const Player* realm = &world.players[player]
    cdef int index
    return records.Realm(
        ("waiting", "playing", "out")[realm.status],
        points(world, player),
        lead(world, player),
        realm.territory,
        realm.towns,
        soldiers(world, player),
        {records.RESOURCES[index]: realm.stock[index] for index in range(RESOURCES)},
        {records.RESOURCES[index]: income(world, player, index) for index in range(RESOURCES)},
        optional(realm.capital),
        optional(realm.ally),
        optional(realm.wish),
        outcome_name(outcome(world, player)),
    )


cdef tuple army_records(const World* world):
    cdef Army army
    cdef int player, slot
    found = []
    for player in range(world.head.player_count):
        for slot in range(SLOTS):
            army = world.players[player].armies[slot]
            if army.strength:
                last_order = kind_name(kind_of(army.last_order))
                found.append(
                    records.Army(player, slot, army.cell, army.strength, army.rest, last_order)
                )
    return tuple(found)


cdef dict cell_records(const World* world):
    cdef Cell ground
    cdef int cell
    found = {}
    for cell in range(world.map.cell_count):
        if is_land(world.map, cell):
            ground = world.cells[cell]
            found[cell] = records.Cell(
                optional(ground.owner),
                ground.town != 0,
                worth(world, cell),
                garrison(world, cell),
                cover(world, cell) / 100.0,
                optional(ground.besieger),
                ground.siege,
                ground.marks & FOUGHT != 0,
                ground.marks & HIDDEN != 0,
            )
    return found


cdef inline bint on_land(const World* world, int cell) noexcept:
    return 0 <= cell < world.map.cell_count and is_land(world.map, cell)


cdef bint sound(const World* world) noexcept:
    """Whether every number is in a range that the engine is safe with."""
    cdef int count = world.map.home_count, player, slot, cell, resource
    cdef const Player* realm
    cdef const Army* army
    cdef bint good = world.head.player_count == count and 0 <= world.head.own_levy <= 1
    good &= 0 <= world.head.turn <= world.head.turns > 0
    for player in range(count):
        realm = &world.players[player]
        good &= on_land(world, realm.home) and 0 <= realm.status <= OUT and realm.treaty == 0
        good &= realm.capital == NOWHERE or on_land(world, realm.capital)
        good &= NOBODY <= realm.ally < count and NOBODY <= realm.wish < count
        good &= 0 <= realm.land_points < 10_000_000 and 0 <= realm.battle_points < 10_000_000
        for resource in range(RESOURCES):
            good &= 0 <= realm.stock[resource] <= 999 and 0 <= realm.yields[resource] < 100_000
        for slot in range(SLOTS):
            army = &realm.armies[slot]
            good &= 0 <= army.strength <= 999 and army.order == 0 and 0 <= army.rest < 3
            good &= on_land(world, army.cell) if army.strength else army.cell == 0
    for cell in range(world.map.cell_count):
        good &= NOBODY <= world.cells[cell].owner < count and 0 <= world.cells[cell].town <= 1
        good &= NOBODY <= world.cells[cell].besieger < count
    return good
