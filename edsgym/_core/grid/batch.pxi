"""The whole step of many grid games in one call, with their resets, time limits and infos."""

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_XINCREF, PyObject
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memchr, memcpy, memset

from edsgym._core.arrays cimport sized
from edsgym._core.buffer cimport Buffer
from edsgym._core.grid.layout cimport ACTION_COUNT, MAX_PLAYERS, NIL, Header, Sprite, Tables, World
from edsgym._core.grid.sprites cimport on_screen
from edsgym._core.model cimport UNDECIDED, WIN, Actor, expect_idle

from numpy import dtype as dtype_of, empty, int64, ndarray, ones, zeros


cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefetch(const void* address) noexcept nogil
    Py_ssize_t holders "Py_REFCNT"(PyObject* thing) noexcept


cdef object INT64 = dtype_of(int64)

cdef enum:  # what a game does in one pass over the batch
    PLAY
    START  # a new episode
    SHOW  # the episode that Python has just started
    SKIP

cdef enum:
    USUAL_HOLDERS = 2  # of a state: its environment, and its slot


cdef struct Slot:  # the objects are kept alive by Slots.owners
    PyObject* state
    PyObject* writer
    PyObject* opponent  # NULL in a game for one
    uint8_t meanings[8]  # of each action; room for any three bits, as Python can write `played`
    uint8_t pays_score
    const Tables* tables  # with the next two, only hints for fetching ahead
    const uint64_t* rules_near
    size_t row_bytes
    Trail trail
    double bonuses[2]  # for a loss and a win
    PyObject* openings  # NULL where Python must start the episodes
    BitGenerator* bits
    const Opening* begun  # in this pass


@cython.final
cdef class Column:
    """An array that the batch keeps, and of which a step may return a copy."""

    cdef object array
    cdef char* data
    cdef Blank blank
    cdef bint has_objects

    def __cinit__(self, int count, dtype, array=None):
        self.array = zeros(count, dtype) if array is None else array
        self.blank, self.has_objects = Blank((count,), dtype), dtype is object
        self.data = <char*>sized(self.array, self.blank.size, True)

    cdef object copy(self):
        cdef char* data
        cdef Py_ssize_t index
        array = self.blank.new(&data)
        memcpy(data, self.data, self.blank.size)
        for index in range(self.blank.sides[0] if self.has_objects else 0):
            Py_XINCREF((<PyObject**>data)[index])
        return array


