"""The numbers of the rules, the flat memory of a position, and the small questions asked of it."""

from libc.stdint cimport int8_t, int16_t, int32_t, uint64_t


cdef enum:
    SLOTS = 8  # armies to a player
    MOST_PLAYERS = 20
    MOST_RADIUS = 20
    MOST_CELLS = 1681  # (2 * MOST_RADIUS + 1) squared
    NOBODY = -1
    NOWHERE = -1
    FAR = 9999  # the distance to water

    TOWN_WORTH = 8
    TOWN_GARRISON = 12
    CAPITAL_GARRISON = 40
    COMPANY = 10  # soldiers in a new army
    FIRST_ARMIES = 4
    TOWN_RECRUITS = 5  # reinforcements from a town in a turn
    FED_BY_ONE_FOOD = 6
    FALLEN_FOR_A_POINT = 2

    # Percentages of an army's strength in battle.
    DEFEND_BONUS = 150
    ATTACK_BONUS = 125
    TOWN_COVER = 25

cdef enum:
    PLAIN, FOREST, HILLS, MOUNTAIN, WATER, BEYOND  # the map is a hexagon within a square array

cdef enum:
    FOOD, WOOD, STONE, IRON, RESOURCES

cdef enum:
    WAITING, PLAYING, OUT

# An order is a kind plus a way: 0 for here, and 1 to 6 clockwise from east. No attack stays here.
cdef enum:
    NO_ORDER = 0
    DEFEND = 1
    CONQUER = 8
    ATTACK = 14
    ORDERS = 21

cdef enum:
    KEEP_WISH = 0  # 1 + k wishes for the player k seats on, so 1 is a wish to stand alone

cdef enum:
    ROUTINE, SAVE, RAISE_ONLY, REINFORCE_ONLY, LEVIES


cdef struct Tile:
    int16_t[7] ways  # the cell itself, then its neighbours: NOWHERE for water
    int16_t cover  # percent
    int8_t[RESOURCES] yields
    int8_t terrain, cost, worth, town, column, row


cdef struct Map:  # never changes, and is shared between copies
    uint64_t seed
    int width, cell_count, home_count
    int16_t[MOST_PLAYERS] homes
    Tile* tiles
    int8_t* scenery  # the planes of an observation that never change
    int16_t* distances  # between any two cells: 1 + the turns, or 0 until `routes` is asked


cdef struct Army:
    int32_t strength  # 0 in an empty slot, which is all zeros
    int16_t cell
    int8_t rest  # turns until it can move
    int8_t order  # for the coming turn; an order that is stored is allowed
    int8_t last_order
    int8_t[3] padding


cdef struct Player:
    Army[SLOTS] armies
    int32_t[RESOURCES] stock
    int32_t[RESOURCES] yields  # of its land
    int32_t land_points, battle_points
    int16_t home, capital, territory, towns, joins_at
    int8_t status, ally, wish
    int8_t treaty, levy  # for the coming turn
    int8_t veiled  # in a view through fog: it may have towns that cannot be seen


cdef struct Cell:
    int16_t siege  # the besieger's progress
    int8_t owner, besieger, town
    int8_t marks

cdef enum:  # marks
    FOUGHT = 1  # in the last turn
    PRESSED = 2  # its siege went on in the last turn
    HIDDEN = 4  # in a view through fog


cdef struct Head:
    int16_t turn, turns
    int8_t player_count, fog, own_levy, over


cdef struct World:  # pointers into one block that starts with the head
    const Map* map
    Head* head
    Player* players
    Cell* cells


cdef struct Orders:  # one player's, for one turn, with ways as on the map
    int8_t[SLOTS] armies
    int8_t treaty, levy


cdef inline size_t world_size(const Map* map) noexcept nogil:
    return sizeof(Head) + map.home_count * sizeof(Player) + map.cell_count * sizeof(Cell)


cdef inline void lay_out(World* world, const Map* map, char* block) noexcept nogil:
    world.map, world.head = map, <Head*>block
    world.players = <Player*>(block + sizeof(Head))
    world.cells = <Cell*>(world.players + map.home_count)


cdef inline int kind_of(int order) noexcept nogil:
    if order > ATTACK:
        return ATTACK
    return CONQUER if order >= CONQUER else DEFEND if order else NO_ORDER


