"""A small network's inputs, as seen from the army that is to be given its order."""

from libc.stdlib cimport abs
from libc.string cimport memset

from edsgym._core.features cimport Features, note, symlog
from edsgym._core.model cimport Encoder, Model
from edsgym._core.territory.layout cimport (
    ATTACK_BONUS, CONQUER, MOST_CELLS, MOST_PLAYERS, NOBODY, PLAYING, SLOTS, Army, Player, World,
    cover, flipped, friendly, friends, garrison_left, is_capital, is_land, kind_of, points,
    soldiers, way_of, worth,
)


cdef enum:  # of each cell within VIEW of the army
    AS_FRIENDLY, AS_ENEMY, AS_GAIN, AS_TOWN, AS_OWN_TOWN, AS_CAPITAL, AS_REST, AS_PACE
    AS_TAKEN_AT_ONCE, AS_OWN_SIEGE, AS_OTHER_SIEGE, AS_UNDECIDED, AS_SENT, AS_CLAIMED, AS_FOES
    AS_STRONGER, AS_WEAKER, AS_RESTING, OF_A_CELL

cdef enum:  # of each sixth of the map, beyond the army's neighbours
    FAR_FREE, FAR_ENEMY, FAR_TOWNS, FAR_FOES, FAR_FRIENDS, OF_A_SIXTH

cdef enum:
    VIEW = 3
    VIEW_SIDE = 2 * VIEW + 1
    AT_SIXTHS = VIEW_SIDE * VIEW_SIDE * OF_A_CELL
    AT_STRENGTH = AT_SIXTHS + 6 * OF_A_SIXTH
    AT_REST = AT_STRENGTH + 16
    AT_ENTRY = AT_REST + 3
    AT_TURNS_LEFT = AT_ENTRY + SLOTS + 2
    AT_LEAD = AT_TURNS_LEFT + 25
    AT_PLAYERS = AT_LEAD + 1
    OF_A_SEAT = 6
    INPUTS = AT_PLAYERS + MOST_PLAYERS * OF_A_SEAT


cdef struct Forces:  # on one cell. Only the player's own orders are in it.
    int undecided, sent, foes
    bint claimed, resting


