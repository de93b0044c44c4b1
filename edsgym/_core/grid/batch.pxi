"""Many grid games, stepped and observed in one call without the GIL."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memchr, memset

from edsgym._core.arrays cimport Outputs, outputs, sized
from edsgym._core.buffer cimport Buffer
from edsgym._core.grid.layout cimport ACTION_COUNT, MAX_PLAYERS, NIL, Header
from edsgym._core.model cimport UNDECIDED, Actor, expect_idle


cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefetch(const void* address) noexcept nogil


cdef struct Slot:
    PyObject* state  # all are kept alive by Slots.owners
    PyObject* planes
    PyObject* opponent  # NULL in a game for one


cdef class Slots:
    """Slots(count, form, actions, player=0)\n--\n
    A state and its planes for each environment of a batch.
    """

    cdef Slot* slots
    cdef list owners
    cdef bytearray claims  # who is being stepped; kept together, as visiting each state is slow
    cdef public object replies  # actions for the opponents in the next step, or None
    cdef int count, player
    cdef tuple sizes
    cdef int[ACTION_COUNT] meanings
    cdef int action_count

    def __cinit__(self, int count, Form form not None, actions, player=0):
        self.player = range(MAX_PLAYERS).index(player)
        self.owners, self.count, self.sizes = [None] * count, count, form.sizes
        self.claims = bytearray(count)
        self.action_count = min(len(actions), <int>ACTION_COUNT)
        for index in range(self.action_count):
            self.meanings[index] = range(ACTION_COUNT).index(actions[index])
        self.slots = <Slot*>calloc(count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)

    def put(self, int index, GridState state not None, Planes planes not None, Actor opponent=None):
        if not 0 <= index < self.count:
            raise IndexError(f"the batch has environments 0 to {self.count - 1}, not {index}")
        if planes.board is not state.board or planes.form.sizes != self.sizes:
            raise ValueError("these planes are not for this state and batch")
        if (opponent is None) != (state.world.tables.player_count == 1):
            raise ValueError("a game for two needs an opponent, and a game for one has none")
        if opponent is not None:
            opponent.admit(state)
        owner = (state, planes, opponent)
        cdef char* claim = <char*>self.claims + index
        cdef Slot* slot = &self.slots[index]
        expect_idle(claim[0], state)
        state.idle()
        if slot.state != NULL and (<GridState>slot.state).busy == claim:
            (<GridState>slot.state).busy = NULL
        state.busy, state.claims = claim, self.claims
        slot[0] = Slot(<PyObject*>state, <PyObject*>planes, NULL)
        if opponent is not None:
            slot.opponent = <PyObject*>opponent
        self.owners[index] = owner

    def admits(self, indices):
        """Whether an array of int64 holds only the numbers of actions."""
        cdef const uint64_t* numbers = <uint64_t*>sized(indices, 8 * self.count, False)
        cdef uint64_t most = 0
        cdef int index
        for index in range(self.count):
            most = max(most, numbers[index])  # negative numbers wrap round
        return most < <uint64_t>self.action_count

    def step(self, int first, int last, action_array, resting_array, *arrays):
        """Step the games from `first` to `last - 1`. Threads may take separate stretches."""
        cdef int index, action, reply, player = self.player
        cdef char* claims = self.claims
        cdef Slot* slot
        cdef const Header* head
        cdef double before
        cdef const int64_t* actions = <int64_t*>sized(action_array, 8 * self.count, False)
        cdef const char* resting = <char*>sized(resting_array, self.count, False)
        given = self.replies
        cdef const int64_t* replies = NULL
        if given is not None:
            replies = <int64_t*>sized(given, 8 * self.count, False)
        cdef Outputs out = outputs(arrays, self.count, self.sizes)
        if not 0 <= first <= last <= self.count:
            raise IndexError(f"the batch has {self.count} environments, not {first} to {last}")
        expect_idle(memchr(claims + first, True, last - first) != NULL, self)
        memset(claims + first, True, last - first)
        try:
            with nogil:
                for index in range(first, last):
                    slot = &self.slots[index]
                    if slot.state == NULL or (<GridState>slot.state).busy != claims + index:
                        with gil:
                            raise ValueError(f"environment {index} is not reset in this batch")
                    if index + 2 < last:
                        prefetch_after(slot)
                    before = (<GridState>slot.state).world.head.players[player].score
                    action = self.meanings[<size_t>actions[index] % self.action_count]
                    if not resting[index] and slot.opponent == NULL:
                        (<GridState>slot.state).play(action, NIL)
                    elif not resting[index]:
                        if replies == NULL:
                            reply = (<GridState>slot.state).ask(<Actor>slot.opponent, 1 - player)
                        else:
                            reply = self.meanings[<size_t>replies[index] % self.action_count]
                        (<GridState>slot.state).play_as(player, action, reply)
                    head = (<GridState>slot.state).world.head
                    out.scores[index], out.ticks[index] = head.players[player].score, head.tick + 1
                    out.rewards[index] = out.scores[index] - before
                    out.over[index] = head.players[0].outcome != UNDECIDED
                    (<Planes>slot.planes).write_nth(&(<GridState>slot.state).world, &out, index)
        finally:
            memset(claims + first, False, last - first)


cdef inline void prefetch_after(const Slot* slot) noexcept nogil:
    """A large batch is far beyond the cache. A state's bytes are found through its object."""
    cdef int line
    cdef const Buffer* data
    if slot[1].state != NULL and slot[2].state != NULL:
        for line in range(4):
            prefetch(<char*>slot[2].state + 64 * line)
        data = &(<GridState>slot[1].state).world.state
        for line in range(min(<int>(data.capacity // 64), 24)):
            prefetch(data.data + 64 * line)
