"""One position of Territory, between two turns. It never holds anybody's orders."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from edsgym._core.arrays cimport data_of
from edsgym._core.model cimport outcome_name
from edsgym._core.rng cimport digest_of
from edsgym._core.territory.land cimport transfer
from edsgym._core.territory.layout cimport (
    ATTACK, CONQUER, DEFEND, NOBODY, NOWHERE, NO_ORDER, PLAYING, SLOTS, Army, Orders, Player, World,
    allowed, flipped, has_diplomacy, kind_of, lay_out, treaty_for, way_of, world_size,
)

import zlib

import numpy as np

from edsgym._core.display import cell_html
from edsgym._core.territory import records
from edsgym._core.territory.legal import LegalActions

cdef object ndarray = np.ndarray, INT64 = np.dtype(np.int64), INT8 = np.dtype(np.int8)
cdef int MOST_TURNS = 1000
cdef int FORMAT = 1
cdef dict ORDER_KINDS = {"none": NO_ORDER, "defend": DEFEND, "conquer": CONQUER, "attack": ATTACK}


cdef dict as_dict(str wanted, object given):
    try:
        return dict(given or {})
    except (TypeError, ValueError):
        raise TypeError(f"{wanted}, and cannot be {given!r}") from None


def _restore(version, Board board not None, bytes data not None, checksum):
    if version != FORMAT:
        raise ValueError(f"this state was saved in format {version}, and edsgym reads {FORMAT}")
    cdef State state = State.__new__(State, board)
    if <size_t>len(data) == world_size(&board.map) and zlib.crc32(data) == checksum:
        memcpy(state.world.head, <char*>data, len(data))
        if sound(&state.world):
            return state
    raise ValueError("this saved state is damaged")


@cython.no_gc_clear  # the board must outlive every use of its map
@cython.final
cdef class State:
    """State(board, *, turns=24, fog=False, joins=None, homes=None, own_levy=False)\n--\n
    A new game on `board`.

    Args:
        turns: its length.
        fog: whether players see only what is near their own land and armies.
        joins: player -> the turn on which it joins. The others are there from the start.
        homes: for each player, an index into `board.homes`.
        own_levy: whether an action also says how to recruit.
    """

    cdef readonly Board board
    cdef World world
    cdef public object context  # what an environment adds to a state that it saves

    def __cinit__(self, Board board not None, **settings):
        cdef char* block = <char*>calloc(1, world_size(&board.map))
        if block == NULL:
            raise MemoryError
        self.board = board
        lay_out(&self.world, &board.map, block)
        self.world.head.over = True  # until it is set up

    def __init__(self, board, *, turns=24, fog=False, joins=None, homes=None, own_levy=False):
        cdef World* world = &self.world
        cdef int player, cell, count = world.map.home_count
        cdef int length = whole("turns", turns, 1, MOST_TURNS)
        cdef list seats = list(range(count) if homes is None else homes), arrivals = [0] * count
        if sorted(seats) != list(range(count)):
            raise ValueError(f"homes must hold each of 0 to {count - 1} once, not {seats}")
        for late, turn in as_dict("joins maps players to turns", joins).items():
            player = whole("a player who joins", late, 0, count - 1)
            arrivals[player] = whole(f"the turn on which {player} joins", turn, 0, length - 1)
        if 0 not in arrivals:
            raise ValueError("one player at least must be there from the start")
        memset(world.head, 0, world_size(world.map))
        world.head.turns, world.head.player_count = length, count
        world.head.fog, world.head.own_levy = bool(fog), bool(own_levy)
        for cell in range(world.map.cell_count):
            world.cells[cell].owner = world.cells[cell].besieger = NOBODY
            world.cells[cell].town = world.map.tiles[cell].town
        for player in range(count):
            world.players[player].home = world.map.homes[whole("a home", seats[player], 0, count)]
            world.players[player].joins_at = arrivals[player]
            world.players[player].ally = world.players[player].wish = NOBODY
            world.players[player].capital = NOWHERE
        admit(world)

    def __dealloc__(self):
        free(self.world.head)

    cdef State clone(self):
        cdef State copy = State.__new__(State, self.board)
        memcpy(copy.world.head, self.world.head, world_size(self.world.map))
        return copy

    cdef State view(self, int player):
        cdef State copy = self.clone()
        veil(&copy.world, player)
        return copy

    cdef int player_number(self, object player) except -1:
        return whole("a player", player, 0, self.world.head.player_count - 1)

    cdef int slot_number(self, int player, object slot) except -1:
        cdef int number = whole("a slot", slot, 0, SLOTS - 1)
        if not self.world.players[player].armies[number].strength:
            raise ValueError(f"player {player} has no army in slot {number}")
        return number

    cdef object action_of(self, int player, const Orders* orders):
        action = np.empty(action_width(&self.world), INT64)
        write_action(&self.world, player, orders, <int64_t*>data_of(action))
        return action

    cdef object checked(self, object actions, tuple shape):
        """Return a contiguous array of int64, which may be the one given."""
        cdef int index, width = action_width(&self.world)
        given = array = actions
        if type(given) is not ndarray or given.dtype is not INT64 or not given.flags.c_contiguous:
            try:
                given = np.asarray(actions)
            except ValueError:
                raise ValueError(f"each action must be {width} whole numbers") from None
            if given.dtype.kind not in "iu":
                raise TypeError(f"an action is {width} whole numbers, not {actions!r}")
            array = given.astype(INT64, "C")
        if given.shape != shape:
            raise ValueError(f"expected actions of shape {shape}, not {given.shape}")
        cdef const int64_t* entries = <int64_t*>data_of(array)
        for index in range(<int>array.size):
            if not 0 <= entries[index] < choices(&self.world, index % width):
                limits = f"from 0 to {choices(&self.world, index % width) - 1}"
                raise ValueError(
                    f"entry {index % width} of an action is {limits}, not {given.flat[index]}"
                )
        return array

    def step(self, actions, /):
        """Resolve a turn, from one action for each player, also those who are not in play."""
        if self.world.head.over:
            raise RuntimeError("the game is over")
        cdef int player, count = self.world.head.player_count, width = action_width(&self.world)
        cdef Orders orders
        array = self.checked(actions, (count, width))
        for player in range(count):
            read_action(&self.world, player, <int64_t*>data_of(array) + player * width, &orders)
            give(&self.world, player, &orders)
        resolve(&self.world)

    def apply(self, *actions):
        """Resolve a turn, from an action for each of `movers`."""
        cdef int index, width = action_width(&self.world)
        cdef Orders orders
        movers = self.movers
        if not movers:
            raise RuntimeError("the game is over")
        if len(actions) != len(movers):
            raise TypeError(f"give an action for each of the players {movers}")
        arrays = [self.checked(action, (width,)) for action in actions]
        for index in range(len(movers)):
            read_action(&self.world, movers[index], <int64_t*>data_of(arrays[index]), &orders)
            give(&self.world, movers[index], &orders)
        resolve(&self.world)

    def check_actions(self, actions, count):
        """Check `count` actions at once, as `check_action` checks one."""
        return self.checked(actions, (count, action_width(&self.world))).copy()

    def check_action(self, action):
        """Return the action as a new array, or raise an error that says what is malformed."""
        return self.checked(action, (action_width(&self.world),)).copy()

    def action(self, player, orders=None, *, wish="keep", levy="routine"):
        """Return the action that takes each army a step along the shortest path to its target.

        `orders` maps slots to (kind, cell). `wish` is the player wanted as an ally, or None.
        """
        cdef int slot, number = self.player_number(player)
        cdef Orders steps
        memset(&steps, 0, sizeof(steps))
        for key, order in as_dict("orders maps slots to (kind, cell)", orders).items():
            try:
                kind, target = order
            except (TypeError, ValueError):
                raise ValueError(f"an order is a pair, (kind, cell), not {order!r}") from None
            if kind not in ORDER_KINDS:
                raise ValueError(f"an order is one of {', '.join(ORDER_KINDS)}, not {kind!r}")
            slot = self.slot_number(number, key)
            steps.armies[slot] = far_order(
                &self.world, number, slot, ORDER_KINDS[kind], self.board.land_cell(target)
            )
        if wish != "keep":
            if not has_diplomacy(&self.world):
                raise ValueError("a duel has no alliances")
            steps.treaty = treaty_for(
                &self.world, number, number if wish is None else self.player_number(wish)
            )
        if levy not in records.LEVIES:
            raise ValueError(f"a levy is one of {', '.join(records.LEVIES)}, not {levy!r}")
        if levy != "routine" and not self.world.head.own_levy:
            raise ValueError("the routine recruits for everyone, unless a game has own_levy=True")
        steps.levy = records.LEVIES.index(levy)
        return self.action_of(number, &steps)

    def orders(self, player, action):
        """What an action would have each army do: slot -> `ArmyOrder`, for those with an order."""
        cdef int slot, order, cell, number = self.player_number(player)
        cdef Orders steps
        array = self.check_action(action)
        read_action(&self.world, number, <int64_t*>data_of(array), &steps)
        found = {}
        for slot in range(SLOTS):
            order, cell = steps.armies[slot], self.world.players[number].armies[slot].cell
            if order and allowed(&self.world, number, slot, order):
                cell = self.world.map.tiles[cell].ways[way_of(order)]
                found[slot] = records.ArmyOrder(kind_name(kind_of(order)), cell)
        return found

    def mask(self, player):
        """Return, for each entry of an action in turn, a 1 for each choice that is allowed."""
        cdef const World* world = &self.world
        cdef int entry, size = 0, number = self.player_number(player)
        for entry in range(action_width(world)):
            size += choices(world, entry)
        mask = np.empty(size, INT8)
        write_mask(world, number, <int8_t*>data_of(mask))
        return mask

    def legal_actions(self, player):
        """List the player's legal actions, as tuples that are made when they are asked for."""
        cdef int entry, choice, bits, number = self.player_number(player)
        entries = []
        for entry in range(action_width(&self.world)):
            bits = allowed_bits(&self.world, number, entry)
            found = [choice for choice in range(choices(&self.world, entry)) if bits >> choice & 1]
            entries.append(tuple(found))
        return LegalActions(tuple(entries))

    def observe(self, player):
        """Return the player's observation, from its own side of the map and through its own fog."""
        return observe(self, player)

    def copy(self, seed=None):
        """Copy it exactly. Nothing is left to chance, so a seed changes nothing."""
        return self.clone()

    def seen_by(self, player, seed=None):
        """Copy it, and erase all that fog hides from the player."""
        return self.view(self.player_number(player))

    def flipped(self, player):
        """Whether the player's observations and actions have the map turned half round."""
        return flipped(&self.world, self.player_number(player))

    def player(self, player):
        """Return the record of one player, as `players` lists it."""
        return player_record(&self.world, self.player_number(player))

    def figures(self, player):
        """The player's lead, points, territory, power and outcome, at less cost than `player`."""
        cdef const World* world = &self.world
        cdef int n = self.player_number(player)
        return (
            lead(world, n), points(world, n), world.players[n].territory, soldiers(world, n),
            outcome_name(outcome(world, n)),
        )

    def lead(self, player):
        """The points of the player's side, less those of the best other side."""
        return lead(&self.world, self.player_number(player))

    def set_army(self, player, slot, cell, strength):
        """For setting up a scenario: put a rested army in a slot, or empty it with strength 0."""
        cdef Player* realm = &self.world.players[self.player_number(player)]
        cdef int place = self.board.land_cell(cell), size = whole("strength", strength, 0, 999)
        cdef Army* army = &realm.armies[whole("a slot", slot, 0, SLOTS - 1)]
        if realm.status != PLAYING:
            raise ValueError(f"player {player} is not in play")
        memset(army, 0, sizeof(Army))
        army.cell, army.strength = place if size else 0, size

    def set_owner(self, cell, player):
        """For setting up a scenario: give a cell to a player, or to None."""
        cdef int owner = NOBODY if player is None else self.player_number(player)
        if owner != NOBODY and self.world.players[owner].status != PLAYING:
            raise ValueError(f"player {player} is not in play")
        transfer(&self.world, self.board.land_cell(cell), owner)

    @property
    def action_sizes(self):
        """How many choices each entry of an action has."""
        return tuple([choices(&self.world, entry) for entry in range(action_width(&self.world))])

    @property
    def turn(self):
        """The number of turns played."""
        return self.world.head.turn

    @property
    def tick(self):
        return self.world.head.turn

    @property
    def movers(self):
        return () if self.world.head.over else self.playing

    @property
    def scores(self):
        """Each player's lead."""
        return tuple([lead(&self.world, n) for n in range(self.world.head.player_count)])

    @property
    def outcomes(self):
        cdef int count = self.world.head.player_count
        return tuple([outcome_name(outcome(&self.world, n)) for n in range(count)])

    @property
    def turn_length(self):
        """One action holds all of a player's orders for the turn."""
        return 1

    @property
    def is_quiet(self):
        """The lead is a fair guide between any two turns."""
        return True

    @property
    def turns(self):
        return self.world.head.turns

    @property
    def over(self):
        return self.world.head.over != 0

    @property
    def fog(self):
        return self.world.head.fog != 0

    @property
    def playing(self):
        """The players who have joined and are not out."""
        return tuple([
            player for player in range(self.world.head.player_count)
            if self.world.players[player].status == PLAYING
        ])

    @property
    def players(self):
        return tuple([player_record(&self.world, n) for n in range(self.world.head.player_count)])

    @property
    def armies(self):
        return army_records(&self.world)

    @property
    def cells(self):
        """Maps the number of each land cell to its `Cell`."""
        return cell_records(&self.world)

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        return self.board.__reduce__() == other.board.__reduce__() and not memcmp(
            self.world.head, (<State>other).world.head, world_size(self.world.map)
        )

    cdef uint64_t digest(self) noexcept nogil:
        return digest_of(<char*>self.world.head, world_size(self.world.map), self.world.map.seed)

    def key(self):
        """Return a number that is equal where the same moves give the same future."""
        return self.digest()

    def __hash__(self):
        return hash(self.key())

    def __reduce__(self):
        data = (<char*>self.world.head)[:world_size(self.world.map)]
        return _restore, (FORMAT, self.board, data, zlib.crc32(data)), self.context

    def __setstate__(self, context):
        self.context = context

    def _repr_html_(self):
        return cell_html("territory_state", self)

    def __repr__(self):
        return f"<State at turn {self.turn} of {self.turns} on {self.board}>"