cdef class TerritoryEncoder(Encoder):
    """TerritoryEncoder()\n--\n
    A treaty or a levy is seen from the player's home.
    """

    def __cinit__(self):
        self.size, self.settings = INPUTS, {"world": "territory"}

    cdef int admit(self, Model state) except -1:
        return <Forward?>state is None

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        cdef const World* world = (<Forward>state).world
        cdef const Player* realm = &world.players[player]
        cdef int entry = max(0, min((<Forward>state).cursor.entry, SLOTS + 1))
        cdef int here = realm.home, strength = 1
        cdef Forces[MOST_CELLS] forces
        if entry < SLOTS and realm.armies[entry].strength:
            here, strength = realm.armies[entry].cell, realm.armies[entry].strength
            note(found, AT_STRENGTH + min(strength // 3, 15), 1)
            note(found, AT_REST + max(0, min(realm.armies[entry].rest, 2)), 1)
        count_forces(world, player, entry, forces)
        note_map(world, player, here, strength, forces, found)
        note(found, AT_ENTRY + entry, 1)
        note(found, AT_TURNS_LEFT + max(0, min(world.head.turns - world.head.turn, 24)), 1)
        note(found, AT_LEAD, symlog(lead(world, player) / 20))
        return note_players(world, player, found)


cdef void count_forces(const World* world, int player, int entry, Forces* forces) noexcept nogil:
    cdef const Army* army
    cdef int other, slot, cell
    memset(forces, 0, world.map.cell_count * sizeof(Forces))
    for other in range(world.head.player_count):
        for slot in range(SLOTS):
            army = &world.players[other].armies[slot]
            if not army.strength or (other == player and slot == entry):
                continue
            if not friends(world, player, other):
                forces[army.cell].foes += army.strength
                forces[army.cell].resting |= army.rest != 0
            elif other == player and slot < entry:
                cell = world.map.tiles[army.cell].ways[way_of(army.order)]
                forces[cell].sent += army.strength
                forces[cell].claimed |= kind_of(army.order) == CONQUER
            else:
                forces[army.cell].undecided += army.strength


cdef inline int note_any(Features* found, int index, double value) except -1 nogil:
    return note(found, index, value) if value else 0


cdef inline int sixth_of(int across, int down) noexcept nogil:
    """The way, less one, that points most nearly along an offset."""
    cdef int east = 2 * across + down, south_east = across + 2 * down, south_west = down - across
    if abs(east) >= max(abs(south_east), abs(south_west)):
        return 0 if east > 0 else 3
    if abs(south_east) >= abs(south_west):
        return 1 if south_east > 0 else 4
    return 2 if south_west > 0 else 5


cdef int note_map(
    const World* world, int player, int here, int strength, const Forces* forces, Features* found
) except -1 nogil:
    cdef float[6 * OF_A_SIXTH] sums
    cdef float* sixth
    cdef float weight
    cdef int cell, across, down, apart, owner, turned = -1 if flipped(world, player) else 1
    memset(sums, 0, sizeof(sums))
    for cell in range(world.map.cell_count):
        across = turned * (world.map.tiles[cell].column - world.map.tiles[here].column)
        down = turned * (world.map.tiles[cell].row - world.map.tiles[here].row)
        apart = max(abs(across), abs(down), abs(across + down))
        if not is_land(world.map, cell):
            continue
        if apart <= VIEW:
            note_cell(
                world, player, cell, apart, strength, &forces[cell],
                ((down + VIEW) * VIEW_SIDE + across + VIEW) * OF_A_CELL, found,
            )
        if apart > 1:
            sixth, weight = sums + sixth_of(across, down) * OF_A_SIXTH, 0.1 / apart
            owner = world.cells[cell].owner
            if not friendly(world, player, cell):
                sixth[FAR_FREE if owner == NOBODY else FAR_ENEMY] += weight * worth(world, cell)
                sixth[FAR_TOWNS] += 20 * weight * world.cells[cell].town
            sixth[FAR_FOES] += weight * forces[cell].foes
            sixth[FAR_FRIENDS] += weight * (forces[cell].sent + forces[cell].undecided)
    for cell in range(6 * OF_A_SIXTH):
        note_any(found, AT_SIXTHS + cell, min(sums[cell], 4))
    return 0


cdef int note_cell(
    const World* world, int player, int cell, int apart, int strength, const Forces* forces,
    int first, Features* found,
) except -1 nogil:
    cdef bint own = friendly(world, player, cell)
    cdef int besieger = world.cells[cell].besieger, garrison = garrison_left(world, player, cell)
    if world.cells[cell].owner != NOBODY:
        note(found, first + (AS_FRIENDLY if own else AS_ENEMY), 1)
    if not own:
        note(found, first + AS_GAIN, worth(world, cell) / 8.0)
    if world.cells[cell].town:
        note(found, first + (AS_OWN_TOWN if own else AS_TOWN), 1)
        note_any(found, first + AS_CAPITAL, is_capital(world, cell))
    if besieger != NOBODY:
        note(found, first + (AS_OWN_SIEGE if besieger == player else AS_OTHER_SIEGE), 1)
    if apart <= 1:
        note_any(found, first + AS_REST, world.map.tiles[cell].cost - 1)
    if apart <= 1 and not own:
        note(found, first + AS_PACE, min(1, <double>strength / garrison))
        note_any(found, first + AS_TAKEN_AT_ONCE, strength >= garrison)
    note_any(found, first + AS_UNDECIDED, min(forces.undecided / 20.0, 3))
    note_any(found, first + AS_SENT, min(forces.sent / 20.0, 3))
    note_any(found, first + AS_CLAIMED, forces.claimed)
    if forces.foes:
        note(found, first + AS_FOES, min(<double>forces.foes / strength, 3))
        if forces.foes * cover(world, cell) < (strength + forces.sent) * ATTACK_BONUS:
            note(found, first + AS_WEAKER, 1)
        note_any(found, first + AS_STRONGER, forces.foes > strength)
        note_any(found, first + AS_RESTING, forces.resting)
    return 0


cdef int note_players(const World* world, int player, Features* found) except -1 nogil:
    cdef int index, other, first
    for index in range(world.head.player_count):
        other, first = (player + index) % world.head.player_count, AT_PLAYERS + index * OF_A_SEAT
        if world.players[other].status == PLAYING:
            note(found, first, symlog(points(world, other) / 100.0))
            note(found, first + 1, symlog(soldiers(world, other) / 100.0))
            note(found, first + 2, symlog(world.players[other].towns / 2.0))
            note_any(found, first + 3, world.players[player].ally == other)
            note_any(found, first + 4, world.players[player].wish == other)
            note_any(found, first + 5, world.players[other].wish == player)
    return 0