cdef inline int way_of(int order) noexcept nogil:
    return order - kind_of(order)


# A player whose home is in the lower half sees the map turned half round, and breaks every tie
# in that order. So nothing depends on its seat, and a mirrored position plays out mirrored.

cdef inline bint flipped(const World* world, int player) noexcept nogil:
    return 2 * world.players[player].home >= world.map.cell_count


cdef inline int own_cell(const World* world, int player, int cell) noexcept nogil:
    return world.map.cell_count - 1 - cell if flipped(world, player) else cell


cdef inline int own_way(const World* world, int player, int way) noexcept nogil:
    return 0x3216540 >> 4 * way & 7 if flipped(world, player) else way  # a digit for each


cdef inline int own_order(const World* world, int player, int order) noexcept nogil:
    return kind_of(order) + own_way(world, player, way_of(order))


cdef inline int span(const Map* map, int first, int second) noexcept nogil:
    """Cells apart, as the crow flies."""
    cdef int across = map.tiles[first].column - map.tiles[second].column
    cdef int down = map.tiles[first].row - map.tiles[second].row
    return max(across, -across, down, -down, across + down, -across - down)


cdef inline bint is_land(const Map* map, int cell) noexcept nogil:
    return map.tiles[cell].terrain < WATER


cdef inline bint friends(const World* world, int player, int other) noexcept nogil:
    return other != NOBODY and (other == player or other == world.players[player].ally)


cdef inline bint friendly(const World* world, int player, int cell) noexcept nogil:
    return friends(world, player, world.cells[cell].owner)


cdef inline int worth(const World* world, int cell) noexcept nogil:
    return world.map.tiles[cell].worth + TOWN_WORTH * world.cells[cell].town


cdef inline int cover(const World* world, int cell) noexcept nogil:
    return world.map.tiles[cell].cover + TOWN_COVER * world.cells[cell].town


cdef inline bint is_capital(const World* world, int cell) noexcept nogil:
    cdef int owner = world.cells[cell].owner
    return owner != NOBODY and world.players[owner].capital == cell


cdef inline int garrison(const World* world, int cell) noexcept nogil:
    cdef int walls = CAPITAL_GARRISON if is_capital(world, cell) else TOWN_GARRISON
    return 4 + 2 * worth(world, cell) + walls * world.cells[cell].town


cdef inline int garrison_left(const World* world, int player, int cell) noexcept nogil:
    cdef const Cell* ground = &world.cells[cell]
    return max(1, garrison(world, cell) - (ground.siege if ground.besieger == player else 0))


cdef inline int stance(int order) noexcept nogil:
    cdef int kind = kind_of(order)
    return DEFEND_BONUS if kind == DEFEND else ATTACK_BONUS if kind == ATTACK else 100


cdef inline bint allowed(const World* world, int player, int slot, int order) noexcept nogil:
    cdef const Army* army = &world.players[player].armies[slot]
    if order == NO_ORDER or army.strength == 0:
        return order == NO_ORDER
    cdef int kind = kind_of(order), way = order - kind
    cdef int target = world.map.tiles[army.cell].ways[way]
    if way and (army.rest or target == NOWHERE):
        return False
    if kind == CONQUER:
        return not friendly(world, player, target)
    return kind == ATTACK or way == 0 or friendly(world, player, target)


cdef inline bint has_diplomacy(const World* world) noexcept nogil:
    return world.head.player_count > 2


cdef inline int wished_for(const World* world, int player, int treaty) noexcept nogil:
    return (player + treaty - 1) % world.head.player_count


cdef inline int treaty_for(const World* world, int player, int other) noexcept nogil:
    return 1 + (other - player + world.head.player_count) % world.head.player_count


cdef inline bint treaty_allowed(const World* world, int player, int treaty) noexcept nogil:
    return treaty == KEEP_WISH or (
        world.players[player].status == PLAYING
        and world.players[wished_for(world, player, treaty)].status == PLAYING
    )


cdef inline int points(const World* world, int player) noexcept nogil:
    return world.players[player].land_points + world.players[player].battle_points


cdef inline int soldiers(const World* world, int player) noexcept nogil:
    cdef int slot, total = 0
    for slot in range(SLOTS):
        total += world.players[player].armies[slot].strength
    return total
