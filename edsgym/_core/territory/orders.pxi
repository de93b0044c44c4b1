"""Between a player's action, the engine's orders, and orders with a far target."""

from libc.stdint cimport int8_t, int64_t

from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, FAR, LEVIES, NOWHERE, NO_ORDER, ORDERS, PLAYING, SLOTS, Army, Orders,
    World, allowed, friendly, has_diplomacy, own_order, own_way, treaty_allowed,
)


cdef inline int action_width(const World* world) noexcept nogil:
    return SLOTS + has_diplomacy(world) + world.head.own_levy


cdef inline int choices(const World* world, int entry) noexcept nogil:
    """An action has an entry for each slot, then one for treaties and one for the levy, if used."""
    if entry < SLOTS:
        return ORDERS
    return world.head.player_count + 1 if entry == SLOTS and has_diplomacy(world) else LEVIES


cdef int allowed_bits(const World* world, int player, int entry) noexcept nogil:
    """A bit for each choice of an entry of the player's action."""
    cdef int choice, bits = 0
    if entry < SLOTS:
        return allowed_orders(world, player, &world.players[player].armies[entry])
    for choice in range(choices(world, entry)):
        if entry == SLOTS and has_diplomacy(world):
            bits |= treaty_allowed(world, player, choice) << choice
        else:
            bits |= (choice == 0 or world.players[player].status == PLAYING) << choice
    return bits


cdef inline int allowed_orders(const World* world, int player, const Army* army) noexcept nogil:
    """As `allowed`, for all orders at once, with ways as the player sees them."""
    cdef int way, cell, reached = 0, own = 0
    for way in range(0 if not army.strength else 1 if army.rest else 7):
        cell = world.map.tiles[army.cell].ways[own_way(world, player, way)]
        if cell != NOWHERE:
            reached, own = reached | 1 << way, own | friendly(world, player, cell) << way
    cdef int defences = own | reached & 1
    return 1 | defences << DEFEND | (reached & ~own) << CONQUER | (reached & ~1) << ATTACK


cdef void write_mask(const World* world, int player, int8_t* flags) noexcept nogil:
    cdef int entry, choice, bits
    for entry in range(action_width(world)):
        bits = allowed_bits(world, player, entry)
        for choice in range(choices(world, entry)):
            flags[choice] = bits >> choice & 1
        flags += choices(world, entry)


cdef inline void read_action(
    const World* world, int player, const int64_t* action, Orders* orders
) noexcept nogil:
    cdef int slot
    for slot in range(SLOTS):
        orders.armies[slot] = own_order(world, player, action[slot])
    orders.treaty = action[SLOTS] if has_diplomacy(world) else 0
    orders.levy = action[action_width(world) - 1] if world.head.own_levy else 0


cdef inline void write_action(
    const World* world, int player, const Orders* orders, int64_t* action
) noexcept nogil:
    cdef int slot
    for slot in range(SLOTS):
        action[slot] = own_order(world, player, orders.armies[slot])
    if has_diplomacy(world):
        action[SLOTS] = orders.treaty
    if world.head.own_levy:
        action[action_width(world) - 1] = orders.levy


cdef inline int turns_via(const World* world, int step, int target) noexcept nogil:
    """The turns to the target after stepping into a cell. One row of distances serves all ways."""
    if step == NOWHERE:
        return FAR
    if step == target:
        return 0
    return world.map.tiles[step].cost - 1 + distance(world.map, target, step)


cdef inline int way_towards(const World* world, int player, int cell, int target) noexcept nogil:
    """The first step of a shortest path."""
    cdef int index, way, turns, best = FAR, chosen = 0
    for index in range(1, 1 if cell == target else 7):
        way = own_way(world, player, index)
        turns = turns_via(world, world.map.tiles[cell].ways[way], target)
        if turns < best:
            best, chosen = turns, way
    return chosen


cdef inline int step_order(
    const World* world, int player, int slot, int kind, int way
) noexcept nogil:
    """The allowed order nearest to going that way, or staying, for that purpose."""
    cdef int cell = world.players[player].armies[slot].cell
    if world.players[player].armies[slot].rest:
        way = 0
    if kind == NO_ORDER:
        return NO_ORDER
    if kind == CONQUER and allowed(world, player, slot, CONQUER + way):
        return CONQUER + way
    if way == 0 or friendly(world, player, world.map.tiles[cell].ways[way]):
        return DEFEND + way
    return ATTACK + way


cdef inline int far_order(
    const World* world, int player, int slot, int kind, int target
) noexcept nogil:
    cdef int cell = world.players[player].armies[slot].cell
    return step_order(world, player, slot, kind, way_towards(world, player, cell, target))
