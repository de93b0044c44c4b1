"""One position of a grid game, as a forward model and as a Python object."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from edsgym._core.grid.board cimport release
from edsgym._core.grid.layout cimport (
    ACTION_COUNT, DISABLED, FROM_AVATAR, GONE, NIL, NONE, Kind, Sprite, Tables, Tile,
)
from edsgym._core.grid.population cimport make_room, state_size
from edsgym._core.grid.sprites cimport holdings, in_cells, kind_of, record
from edsgym._core.grid.tick cimport tick
from edsgym._core.model cimport (
    FIRED, MOVABLE, OFF_MAP, UNDECIDED, UNSEEN, Category, Outcome, Place, Sighting, Touch,
    outcome_name, seed_word,
)
from edsgym._core.rng cimport java_seed


cdef inline Sprite* avatar_of(const World* world) noexcept nogil:
    return NULL if world.head.avatar == NONE else record(world, world.head.avatar)


@cython.auto_pickle(False)
@cython.no_gc_clear  # the board must outlive every use of its tables
cdef class GridState(Model):
    def __cinit__(self, Board board not None, GridState source=None):
        if source is not None and source.board is not board:
            raise ValueError("a state can only be copied onto its own board")
        self.board = board
        self.world.tables, self.world.stride = &board.tables, board.tables.stride
        self.action_count, self.idle_action = ACTION_COUNT, NIL
        self.cell_count = board.tables.width * board.tables.height
        self.kind_count = board.tables.kind_count
        self.take(&board.opening if source is None else &source.world)

    def __dealloc__(self):
        release(&self.world)

    cdef int take(self, const World* source) except -1 nogil:
        cdef size_t size = state_size(source)
        if size > self.world.state.capacity and not make_room(&self.world, size):
            with gil:
                raise MemoryError
        if source != &self.world:
            memcpy(self.world.state.data, source.state.data, size)
        return 0

    cdef Model twin(self):
        return GridState.__new__(GridState, self.board, self)

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, GridState) and (<GridState>other).board is self.board

    cdef int load(self, Model source) except -1 nogil:
        return self.take(&(<GridState>source).world)

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.world.head.rng = java_seed(seed)
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if self.world.head.outcome == UNDECIDED and not self.world.out_of_memory:
            tick(&self.world, action)
        if self.world.out_of_memory:
            with gil:
                raise MemoryError("memory ran out in a tick, so this state cannot go on")
        return 0

    cdef int legal(self, int* actions) except -1 nogil:
        cdef Sprite* avatar = avatar_of(&self.world)
        cdef int offered = 1 << NIL if avatar == NULL else kind_of(&self.world, avatar).actions
        cdef int action, count = 0
        for action in range(ACTION_COUNT):
            if (offered >> action) & 1:
                actions[count] = action
                count += 1
        return count

    cdef int steps_taken(self) noexcept nogil:
        return self.world.head.tick + 1

    cdef bint ended(self) noexcept nogil:
        return self.world.head.outcome != UNDECIDED

    cdef double score_of(self, int player) noexcept nogil:
        return self.world.head.score

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return <Outcome>self.world.head.outcome

    cdef Place place_of(self, int player) noexcept nogil:
        cdef const Tables* tables = self.world.tables
        cdef Sprite* avatar = avatar_of(&self.world)
        if avatar == NULL:
            return Place(0, 0, OFF_MAP)
        cdef int x = avatar.x, y = avatar.y, reach = tables.block - 1
        if not (-reach <= x <= tables.max_x + reach and -reach <= y <= tables.max_y + reach):
            return Place(x, y, OFF_MAP)
        return Place(x, y, in_cells(tables, max(y, 0)) * tables.width + in_cells(tables, max(x, 0)))

    cdef int touches(self, const Touch** found) noexcept nogil:
        found[0] = self.world.head.touches
        return self.world.head.touch_count

    cdef int population(self, int kind) noexcept nogil:
        if self.world.tables.kinds[kind].category == UNSEEN:
            return 0
        return self.world.herds[kind].count

    cdef Category category_of(self, int kind) noexcept nogil:
        cdef Category category = <Category>self.world.tables.kinds[kind].category
        cdef int first = self.world.herds[kind].start
        if category == MOVABLE and first < self.world.herds[kind + 1].start:
            if record(&self.world, first).flags & FROM_AVATAR:
                return FIRED
        return category

    cdef int sightings(self, int kind, Sighting* found) noexcept nogil:
        cdef const Kind* template = &self.world.tables.kinds[kind]
        cdef Category category = self.category_of(kind)
        cdef const Tile* tile
        cdef const Sprite* sprite
        cdef int index, count = 0
        if category == UNSEEN:
            return 0
        for index in range(template.first_tile, template.last_tile):
            tile = &self.world.tables.tiles[index]
            if self.world.fates[tile.fate] != GONE:
                found[count] = Sighting(tile.x, tile.y, kind, category)
                count += 1
        for index in range(self.world.herds[kind].start, self.world.herds[kind + 1].start):
            sprite = record(&self.world, index)
            if not sprite.flags & DISABLED:
                found[count] = Sighting(sprite.x, sprite.y, kind, category)
                count += 1
        return count

    def step(self, action, /):
        """Play one tick. An action that the avatar lacks is NIL; a finished game stays as it is."""
        if not hasattr(action, "__index__"):
            raise TypeError(f"an action is a vgdl.Action or its number, not {action!r}")
        number = action.__index__()
        if not 0 <= number < ACTION_COUNT:
            raise ValueError(f"actions are numbered from 0 to {ACTION_COUNT - 1}, not {number}")
        self.advance(number)

    def copy(self, seed=None):
        """An independent copy: exact, or with its own random numbers if `seed` is given."""
        cdef GridState copy = GridState.__new__(type(self), self.board, self)
        if seed is not None:
            copy.reseed(seed_word(seed))
        return copy

    @property
    def tick(self):
        """The number of moves played."""
        return self.steps_taken()

    @property
    def over(self):
        return self.ended()

    @property
    def score(self):
        """The first player's."""
        return self.score_of(0)

    @property
    def block(self):
        """The pixels to a cell."""
        return self.world.tables.block

    def _legal_actions(self):
        cdef int[ACTION_COUNT] actions
        return tuple([actions[index] for index in range(self.legal(actions))])

    def _player(self):
        cdef Sprite* avatar = avatar_of(&self.world)
        cdef int slot
        stocks = [
            0 if avatar == NULL else holdings(avatar)[slot]
            for slot in range(self.world.tables.resource_count)
        ]
        health = 0 if avatar == NULL else avatar.health
        return self.score_of(0), outcome_name(self.outcome_of(0)), health, stocks

    def _sprites(self, tuple names not None, bint with_facing):
        cdef const Tables* tables = self.world.tables
        cdef const Kind* template
        cdef const Tile* tile
        cdef Sprite sprite
        cdef int kind, index
        cdef list found = []
        # Making a list can run other threads, which must not step what is being read.
        cdef GridState still = self.twin()
        for kind in range(tables.kind_count):
            template, name = &tables.kinds[kind], names[kind]
            facing = (template.orientation[0], template.orientation[1]) if with_facing else ()
            for index in range(template.first_tile, template.last_tile):
                tile = &tables.tiles[index]
                if still.world.fates[tile.fate] != GONE:
                    found.append((name, tile.x, tile.y) + facing)
            for index in range(still.world.herds[kind].start, still.world.herds[kind + 1].start):
                sprite = record(&still.world, index)[0]
                if with_facing and template.oriented:
                    facing = (sprite.facing_x, sprite.facing_y)
                if not sprite.flags & DISABLED:
                    found.append((name, sprite.x, sprite.y) + facing)
        return found

    def _dump(self):
        return self.world.state.data[:state_size(&self.world)]

    def _undump(self, bytes data not None):
        """Take the bytes of `_dump` on an equal board. The caller vouches for them."""
        if len(data) < self.world.tables.records_at:
            raise ValueError("too few bytes for a state")
        if not make_room(&self.world, len(data)):
            raise MemoryError
        memcpy(self.world.state.data, <char*>data, len(data))
