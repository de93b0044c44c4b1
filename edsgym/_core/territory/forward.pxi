"""Territory as a forward model: a step is one army's order, or one treaty or levy."""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.model cimport (
    AVATAR, NPC, STATIC, Category, Model, Outcome, Place, Sighting, Touch,
)
from edsgym._core.rng cimport scramble
from edsgym._core.territory.layout cimport (
    MOST_PLAYERS, NO_ORDER, ORDERS, PLAYING, SLOTS, Army, Player, World, allowed, friends,
    has_diplomacy, own_order, treaty_allowed, way_of, world_size,
)


cdef enum:
    FRIEND, FOE, TOWN, KINDS


cdef enum:
    HORIZON = 3  # turns


cdef struct Cursor:
    int first  # the player who owns this model, and who decides first in every turn
    int mover, entry, steps
    int[MOST_PLAYERS] places  # where each player last sent an army
    int touch_count
    Touch[2] touches  # what lies where the last army of `first` was sent


@cython.final
cdef class Forward(Model):
    """Forward(state, player)\n--\n
    The game as `player` knows it, about to decide the first entry of its action.

    Actions are numbered as in that entry, and empty slots are passed over. When the player has
    decided all, the others do, and then the turn resolves. The score is the lead in points.
    """

    cdef State known
    cdef World* world
    cdef Cursor cursor
    cdef Adviser* adviser  # made when first needed

    def __cinit__(self, State state not None, player):
        cdef int other, first = state.player_number(player)
        self.known = state.view(first)
        self.world = &self.known.world
        self.action_count, self.idle_action = ORDERS, NO_ORDER
        self.player_count, self.kind_count = self.world.head.player_count, KINDS
        self.cell_count = self.world.map.cell_count
        self.cursor.first = self.cursor.mover = first
        self.cursor.steps = self.world.head.turn * (SLOTS + 3)  # more than a turn has entries
        for other in range(self.player_count):
            self.cursor.places[other] = self.world.players[other].home
        self.policy_count, self.horizon = POLICY_COUNT, HORIZON
        self.cursor.entry = -1
        self.find_entry()

    def __dealloc__(self):
        free(self.adviser)

    cdef bint find_entry(self) noexcept nogil:
        """Move on to the mover's next decision, if it has one left in this turn."""
        cdef const Player* realm = &self.world.players[self.cursor.mover]
        self.cursor.entry += 1
        while self.cursor.entry < SLOTS and not realm.armies[self.cursor.entry].strength:
            self.cursor.entry += 1
        return realm.status == PLAYING and self.cursor.entry < action_width(self.world)

    cdef Model clone(self):
        cdef Forward copy = Forward(self.known, self.cursor.first)
        copy.load(self)
        return copy

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, Forward) and (<Forward>other).known.board is self.known.board

    cdef int load(self, Model source) except -1 nogil:
        if <void*>source != <void*>self:
            memcpy(self.world.head, (<Forward>source).world.head, world_size(self.world.map))
            self.cursor = (<Forward>source).cursor
        return 0

    cdef inline bint permits(self, int action) noexcept nogil:
        cdef int mover = self.cursor.mover, entry = self.cursor.entry
        if entry >= action_width(self.world) or not 0 <= action < choices(self.world, entry):
            return action == 0
        if entry < SLOTS:
            return allowed(self.world, mover, entry, own_order(self.world, mover, action))
        if entry == SLOTS and has_diplomacy(self.world):
            return treaty_allowed(self.world, mover, action)
        return True

    cdef int advance(self, int action) except -1 nogil:
        if self.ended():
            return 0
        self.record(action if self.permits(action) else 0)
        self.cursor.steps += 1
        while not self.find_entry():
            self.cursor.mover, self.cursor.entry = (self.cursor.mover + 1) % self.player_count, -1
            if self.cursor.mover == self.cursor.first:
                resolve(self.world)
                if self.ended():
                    self.cursor.entry = 0
                    break
        return 0

    cdef inline void record(self, int action) noexcept nogil:
        cdef int mover = self.cursor.mover, entry = self.cursor.entry, cell
        cdef Player* realm = &self.world.players[mover]
        if entry < SLOTS:
            realm.armies[entry].order = own_order(self.world, mover, action)
            cell = realm.armies[entry].cell
            cell = self.world.map.tiles[cell].ways[way_of(realm.armies[entry].order)]
            self.cursor.places[mover] = cell
            if mover == self.cursor.first:
                self.feel(cell)
        elif entry == SLOTS and has_diplomacy(self.world):
            realm.treaty = action
        elif entry < action_width(self.world):
            realm.levy = action

    cdef inline void feel(self, int cell) noexcept nogil:
        cdef Place place = self.place(cell)
        cdef int besieger = self.world.cells[cell].besieger, count = 0
        if self.world.cells[cell].town:
            self.cursor.touches[count] = Touch(place.x, place.y, TOWN, False)
            count += 1
        if besieger >= 0 and not friends(self.world, self.cursor.first, besieger):
            self.cursor.touches[count] = Touch(place.x, place.y, FOE, False)
            count += 1
        self.cursor.touch_count = count

    cdef int legal(self, int* actions) except -1 nogil:
        cdef int action, count = 0, bits = 1
        if self.cursor.entry < action_width(self.world):
            bits = allowed_bits(self.world, self.cursor.mover, self.cursor.entry)
        for action in range(ORDERS):
            actions[count] = action
            count += bits >> action & 1
        return count

    cdef int mover(self) noexcept nogil:
        return self.cursor.mover

    cdef int steps_taken(self) noexcept nogil:
        return self.cursor.steps

    cdef bint ended(self) noexcept nogil:
        return self.world.head.over or self.world.players[self.cursor.first].status != PLAYING

    cdef double score_of(self, int player) noexcept nogil:
        return lead(self.world, player)

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return outcome(self.world, player)

    cdef uint64_t digest(self) except? 0 nogil:
        return scramble(self.known.digest() + 64 * self.cursor.mover + self.cursor.entry)

    cdef inline bint is_due(self, int entry) noexcept nogil:
        return entry >= SLOTS or self.world.players[self.cursor.mover].armies[entry].strength

    cdef int turn_length(self) noexcept nogil:
        cdef int entry, count = 0
        for entry in range(self.cursor.entry, action_width(self.world)):
            count += self.is_due(entry)
        return max(count, 1)

    cdef int advise(self, int policy, int* actions) except -1 nogil:
        cdef int64_t[SLOTS + 2] action
        cdef int entry, mover = self.cursor.mover, count = 0
        if self.adviser == NULL:
            self.adviser = new_adviser(self.world)
        write_action(self.world, mover, advice_for(self.adviser, self.world, mover, policy), action)
        actions[0] = 0
        for entry in range(self.cursor.entry, action_width(self.world)):
            if self.is_due(entry):
                actions[count] = action[entry]
                count += 1
        return 0

    cdef int stops(self) noexcept nogil:
        """Between turns."""
        cdef int entry
        for entry in range(self.cursor.entry):
            if self.is_due(entry):
                return False
        return self.cursor.mover == self.cursor.first

    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil:
        return compare_orders(self.world, (<Forward>real).world, player, agreements)

    cdef inline Place place(self, int cell) noexcept nogil:
        cdef int row = self.world.map.tiles[cell].row
        return Place(8 * self.world.map.tiles[cell].column + 4 * row, 7 * row, cell)

    cdef Place place_of(self, int player) noexcept nogil:
        return self.place(self.cursor.places[player])

    cdef int touches(self, const Touch** found) noexcept nogil:
        found[0] = self.cursor.touches
        return self.cursor.touch_count

    cdef int population(self, int kind) noexcept nogil:
        return self.sightings(kind, NULL)

    cdef Category category_of(self, int kind) noexcept nogil:
        return AVATAR if kind == FRIEND else NPC if kind == FOE else STATIC

    cdef int sightings(self, int kind, Sighting* found) noexcept nogil:
        cdef const Army* army
        cdef int cell, player, slot, count = 0
        for cell in range(self.cell_count if kind == TOWN else 0):
            if self.world.cells[cell].town:
                count += self.sight(cell, kind, found, count)
        for player in range(0 if kind == TOWN else self.player_count):
            if friends(self.world, self.cursor.first, player) == (kind == FRIEND):
                for slot in range(SLOTS):
                    army = &self.world.players[player].armies[slot]
                    if army.strength:
                        count += self.sight(army.cell, kind, found, count)
        return count

    cdef inline int sight(self, int cell, int kind, Sighting* found, int index) noexcept nogil:
        cdef Place place = self.place(cell)
        if found != NULL:
            found[index] = Sighting(place.x, place.y, kind, self.category_of(kind))
        return 1

    @property
    def state(self):
        cdef State state = self.known.clone()
        erase_orders(&state.world)
        return state

    @property
    def entries(self):
        """The entries of its action that the player to move has still to decide in this turn."""
        entries = range(self.cursor.entry, 0 if self.ended() else action_width(self.world))
        return tuple([entry for entry in entries if self.is_due(entry)])

    def __reduce__(self):
        """As the position, and the decisions that have been made in it."""
        cdef Forward start = Forward(self.state, self.cursor.first)
        cdef const Player* realm
        decisions = []
        while (start.cursor.mover, start.cursor.entry) != (self.cursor.mover, self.cursor.entry):
            if start.world.head.turn != self.world.head.turn or start.ended():
                break
            realm, entry = &self.world.players[start.cursor.mover], start.cursor.entry
            if entry < SLOTS:
                decision = own_order(self.world, start.cursor.mover, realm.armies[entry].order)
            else:
                is_treaty = entry == SLOTS and has_diplomacy(self.world)
                decision = realm.treaty if is_treaty else realm.levy
            decisions.append(decision)
            start.advance(decision)
        return Forward, (self.state, self.cursor.first), decisions

    def __setstate__(self, decisions):
        for decision in decisions:
            self.advance(decision)

    def step(self, action, /):
        """Make the next decision. One that is not allowed counts as 0."""
        self.advance(action)
