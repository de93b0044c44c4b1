"""Exploration from an archive of states, in the manner of Go-Explore.

It holds random actions from a state that it has seldom tried, and archives a state that has a new
feature, or has one sooner. A feature is the avatar's place and velocity, or another sprite's place,
under one census. Games end by counts, so the censuses cover their goals with no rule being read.
This finds what a walk cannot: waits, good timing, and ways to steer what has momentum.
"""

from libc.math cimport lround
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memmove

from edsgym._core.arrays cimport data_of
from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport AVATAR, DRAW, FIRED, OFF_MAP, WIN, Facing, Model, Place, Sighting
from edsgym._core.rng cimport random_below, random_unit, scramble
from edsgym._core.search.council.hashes cimport hash_at, mixed


cdef enum:
    BY_CENSUS, BY_PLACE, BY_MERIT, ORDERS


cdef enum:
    LOOK_INTERVAL = 4  # ticks
    LONGEST_HOLD = 16
    LONGEST_IDLE = 128
    FEATURE_SLOTS = 1 << 18


cdef struct Record:  # the best that a feature has been had with
    uint32_t tag
    int32_t health, tick, entry


cdef struct Entry:  # an archived state
    int32_t node, merit, chosen
    uint32_t census, place
    Record* record  # of the feature that it was archived for


