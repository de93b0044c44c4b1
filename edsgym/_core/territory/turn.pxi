"""One turn, from the orders to the points: who is allied, who is out, who joins, and who wins."""

from libc.string cimport memset

from edsgym._core.model cimport DRAW, LOSS, UNDECIDED, WIN, Outcome
from edsgym._core.territory.land cimport lift_siege, transfer
from edsgym._core.territory.layout cimport (
    COMPANY, FAR, FIRST_ARMIES, KEEP_WISH, MOST_CELLS, NOBODY, NOWHERE, NO_ORDER, OUT, PLAYING,
    RESOURCES, SLOTS, WAITING, Orders, Player, World, allowed, friends, is_land, own_cell, points,
    treaty_allowed, wished_for,
)


cdef enum:
    LATE_BONUS_CAP = 20  # a latecomer's armies have a soldier more for each turn missed
    CELLS_FOR_FREE_GROUND = 3  # how far a latecomer is moved for each free cell around it


cdef void give(World* world, int player, const Orders* orders) noexcept nogil:
    """Store a player's orders. One that is not allowed counts as none."""
    cdef Player* realm = &world.players[player]
    cdef int slot, order
    for slot in range(SLOTS):
        order = orders.armies[slot]
        realm.armies[slot].order = order if allowed(world, player, slot, order) else NO_ORDER
    realm.treaty = orders.treaty if treaty_allowed(world, player, orders.treaty) else KEEP_WISH
    if realm.status == PLAYING:
        realm.levy = orders.levy


cdef void resolve(World* world) noexcept nogil:
    cdef int player
    cdef Player* realm
    clash(world)
    for player in range(world.head.player_count):
        realm = &world.players[player]
        if realm.status == PLAYING and realm.towns == 0 and not realm.veiled:
            knock_out(world, player)
    for player in range(world.head.player_count):
        if world.players[player].status == PLAYING:
            provide(world, player)
    if world.head.player_count > 2:
        settle_treaties(world)
    world.head.turn += 1
    world.head.over = world.head.turn >= world.head.turns or decided(world)
    if not world.head.over:
        admit(world)


cdef void knock_out(World* world, int player) noexcept nogil:
    cdef Player* realm = &world.players[player]
    cdef int cell
    for cell in range(world.map.cell_count):
        if world.cells[cell].owner == player:
            transfer(world, cell, NOBODY)
        if world.cells[cell].besieger == player:
            lift_siege(world, cell)
    memset(realm.armies, 0, sizeof(realm.armies))
    realm.status, realm.battle_points, realm.levy = OUT, 0, 0


cdef void settle_treaties(World* world) noexcept nogil:
    """Two players are allies for as long as each wishes for the other."""
    cdef int player, count = world.head.player_count
    cdef Player* realm
    for player in range(count):
        realm = &world.players[player]
        if realm.treaty != KEEP_WISH:
            realm.wish, realm.treaty = wished_for(world, player, realm.treaty), KEEP_WISH
        if realm.status != PLAYING or realm.wish == player:
            realm.wish = NOBODY
        elif realm.wish != NOBODY and world.players[realm.wish].status != PLAYING:
            realm.wish = NOBODY
    for player in range(count):
        realm = &world.players[player]
        if realm.wish != NOBODY and world.players[realm.wish].wish == player:
            realm.ally = realm.wish
        else:
            if realm.wish == realm.ally:  # jilted, so the offer does not stand
                realm.wish = NOBODY
            realm.ally = NOBODY


cdef bint decided(const World* world) noexcept nogil:
    """Whether nobody is left, or one side with nobody still to come."""
    cdef int player, first = NOBODY
    cdef bint awaited = False
    for player in range(world.head.player_count):
        awaited |= world.players[player].status == WAITING
        if world.players[player].status == PLAYING:
            if first == NOBODY:
                first = player
            elif not friends(world, first, player):
                return False
    return first == NOBODY or not awaited


cdef void admit(World* world) noexcept nogil:
    """Settle the players whose turn has come, in the order of their homes on the map."""
    cdef int player, chosen, last_home = -1
    cdef Player* realm
    while True:
        chosen = NOBODY
        for player in range(world.head.player_count):
            realm = &world.players[player]
            if realm.status == WAITING and realm.joins_at <= world.head.turn:
                if realm.home > last_home:
                    if chosen == NOBODY or realm.home < world.players[chosen].home:
                        chosen = player
        if chosen == NOBODY:
            return
        last_home = world.players[chosen].home
        settle_in(world, chosen, free_site(world, chosen) if world.head.turn else last_home)


cdef int free_site(const World* world, int player) noexcept nogil:
    """Land with no owner, town or army: near the player's home, with more such land around."""
    cdef char[MOST_CELLS] vacant
    cdef int index, cell, other, slot, merit, best = -FAR, site = NOWHERE
    for cell in range(world.map.cell_count):
        vacant[cell] = is_land(world.map, cell) and world.cells[cell].owner == NOBODY
    for other in range(world.head.player_count):
        for slot in range(SLOTS):
            if world.players[other].armies[slot].strength:
                vacant[world.players[other].armies[slot].cell] = False
    for index in range(world.map.cell_count):
        cell = own_cell(world, player, index)
        if vacant[cell] and not world.cells[cell].town:
            merit = -distance(world.map, world.players[player].home, cell)
            for slot in range(1, 7):
                other = world.map.tiles[cell].ways[slot]
                merit += CELLS_FOR_FREE_GROUND * (0 if other == NOWHERE else vacant[other])
            if merit > best:
                best, site = merit, cell
    return site


cdef void settle_in(World* world, int player, int site) noexcept nogil:
    if site == NOWHERE:  # it tries again next turn
        return
    cdef Player* realm = &world.players[player]
    cdef int slot, resource
    realm.status, realm.capital = PLAYING, site
    world.cells[site].town = True
    transfer(world, site, player)
    for slot in range(FIRST_ARMIES):
        realm.armies[slot].cell = site
        realm.armies[slot].strength = COMPANY + min(world.head.turn, <int>LATE_BONUS_CAP)
    for resource in range(RESOURCES):
        realm.stock[resource] = COMPANY * price(resource) // 2


cdef double standing(const World* world, int player) noexcept nogil:
    """A player's points, or the mean of its own and its ally's."""
    cdef int ally = world.players[player].ally
    return (points(world, player) + points(world, player if ally == NOBODY else ally)) / 2.0


cdef double lead(const World* world, int player) noexcept nogil:
    cdef int other
    cdef double best = 0
    for other in range(world.head.player_count):
        if not friends(world, player, other):
            best = max(best, standing(world, other))
    return standing(world, player) - best


cdef Outcome outcome(const World* world, int player) noexcept nogil:
    cdef double margin
    if world.players[player].status == OUT:
        return LOSS
    if not world.head.over:
        return UNDECIDED
    margin = lead(world, player) if world.players[player].status == PLAYING else -1
    return WIN if margin > 0 else DRAW if margin == 0 else LOSS
