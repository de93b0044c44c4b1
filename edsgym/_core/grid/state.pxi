"""One position of a grid game, as a forward model and as a Python object."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.grid.layout cimport (
    ACTION_COUNT, DISABLED, FROM_AVATAR, GONE, MAX_WORK, NIL, NONE, Header, Kind, Sprite, Tables,
    Tile, World,
)
from edsgym._core.grid.sprites cimport gaze, holdings, in_cells, is_oriented, kind_of, record
from edsgym._core.model cimport (
    FIRED, LOSS, MOVABLE, OFF_MAP, UNDECIDED, UNSEEN, Actor, Category, Condition, Facing, Model,
    Outcome, Place, Sighting, Touch, expect_idle, outcome_name, seed_word,
)
from edsgym._core.rng cimport digest_of, java_seed, random_below


class CrowdingError(ValueError):
    """So many sprites lie on each other that a tick would stall."""


cdef tuple ONE_MOVER = (0,), TWO_MOVERS = (0, 1)


cdef inline bint is_broken(const World* world) noexcept nogil:
    return world.out_of_memory | (world.work > MAX_WORK)


cdef int refuse(bint out_of_memory) except -1 with gil:
    if out_of_memory:
        raise MemoryError("memory ran out in a tick, so this state cannot go on")
    cause = f"sprites meet over {MAX_WORK:,} times in one tick"
    raise CrowdingError(f"{cause}, so the game stops; do its rules pile them up?")


cdef inline int list_records(
    const World* world, int kind, Category category, Sighting* found
) noexcept nogil:
    cdef const Sprite* sprite
    cdef int index, count = 0
    for index in range(world.herds[kind].start, world.herds[kind + 1].start):
        sprite = record(world, index)
        if not sprite.flags & DISABLED:
            found[count] = Sighting(sprite.x, sprite.y, kind, category)
            count += 1
    return count


@cython.no_gc_clear  # the board must outlive every use of its tables
cdef class GridState(Model):
    """GridState(board, source=None)\n--\n
    As a forward model it plays one seat, and takes any other player to move at random."""

    cdef World world
    cdef readonly Board board
    cdef readonly int seat
    cdef public object level_name  # as an environment's `info` gives it
    cdef public object observer  # the game of the environment that it came from, if any
    cdef uint64_t opponent_rng
    cdef const char* busy  # its flag among a batch's `claims`, if it is in one
    cdef bytearray claims
    cdef Buffer canonical

    def __cinit__(self, Board board not None, GridState source=None):
        if source is not None and source.board is not board:
            raise ValueError("a state can only be copied onto its own board")
        self.board = board
        self.world.tables, self.world.stride = &board.tables, board.tables.stride
        self.action_count, self.idle_action = ACTION_COUNT, NIL
        self.cell_count = board.tables.width * board.tables.height
        self.columns, self.cell_size = board.tables.width, board.tables.block
        self.kind_count = board.tables.kind_count
        self.guesses_others = board.tables.player_count > 1
        self.take(&board.opening if source is None else source.idle())
        if source is not None:
            self.seat, self.opponent_rng = source.seat, source.opponent_rng
            self.level_name, self.observer = source.level_name, source.observer

    def __dealloc__(self):
        release(&self.world)
        free(self.canonical.data)

    cdef inline World* idle(self) except NULL:
        """Calls from Python reach the state through this, which fails while a batch steps it."""
        expect_idle(self.busy != NULL and self.busy[0], self)
        return &self.world

    cdef int take(self, const World* source) except -1 nogil:
        cdef size_t size = state_size(source)
        if size > self.world.state.capacity and not make_room(&self.world, size):
            with gil:
                raise MemoryError
        if source != &self.world:
            memcpy(self.world.state.data, source.state.data, size)
        self.world.work, self.world.live = source.work, source.live
        self.world.present, self.world.standing = source.present, source.standing
        return 0

    cdef Model clone(self):
        return GridState.__new__(type(self), self.board, self)

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, GridState) and (<GridState>other).board is self.board

    cdef int load(self, Model source) except -1 nogil:
        self.seat = (<GridState>source).seat
        return self.take(&(<GridState>source).world)

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.world.head.rng, self.opponent_rng = java_seed(seed), seed
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if self.world.tables.player_count == 1:
            return 0 if self.try_tick(action, NIL) else self.give_up()
        return self.advance_both(action)

    cdef int advance_both(self, int action) except -1 nogil:
        cdef int[ACTION_COUNT] options
        cdef int count = list_actions(&self.world, 1 - self.seat, options)
        cdef int guess = options[random_below(&self.opponent_rng, count)]
        return self.simulate(action, guess)

    cdef int advance_among(self, int action, Actor others) except -1 nogil:
        if self.world.tables.player_count == 1:
            return self.simulate(action, NIL)
        return self.simulate(action, self.ask(others, 1 - self.seat))

    cdef inline int simulate(self, int action, int reply) except -1 nogil:
        if self.try_tick(reply if self.seat else action, action if self.seat else reply):
            return 0
        return self.give_up()

    cdef int give_up(self) except -1 nogil:
        """A search may try what would stop the real game, so that counts as a loss for all."""
        self.world.head.players[0].outcome = self.world.head.players[1].outcome = LOSS
        return refuse(True) if self.world.out_of_memory else 0

    cdef int ask(self, Actor actor, int seat) except -1 nogil:
        cdef int own = self.seat
        self.seat = seat
        try:
            return actor.choose(self)
        finally:
            self.seat = own

    cdef inline int play_as(self, int seat, int action, int reply) except -1 nogil:
        return self.play(reply, action) if seat else self.play(action, reply)

    cdef int play(self, int action, int second_action) except -1 nogil:
        return 0 if self.try_tick(action, second_action) else refuse(self.world.out_of_memory)

    cdef inline bint try_tick(self, int action, int second_action) noexcept nogil:
        """False if the state cannot go on."""
        if self.world.head.players[0].outcome == UNDECIDED and not is_broken(&self.world):
            tick(&self.world, action, second_action)
        return not is_broken(&self.world)

    cdef int legal(self, int* actions) except -1 nogil:
        return list_actions(&self.world, self.seat, actions)

    cdef int mover(self) noexcept nogil:
        return self.seat

    cdef int steps_taken(self) noexcept nogil:
        return self.world.head.tick + 1

    cdef int crowding(self) noexcept nogil:
        """A tick counts as one step more for about each 20 microseconds that it takes."""
        return (self.world.work + self.world.herds[self.world.tables.kind_count].start) >> 10

    cdef bint ended(self) noexcept nogil:
        return self.world.head.players[0].outcome != UNDECIDED

    cdef double score_of(self, int player) noexcept nogil:
        return self.world.head.players[player].score

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return <Outcome>self.world.head.players[player].outcome

    cdef uint64_t digest(self) except? 0 nogil:
        cdef size_t size = write_canonical(&self.world, &self.canonical)
        return digest_of(self.canonical.data, size, self.board.digest)

    cdef Facing facing_of(self, int player) noexcept nogil:
        cdef Sprite* avatar = avatar_of(&self.world, player)
        cdef Facing way = Facing(0, 0)
        if avatar != NULL and is_oriented(&self.world, avatar):
            gaze(&self.world, avatar, &way.x, &way.y)
        return way

    cdef Place place_of(self, int player) noexcept nogil:
        cdef const Tables* tables = self.world.tables
        cdef Sprite* avatar = avatar_of(&self.world, player)
        if avatar == NULL:
            return Place(0, 0, OFF_MAP)
        cdef int x = avatar.x, y = avatar.y, reach = tables.block - 1
        if not (-reach <= x <= tables.max_x + reach and -reach <= y <= tables.max_y + reach):
            return Place(x, y, OFF_MAP)
        return Place(x, y, in_cells(tables, max(y, 0)) * tables.width + in_cells(tables, max(x, 0)))

    cdef Condition condition_of(self, int player) noexcept nogil:
        cdef Sprite* avatar = avatar_of(&self.world, player)
        cdef int facing = 0
        if avatar == NULL:
            return Condition(NONE, 0, 0, 0, NULL)
        if is_oriented(&self.world, avatar):
            facing = 3 * (avatar.facing_x > 0) + 6 * (avatar.facing_x < 0)
            facing += (avatar.facing_y > 0) + 2 * (avatar.facing_y < 0)
        return Condition(
            avatar.kind, facing, avatar.health, self.world.tables.resource_count, holdings(avatar)
        )

    cdef int touches(self, const Touch** found) noexcept nogil:
        found[0] = self.world.head.touches[self.seat]
        return self.world.head.touch_counts[self.seat]

    cdef int population(self, int kind) noexcept nogil:
        if self.world.tables.kinds[kind].category[self.seat] == UNSEEN:
            return 0
        return self.world.herds[kind].count

    cdef Category category_of(self, int kind) noexcept nogil:
        cdef Category category = <Category>self.world.tables.kinds[kind].category[self.seat]
        cdef int first = self.world.herds[kind].start
        if category == MOVABLE and first < self.world.herds[kind + 1].start:
            if record(&self.world, first).flags & FROM_AVATAR:
                return FIRED
        return category

    cdef int sightings(self, int kind, Sighting* found) noexcept nogil:
        cdef const Tables* tables = self.world.tables
        cdef Category category = self.category_of(kind)
        cdef const Tile* tile
        cdef int index, count = 0
        if category == UNSEEN:
            return 0
        for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
            tile = &self.world.tables.tiles[index]
            if self.world.fates[tile.fate] != GONE:
                found[count] = Sighting(tile.x, tile.y, kind, category)
                count += 1
        return count + list_records(&self.world, kind, category, found + count)

    cdef int changes(self, Buffer* found) except -1 nogil:
        cdef const Tables* tables = self.world.tables
        cdef const Kind* template
        cdef const Tile* tile
        cdef Sighting* seen
        cdef Category category
        cdef int kind, index, records, gone, count = 0
        for kind in range(tables.kind_count):
            template = &tables.kinds[kind]
            records = self.world.herds[kind + 1].start - self.world.herds[kind].start
            gone = tables.tile_starts[kind + 1] - tables.tile_starts[kind]
            gone += records - self.world.herds[kind].count
            if records + gone == 0 or template.category[self.seat] == UNSEEN:
                continue
            require(found, (count + records + gone) * sizeof(Sighting))
            seen = <Sighting*>found.data
            category = GridState.category_of(self, kind)
            count += list_records(&self.world, kind, category, seen + count)
            index = tables.tile_starts[kind]
            while gone > 0 and index < tables.tile_starts[kind + 1]:
                tile = &tables.tiles[index]
                index += 1
                if self.world.fates[tile.fate] == GONE:
                    seen[count] = Sighting(tile.x, tile.y, kind, UNSEEN)
                    count, gone = count + 1, gone - 1
        return count

    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil:
        cdef const Sprite* own = avatar_of(&self.world, player)
        cdef const Sprite* seen = avatar_of(&(<GridState>real).world, player)
        if own == NULL or seen == NULL or kind_of(&self.world, seen).category[self.seat] == UNSEEN:
            return 0
        agreements[0] = own.x == seen.x and own.y == seen.y
        return 1

    cdef int play_from_python(self, action, second_action) except -1:
        if (second_action is None) != (self.world.tables.player_count == 1):
            raise TypeError(f"give an action for each player: {self.world.tables.player_count}")
        cdef int first = action_number(action)
        cdef int second = NIL if second_action is None else action_number(second_action)
        self.idle()
        return self.play(first, second)

    def step(self, action, second_action=None, /):
        """Play one tick, with an action for each player.

        An action that the avatar lacks is NIL. A finished game stays as it is.
        """
        self.play_from_python(action, second_action)

    def apply(self, action, second_action=None, /):
        """Play one tick, as `step` does."""
        self.play_from_python(action, second_action)

    def seen_by(self, int player, seed=None):
        """Copy it for planners that play that seat, and see what is not hidden from it."""
        cdef GridState copy = self.copy(seed)
        copy.seat = self.checked(player)
        return copy

    cdef int checked(self, int player) except -1:
        cdef int last = self.world.tables.player_count - 1
        if not 0 <= player <= last:
            raise ValueError(f"the players are 0 to {last}, not {player}")
        return player

    def copy(self, seed=None):
        """Copy it exactly; or with `seed`, with other random numbers."""
        cdef GridState copy = GridState.__new__(type(self), self.board, self)
        if seed is not None:
            copy.reseed(seed_word(seed))
        return copy

    def key(self):
        """Return a number that is equal where moves and random numbers give the same future."""
        self.idle()
        return self.digest()

    def __eq__(self, other):
        if not isinstance(other, GridState):
            return NotImplemented
        cdef GridState that = other
        cdef Py_ssize_t size = write_canonical(self.idle(), &self.canonical)
        return (
            self.board is that.board
            and size == write_canonical(that.idle(), &that.canonical)
            and memcmp(self.canonical.data, that.canonical.data, size) == 0
        )

    def __hash__(self):
        return hash(self.key())

    @property
    def tick(self):
        """The number of moves played."""
        return self.idle().head.tick + 1

    @property
    def over(self):
        return self.idle().head.players[0].outcome != UNDECIDED

    @property
    def movers(self):
        """All the players, until the game is over."""
        if self.idle().head.players[0].outcome != UNDECIDED:
            return ()
        return ONE_MOVER if self.world.tables.player_count == 1 else TWO_MOVERS

    @property
    def score(self):
        """The first player's score, unless this is a copy from `seen_by`."""
        return self.idle().head.players[self.seat].score

    @property
    def scores(self):
        cdef object first = self.idle().head.players[0].score, second = self.score_of(1)
        return (first,) if self.world.tables.player_count == 1 else (first, second)

    @property
    def outcomes(self):
        self.idle()
        first, second = outcome_name(self.outcome_of(0)), outcome_name(self.outcome_of(1))
        return (first,) if self.world.tables.player_count == 1 else (first, second)

    @property
    def block(self):
        """The pixels to a cell."""
        return self.world.tables.block

    def legal_actions(self, int player):
        """List the numbers of the `Action`s that the player's avatar has."""
        cdef int[ACTION_COUNT] actions
        cdef int count = list_actions(self.idle(), self.checked(player), actions)
        return tuple([actions[index] for index in range(count)])

    def _observed_by(self, observer, int player):
        return observer.observe(self, self.checked(player))

    def _player(self, int player):
        cdef GridState still = self.clone()  # making a list can let another thread step this one
        cdef Sprite* avatar = avatar_of(&still.world, self.checked(player))
        cdef int slot
        stocks = [
            0 if avatar == NULL else holdings(avatar)[slot]
            for slot in range(self.world.tables.resource_count)
        ]
        health = 0 if avatar == NULL else avatar.health
        return still.score_of(player), outcome_name(still.outcome_of(player)), health, stocks

    def _avatar(self, int player):
        cdef const Sprite* avatar = avatar_of(self.idle(), self.checked(player))
        if avatar == NULL or avatar.flags & DISABLED:
            return None
        cdef Sprite own = avatar[0]
        cdef Facing way = self.facing_of(player)
        return own.kind, own.x, own.y, way.x, way.y

    def _sprites(self, tuple names not None, bint with_facing):
        cdef const Tables* tables = self.world.tables
        cdef const Kind* template
        cdef const Tile* tile
        cdef const Sprite* sprite
        cdef double x, y
        cdef int kind, index
        cdef list found = []
        # Making a list can run other threads, which must not step what is being read.
        cdef GridState still = self.clone()
        for kind in range(tables.kind_count):
            template, name = &tables.kinds[kind], names[kind]
            facing = (template.orientation[0], template.orientation[1]) if with_facing else ()
            for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
                tile = &tables.tiles[index]
                if still.world.fates[tile.fate] != GONE:
                    found.append((name, tile.x, tile.y) + facing)
            for index in range(still.world.herds[kind].start, still.world.herds[kind + 1].start):
                sprite = record(&still.world, index)
                if with_facing:
                    gaze(&still.world, sprite, &x, &y)
                    facing = (x, y) if is_oriented(&still.world, sprite) else (0.0, 0.0)
                if not sprite.flags & DISABLED:
                    found.append((name, sprite.x, sprite.y) + facing)
        return found

    def _essence(self, bint clock, bint score):
        """Return the bytes that decide its future, random state too; clock and score if wanted."""
        cdef Py_ssize_t size = write_canonical(self.idle(), &self.canonical)
        cdef Header* head = <Header*>self.canonical.data
        head.rng, head.tick = self.world.head.rng, head.tick if clock else 0
        if not score:
            head.players[0].score = head.players[1].score = 0
        return self.canonical.data[:size]

    def _dump(self):
        return self.idle().state.data[:state_size(&self.world)]

    def _undump(self, bytes data not None):
        """Take the bytes of `_dump` on an equal board. The caller vouches for them."""
        if len(data) < self.world.tables.records_at:
            raise ValueError("too few bytes for a state")
        if not make_room(self.idle(), len(data)):
            raise MemoryError
        memcpy(self.world.state.data, <char*>data, len(data))
        find_live_rules(&self.world)
        find_standing_tiles(&self.world)