@cython.final
cdef class Slots:
    """Slots(form, action_count, player, episodes, checked)\n--\n
    The games of a vector environment, whose `episodes` it keeps up to date.

    `checked` turns any actions into arrays of int64: the player's, and the opponents' or None.
    """

    cdef Slot* slots
    cdef list owners
    cdef bytearray flags  # which holds the next two
    cdef char* claims  # who is being stepped; kept together, as visiting each state is slow
    cdef char* orders
    cdef Crew crew
    cdef Form form
    cdef int count, player, action_count
    cdef int64_t limit
    cdef bint same_step, busy, has_replies, updates
    cdef object checked, restart, rouse, assist
    cdef list blanks  # of the observations' parts
    cdef object room  # the observations that the trails are of
    cdef char* parts[2]
    cdef Column steps, ended, restarts, actions, replies
    cdef Column rewards, terminated, truncated, scores, ticks, successes
    cdef Column levels, everyone

    def __cinit__(self, Form form not None, int action_count, player, episodes, checked):
        cdef int count = len(episodes.steps)
        self.crew = Crew(count, episodes.pool.threads)
        self.form, self.count, self.checked = form, count, checked
        self.player = range(MAX_PLAYERS).index(player)
        self.action_count = range(1, ACTION_COUNT + 1).index(action_count) + 1
        self.limit, self.same_step = episodes.limit or 2**63 - 1, episodes.same_step
        self.restart, self.rouse = episodes.restart, episodes.pool.rouse
        self.assist = self.crew.assist
        self.owners, self.flags = [None] * count, bytearray(2 * count)
        self.claims = self.flags
        self.orders = self.claims + count
        self.steps = Column(count, int64, episodes.steps)
        self.ended = Column(count, bool, episodes.ended)
        self.restarts = Column(count, int64, episodes.restarts)
        self.actions, self.replies, self.ticks = [Column(count, int64) for _ in range(3)]
        self.rewards, self.scores = Column(count, float), Column(count, float)
        self.terminated, self.truncated, self.successes = [Column(count, bool) for _ in range(3)]
        self.levels, self.everyone = Column(count, object), Column(count, bool, ones(count, bool))
        self.blanks = [Blank((count, *shape), dtype, name) for name, shape, dtype in form.parts]
        self.slots = <Slot*>calloc(count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError

    def __dealloc__(self):
        cdef int index
        for index in range(self.count if self.slots != NULL else 0):
            free(self.slots[index].trail.notes.data)
        free(self.slots)

    @property
    def played(self):
        """The actions of the last step."""
        return self.actions.array

    def put(
        self, int index, GridState state not None, Writer writer not None, Actor opponent, actions,
        bint pays_score, bonuses, Openings openings=None, bit_generator=None,
    ):
        """Take note of a game. With `openings`, the batch starts its episodes, from that generator.

        `bonuses` are added to the last reward of a loss and of a win.
        """
        cdef Slot fresh
        cdef int number
        if not 0 <= index < self.count:
            raise IndexError(f"the batch has environments 0 to {self.count - 1}, not {index}")
        if writer.board is not state.board or writer.form.parts != self.form.parts:
            raise ValueError("this writer is not for this state and batch")
        if (opponent is None) != (state.world.tables.player_count == 1):
            raise ValueError("a game for two needs an opponent, and a game for one has none")
        memset(&fresh, 0, sizeof(Slot))
        fresh.state, fresh.writer = <PyObject*>state, <PyObject*>writer
        fresh.pays_score, fresh.bonuses = pays_score, bonuses
        for number in range(self.action_count):
            fresh.meanings[number] = range(ACTION_COUNT).index(actions[number])
        if opponent is not None:
            opponent.admit(state)
            fresh.opponent = <PyObject*>opponent
        if openings is not None and (<Writer>openings.openings[0].writer).form is writer.form:
            fresh.openings = <PyObject*>openings
            fresh.bits = <BitGenerator*>PyCapsule_GetPointer(bit_generator.capsule, "BitGenerator")
        owner = (state, writer, opponent, openings, bit_generator)
        cdef char* claim = self.claims + index
        cdef Slot* slot = &self.slots[index]
        expect_idle(claim[0], state)
        state.idle()
        if slot.state != NULL and (<GridState>slot.state).busy == claim:
            (<GridState>slot.state).busy = NULL
        state.busy, state.claims = claim, self.flags
        fresh.trail.notes = slot.trail.notes
        slot[0], self.owners[index] = fresh, owner
        self.levels.array[index] = state.level_name

    def step(self, actions, room=None, bint updates=False):
        """Return Gymnasium's five results. The observations are new, or else written into `room`.

        With `updates`, `room` is as the last step left it, and only what has changed is written.
        """
        expect_idle(self.busy, self)
        self.busy = True
        try:
            self.read(actions)
            return self.results(self.aim(room, updates))
        finally:
            self.busy = False

    cdef int read(self, actions) except -1:
        self.has_replies = False
        if not self.admits(actions, self.actions):
            actions, replies = self.checked(actions)
            self.has_replies = replies is not None
            if self.has_replies and not self.admits(replies, self.replies):
                raise ValueError("these are not the opponents' actions")
            if not self.admits(actions, self.actions):
                raise ValueError("these are not the batch's actions")
        return 0

    cdef bint admits(self, array, Column column) except -1:
        """Copy the actions, if they are the usual array and hold only the numbers of actions."""
        cdef Py_buffer view
        cdef uint64_t most = 0
        cdef int index, count = self.count
        if type(array) is not ndarray or array.dtype is not INT64:
            return False
        PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
        cdef bint fits = view.ndim == 1 and view.shape[0] == count and view.strides[0] == 8
        fits &= <size_t>view.buf % 8 == 0
        for index in range(count if fits else 0):
            most |= (<uint64_t*>view.buf)[index] >= <uint64_t>self.action_count  # negatives too
        if fits and not most:
            memcpy(column.data, view.buf, 8 * count)
        PyBuffer_Release(&view)
        return fits and not most

    cdef object aim(self, room, bint updates):
        """Find the arrays that take the observations."""
        cdef Blank blank
        cdef int index
        self.updates = updates and room is not None
        if room is None:
            return new_arrays(self.blanks, self.parts)
        if not updates or room is not self.room:
            for index in range(self.count):
                self.slots[index].trail.holds = False
        self.room = room
        if type(room) is dict:
            room = dict(room)  # which keeps the arrays alive, and is the caller's to change
        for index, blank in enumerate(self.blanks):
            array = room if blank.name is None else (<dict?>room)[blank.name]
            self.parts[index] = self.parts[1] = <char*>sized(array, blank.size, True)
        return room

    cdef tuple results(self, observations):
        cdef dict more = None
        levels = self.run(PLAY)
        rewards, terminated = self.rewards.copy(), self.terminated.copy()
        truncated = self.truncated.copy()
        if self.same_step and self.next_of(self.ended, 0) < self.count:
            more = self.last_infos(observations)
            levels = self.run(SKIP)
        elif self.next_of(self.terminated, 0) < self.count:
            more = self.outcomes()
        cdef dict infos = {
            "score": self.scores.copy(), "_score": self.everyone.copy(),
            "tick": self.ticks.copy(), "_tick": self.everyone.copy(),
            "level": levels, "_level": self.everyone.copy(),
            "is_success": self.successes.copy(), "_is_success": self.everyone.copy(),
        }
        if more is not None:
            infos.update(more)
        return observations, rewards, terminated, truncated, infos

    cdef inline int next_of(self, Column flags, int index) noexcept:
        """The first game from `index` on whose flag is set, or else their number."""
        cdef const char* found = <char*>memchr(flags.data + index, True, self.count - index)
        return self.count if found == NULL else found - flags.data

    cdef dict outcomes(self):
        cdef int index = self.next_of(self.terminated, 0)
        outcomes = empty(self.count, object)
        while index < self.count:
            outcomes[index] = "win" if self.successes.data[index] else "loss"
            index = self.next_of(self.terminated, index + 1)
        return {"outcome": outcomes, "_outcome": self.terminated.copy()}

    cdef dict last_infos(self, observations):
        """What Gymnasium keeps of the episodes that start anew in the step in which they end."""
        cdef int index = self.next_of(self.ended, 0)
        finals, levels = empty(self.count, object), empty(self.count, object)
        scores, ticks = zeros(self.count), zeros(self.count, int64)
        cdef dict last = {
            "score": scores, "tick": ticks, "level": levels, "is_success": self.successes.copy()
        }
        for key in ("_score", "_tick", "_level", "_is_success"):
            last[key] = self.ended.copy()
        if self.next_of(self.terminated, 0) < self.count:
            last.update(self.outcomes())
        while index < self.count:
            scores[index] = (<double*>self.scores.data)[index]
            ticks[index] = (<int64_t*>self.ticks.data)[index]
            levels[index] = self.levels.array[index]
            if type(observations) is dict:
                finals[index] = {name: each[index].copy() for name, each in observations.items()}
            else:
                finals[index] = observations[index].copy()
            index = self.next_of(self.ended, index + 1)
        return {
            "final_obs": finals, "_final_obs": self.ended.copy(),
            "final_info": last, "_final_info": self.ended.copy(),
        }

    cdef object run(self, int others):
        """Start the episodes that have ended, and give the `others` their order.

        Returns the names of the levels, which are slow to copy, and so copied while helpers work.
        """
        cdef char* orders = self.orders
        cdef Slot* slot
        cdef int index = self.next_of(self.ended, 0)
        cdef const char* found
        memset(orders, others, self.count)
        while index < self.count:
            slot = &self.slots[index]
            # Whoever else holds the state of an episode that has ended must not see it change.
            if slot.openings != NULL and holders(slot.state) == USUAL_HOLDERS:
                orders[index] = START
            else:
                self.restart(index)
                orders[index] = SHOW
            index = self.next_of(self.ended, index + 1)
        levels = None
        memset(self.claims, True, self.count)
        self.crew.begin(<Work>work_on, <void*>self)
        try:
            if self.crew.threads > 1:
                self.rouse(self.assist)
            levels = self.levels.copy()
        finally:
            try:
                self.crew.finish()
            finally:
                found = <char*>memchr(orders, START, self.count)
                while found != NULL:
                    index = found - orders
                    self.settle(index, levels)
                    found = <char*>memchr(found + 1, START, self.count - index - 1)
                memset(self.claims, False, self.count)
        return levels

    cdef void settle(self, int index, levels) noexcept:
        cdef Slot* slot = &self.slots[index]
        if slot.begun == NULL:  # as after an error
            return
        cdef GridState opening = <GridState>slot.begun.state
        slot.begun = NULL
        if (<GridState>slot.state).level_name is not opening.level_name:
            self.levels.array[index] = opening.level_name
            if levels is not None:
                levels[index] = opening.level_name
        take_names(<GridState>slot.state, opening)

    cdef inline int work(self, int first, int last) except -1 nogil:
        cdef const char* orders = self.orders
        cdef Slot* slot
        cdef int index
        for index in range(first, last):
            slot = &self.slots[index]
            if orders[index] == SKIP:
                continue
            if slot.state == NULL or (<GridState>slot.state).busy != self.claims + index:
                with gil:
                    raise ValueError(f"environment {index} is not reset in this batch")
            if index + 2 < self.count:
                prefetch_after(slot)
            self.advance(index, slot, orders[index])
            (<Writer>slot.writer).write_nth(
                <GridState>slot.state, self.parts, index, &slot.trail if self.updates else NULL
            )
            if index and slot.writer != slot[-1].writer:
                note_level(slot, &(<GridState>slot.state).world, self.player)
        return 0

    cdef inline int advance(self, int index, Slot* slot, int order) except -1 nogil:
        cdef int64_t* steps = <int64_t*>self.steps.data + index
        cdef int reply, player = self.player
        cdef int action = slot.meanings[(<int64_t*>self.actions.data)[index] & 7]
        cdef double reward = (<GridState>slot.state).world.head.players[player].score
        if order == PLAY and slot.opponent == NULL:
            (<GridState>slot.state).play(action, NIL)
        elif order == PLAY:
            if self.has_replies:
                reply = slot.meanings[(<int64_t*>self.replies.data)[index]]
            else:
                reply = (<GridState>slot.state).ask(<Actor>slot.opponent, 1 - player)
            (<GridState>slot.state).play_as(player, action, reply)
        elif order == START and slot.openings != NULL:
            self.start(index, slot)
        cdef const Header* head = (<GridState>slot.state).world.head
        cdef double score = head.players[player].score
        cdef bint over = head.players[player].outcome != UNDECIDED
        cdef bint won = head.players[player].outcome == WIN
        steps[0] += order == PLAY
        reward = score - reward if order == PLAY and slot.pays_score else 0
        if over:
            reward += slot.bonuses[won]
        cdef bint out_of_time = steps[0] >= self.limit
        (<double*>self.rewards.data)[index], (<double*>self.scores.data)[index] = reward, score
        (<int64_t*>self.ticks.data)[index] = head.tick + 1
        self.terminated.data[index], self.truncated.data[index] = over, out_of_time
        self.successes.data[index], self.ended.data[index] = won, over | out_of_time
        return 0

    cdef int start(self, int index, Slot* slot) except -1 nogil:
        cdef uint64_t word = slot.bits.next_raw(slot.bits.state)
        cdef const Opening* opening = (<Openings>slot.openings).openings
        opening += drawn_level(word, (<Openings>slot.openings).count)
        start_over(<GridState>slot.state, <GridState>opening.state, drawn_seed(word))
        slot.begun, slot.writer, slot.trail.holds = opening, opening.writer, False
        (<int64_t*>self.steps.data)[index] = 0
        (<int64_t*>self.restarts.data)[index] += 1
        return 0


cdef int work_on(void* slots, int first, int last) except -1 nogil:
    return (<Slots>slots).work(first, last)


cdef inline void note_level(Slot* slot, const World* world, int player) noexcept nogil:
    """Where games have levels of their own, those too are out of the cache by the next step."""
    cdef const Tables* tables = world.tables
    cdef const Sprite* avatar = avatar_of(world, player)
    slot.tables, slot.rules_near = tables, NULL
    if avatar != NULL and on_screen(tables, avatar.x, avatar.y):
        slot.rules_near = tables.cell_rules + tables.halves[avatar.x]
        slot.rules_near += 2 * tables.width * tables.halves[avatar.y]
        slot.row_bytes = 4 * tables.width * sizeof(uint64_t)


cdef inline void prefetch_after(const Slot* slot) noexcept nogil:
    """A large batch is far beyond the cache. A state's bytes are found through its object."""
    cdef int line
    cdef const Buffer* data
    if slot[1].state != NULL and slot[2].state != NULL:
        for line in range(4):
            prefetch(<char*>slot[2].state + 64 * line)
        prefetch(&(<GridState>slot[2].state).busy)
        data = &(<GridState>slot[1].state).world.state
        for line in range(min(<int>(data.capacity // 64), 24)):
            prefetch(data.data + 64 * line)
        if slot[2].writer != slot[1].writer:
            for line in range(4):
                prefetch(<void*>(<size_t>slot[2].tables + 64 * line))
            for line in range(3):
                prefetch(<void*>(<size_t>slot[2].rules_near + (line - 1) * slot[2].row_bytes))
            for line in range(2):
                prefetch(<char*>slot[2].writer + 64 * line)
                prefetch(<void*>(<size_t>(<Writer>slot[1].writer).first_read + 64 * line))
