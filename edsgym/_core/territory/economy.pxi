"""Land yields, armies eat, and towns recruit, by one routine for every player."""

from libc.string cimport memset

from edsgym._core.territory.layout cimport (
    COMPANY, FAR, FED_BY_ONE_FOOD, FOOD, NOWHERE, RAISE_ONLY, REINFORCE_ONLY, RESOURCES, ROUTINE,
    SAVE, SLOTS, TOWN_RECRUITS, WOOD, Army, Player, World, friends, own_cell, soldiers,
)

cdef int[RESOURCES] PRICE = [2, 3, 2, 2]  # of a soldier
cdef int[RESOURCES] CAPITAL_YIELD = [14, 10, 6, 8]

cdef enum:
    MOST_STOCK = 999
    MOST_STRENGTH = 999
    STARVING_SHARE = 10  # one soldier in so many deserts an unfed army


cdef int price(int resource) noexcept nogil:
    return PRICE[resource]


cdef int income(const World* world, int player, int resource) noexcept nogil:
    """What the stock gains in a turn, after the armies have eaten."""
    cdef const Player* realm = &world.players[player]
    cdef int gain = realm.yields[resource]
    if realm.capital != NOWHERE and world.cells[realm.capital].owner == player:
        gain += CAPITAL_YIELD[resource]
    return gain - soldiers(world, player) // FED_BY_ONE_FOOD if resource == FOOD else gain


cdef void provide(World* world, int player) noexcept nogil:
    cdef Player* realm = &world.players[player]
    cdef int resource, levy = realm.levy
    realm.levy = ROUTINE
    for resource in range(RESOURCES):
        realm.stock[resource] = min(
            realm.stock[resource] + income(world, player, resource), <int>MOST_STOCK
        )
    if realm.stock[FOOD] < 0:
        realm.stock[FOOD] = 0
        if not realm.veiled:  # its fields may be out of sight
            starve(realm)
    if levy == SAVE:
        return
    if levy != REINFORCE_ONLY:
        raise_armies(world, player)
    if levy == REINFORCE_ONLY or (levy != RAISE_ONLY and free_slot(realm) == NULL):
        reinforce(realm, min(affordable(realm), TOWN_RECRUITS * realm.towns))


cdef void starve(Player* realm) noexcept nogil:
    cdef int slot
    cdef Army* army
    for slot in range(SLOTS):
        army = &realm.armies[slot]
        army.strength -= (army.strength + STARVING_SHARE - 1) // STARVING_SHARE
        if not army.strength:
            memset(army, 0, sizeof(Army))


cdef inline int affordable(const Player* realm) noexcept nogil:
    cdef int resource, count = realm.stock[FOOD] // PRICE[FOOD]
    for resource in range(WOOD, RESOURCES):
        count = min(count, realm.stock[resource] // PRICE[resource])
    return count


cdef inline void pay(Player* realm, int recruits) noexcept nogil:
    cdef int resource
    for resource in range(RESOURCES):
        realm.stock[resource] -= recruits * PRICE[resource]


cdef inline Army* free_slot(Player* realm) noexcept nogil:
    cdef int slot
    for slot in range(SLOTS):
        if not realm.armies[slot].strength:
            return &realm.armies[slot]
    return NULL


cdef void raise_armies(World* world, int player) noexcept nogil:
    """One army at most in each town, the farthest from home first."""
    cdef Player* realm = &world.players[player]
    cdef int index, cell, town, rank, best, last = FAR * FAR, cells = world.map.cell_count
    while free_slot(realm) != NULL and affordable(realm) >= COMPANY:
        best, town = -1, NOWHERE
        for cell in range(cells):
            if world.cells[cell].town and world.cells[cell].owner == player:
                index = own_cell(world, player, cell)
                rank = distance(world.map, realm.home, cell) * cells + index
                if best < rank < last and not occupied(world, player, cell):
                    best, town = rank, cell
        if town == NOWHERE:
            return
        last = best
        pay(realm, COMPANY)
        free_slot(realm).cell = town
        free_slot(realm).strength = COMPANY


cdef bint occupied(const World* world, int player, int cell) noexcept nogil:
    cdef int other, slot
    cdef const Army* army
    for other in range(world.head.player_count):
        for slot in range(0 if friends(world, player, other) else SLOTS):
            army = &world.players[other].armies[slot]
            if army.strength and army.cell == cell:
                return True
    return False


cdef void reinforce(Player* realm, int recruits) noexcept nogil:
    """Each recruit joins the army that is weakest."""
    cdef int _, slot, weakest, least
    for _ in range(recruits):
        least = MOST_STRENGTH
        for slot in range(SLOTS):
            if 0 < realm.armies[slot].strength < least:
                least, weakest = realm.armies[slot].strength, slot
        if least == MOST_STRENGTH:
            return
        realm.armies[weakest].strength += 1
        pay(realm, 1)