cdef inline int speed_class(int pixels, int cell_size) noexcept nogil:
    cdef int size = doublings(<int>min(16 * <int64_t>abs(pixels) // cell_size, 255))
    return size if pixels > 0 else -size


cdef class Archive(Cursor):
    """Chooses states by how seldom their census and place have been tried, and plays on."""

    cdef uint64_t rng, salt
    cdef object pages
    cdef Record* records
    cdef Queues queues
    cdef Buffer entries, options
    cdef int entry_count
    cdef int64_t steps, news_at  # taken, and when it last found something new
    cdef bint pairs  # little is new, so what moves is paired with the avatar's place
    cdef Snapshot snapshot  # of `state`, at the last look
    cdef Buffer moves  # since the open node. At first they are given, and played as they are.
    cdef int move_count, given
    cdef int action, held, misses

    def __cinit__(self, Lines lines not None, bint large):
        self.pages = zeroed_pages(FEATURE_SLOTS * sizeof(Record))
        self.records, self.queues = <Record*>data_of(self.pages), Queues()
        require(&self.options, self.state.action_count * sizeof(int))

    def __dealloc__(self):
        free(self.entries.data)
        free(self.options.data)
        free(self.moves.data)

    cdef int begin(self, uint64_t seed, const uint16_t* moves, int count) except -1 nogil:
        """Begin at the origin, with a line that is worth trying first."""
        self.rng, self.salt, self.pairs = seed, mixed(self.salt, seed), False
        self.entry_count = self.steps = self.news_at = self.move_count = self.held = self.misses = 0
        self.queues.clear()
        self.go_to_origin()
        require(&self.moves, (count + 1) * sizeof(uint16_t))
        if count:
            memcpy(self.moves.data, moves, count * sizeof(uint16_t))
        self.given = count
        self.observer.observe(self.state, &self.snapshot)
        return self.offer(self.state, &self.snapshot, self.snapshot.place, 0)

    cdef inline bint is_barren(self) noexcept nogil:
        return self.steps > 2 * self.news_at + self.params.solver_barren_steps

    cdef int advance(self) except -1 nogil:
        """Take one step. Return the node that it has added, or 0."""
        self.steps += 1
        if not self.pairs and self.steps > 2 * self.news_at + self.params.solver_barren_steps // 8:
            self.pairs = True
        if self.node < 0:
            self.move_count = self.given = self.held = self.misses = 0
            self.open(self.choose())
        if self.replayed < self.trail_count:
            return self.replay()
        require(&self.moves, (self.move_count + 1) * sizeof(uint16_t))
        cdef uint16_t* moves = <uint16_t*>self.moves.data
        cdef Place last = self.state.place_of(self.player)
        if self.move_count >= self.given:
            if not self.held:
                self.draw_action()
            moves[self.move_count], self.held = self.action, self.held - 1
        self.play(moves[self.move_count])
        self.move_count += 1
        cdef bint is_done = not self.held and self.move_count >= self.given
        if not (is_done or self.state.ended() or self.move_count % LOOK_INTERVAL == 0):
            return 0
        cdef int added = self.look(last)
        self.misses = 0 if added else self.misses + is_done
        if self.state.ended() or self.misses > self.params.solver_rollout_misses:
            self.node = -1
        return added

    cdef int draw_action(self) except -1 nogil:
        cdef int* options = <int*>self.options.data
        self.action, self.held = options[random_below(&self.rng, self.state.legal(options))], 1
        cdef int longest = LONGEST_IDLE if self.action == self.state.idle_action else LONGEST_HOLD
        while self.held < longest and random_unit(&self.rng) < self.params.solver_hold_doubling:
            self.held *= 2
        self.held -= random_below(&self.rng, self.held) // 2
        return 0

    cdef int look(self, Place last) except -1 nogil:
        """Make a node of the state, if it is new or the best."""
        if self.state.ended() and self.state.outcome_of(self.player) not in (WIN, DRAW):
            return 0
        if self.state.crowding() > self.params.solver_most_crowding:
            self.node = -1
            return 0
        self.observer.observe(self.state, &self.snapshot)
        cdef int merit = self.lines.merit(self.state, &self.snapshot)
        cdef bint is_best = self.lines.is_best(self.state, &self.snapshot, merit)
        if not (self.offer(self.state, &self.snapshot, last, self.lines.node_count) or is_best):
            return 0
        cdef uint16_t* moves = <uint16_t*>self.moves.data
        memcpy(self.lines.room_for(self.move_count), moves, self.move_count * sizeof(uint16_t))
        self.node = self.lines.add(self.node, self.move_count)
        self.given -= self.move_count
        if self.given > 0:
            memmove(moves, moves + self.move_count, self.given * sizeof(uint16_t))
        self.move_count = 0
        self.keep(self.node)
        return self.node

    cdef bint offer(
        self, Model state, const Snapshot* snapshot, Place last, int node
    ) except -1 nogil:
        """Archive the state that was observed last, if it has a new feature. Say whether it did."""
        if state.ended() or snapshot.place.cell == OFF_MAP and self.entry_count:
            return False
        cdef int index, traits, size = max(state.cell_size, 2), half = size // 2
        cdef int x = snapshot.place.x, y = snapshot.place.y
        cdef int merit = self.lines.merit(state, snapshot)
        cdef const Sighting* seen = <Sighting*>self.observer.seen.data
        cdef Facing way = state.facing_of(self.player)
        cdef uint64_t feature, census = self.observer.census(state, snapshot)
        cdef uint64_t place = hash_at(-1, x // size, y // size)
        cdef uint64_t motion = hash_at(-1, lround(2 * way.x), lround(2 * way.y))
        if self.observer.momentum:
            motion += hash_at(-2, speed_class(x - last.x, size), speed_class(y - last.y, size))
        cdef Record had = Record(0, snapshot.health, state.steps_taken(), self.entry_count)
        cdef Record* new = self.note(mixed(merit, -3), had, NULL)
        for index in range(self.observer.seen_count):
            traits = self.observer.traits[seen[index].kind]
            if seen[index].category != AVATAR and (self.pairs or not traits & RANDOM):
                feature = hash_at(seen[index].kind, seen[index].x // size, seen[index].y // size)
                if seen[index].category == FIRED or traits & (SELF_MOVING | RANDOM):
                    feature += census + self.pairs * place
                new = self.note(feature, had, new)
        new = self.note(mixed(census + motion, hash_at(-1, x // half, y // half)), had, new)
        if new == NULL:
            return False
        require(&self.entries, (self.entry_count + 1) * sizeof(Entry))
        (<Entry*>self.entries.data)[self.entry_count] = Entry(node, merit, 0, census, place, new)
        for index in range(ORDERS):
            self.queues.put(index, self.rank(index, self.entry_count))
        self.entry_count += 1
        return True

    cdef inline Record* note(self, uint64_t feature, Record had, Record* new) noexcept nogil:
        """Return the feature's record if that is broken, and otherwise `new`."""
        feature = mixed(feature, self.salt)
        cdef Record* record = &self.records[feature % FEATURE_SLOTS]
        cdef int margin = 2 + (had.tick - self.lines.origin.steps_taken()) // 8
        had.tag = feature >> 32
        if record.tag != had.tag:
            self.news_at = self.steps
        elif had.health < record.health:
            return new
        elif had.health == record.health and had.tick + margin > record.tick:
            return new
        record[0] = had
        return record

    cdef uint64_t rank(self, int order, int index) noexcept nogil:
        """Rank by a product of tries, which only grows."""
        cdef const Entry* entry = <Entry*>self.entries.data + index
        cdef int tries = doublings(entry.chosen), cost = max(0, MOST // 2 - entry.merit)
        if order == BY_PLACE:
            tries += doublings(self.queues.count_of(entry.place))
        else:
            tries += doublings(self.queues.count_of(entry.census))
        tries += doublings(self.queues.count_of(entry.census + entry.place))
        if order == BY_MERIT:
            return ranked(cost + tries, scramble(index) & MOST, index)
        return ranked(tries, cost, index)

    cdef int choose(self) except -1 nogil:
        """Return the node of the first entry in the next order, once stale ranks are mended."""
        cdef int index, order = random_below(&self.rng, ORDERS)
        cdef Entry* entry
        cdef uint64_t word
        while self.queues.has(order):
            word = self.queues.take(order)
            index = word & NODE_MASK
            entry = <Entry*>self.entries.data + index
            if entry.record.entry != index and index:  # a better state has taken its place
                continue
            self.queues.put(order, self.rank(order, index))
            if self.rank(order, index) == word:
                entry.chosen += 1
                self.queues.tally(entry.census)
                self.queues.tally(entry.place)
                self.queues.tally(entry.census + entry.place)
                return entry.node
        return 0
