"""The forward model of a state that is written in Python."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport digest_of, random_below, random_word


cdef struct Standing:
    double score
    int tick, mover, action_count
    bint over
    Outcome outcome
    uint64_t digest


cdef enum:
    CELLS = 1 << 16

cdef dict OUTCOMES = {None: UNDECIDED, "win": WIN, "loss": LOSS, "draw": DRAW}


cdef uint64_t digest_key(object key) except? 0:
    """The same in every process, unlike the hash of a string."""
    cdef bytes data = key if type(key) is bytes else repr(key).encode()
    return digest_of(data, len(data), 0)


@cython.final
cdef class PythonModel(Model):
    """PythonModel(state, player, player_count, action_count)\n--\n
    An `edsgym.State` as one player knows it. Others who move at the same time do so at random.

    Copies are dear, so models share one state until one of them is stepped. For the heuristics
    that explore, each key of a state is a place.
    """

    cdef object game_state
    cdef int player
    cdef bint shared
    cdef uint64_t rng
    cdef Standing standing
    cdef Buffer actions

    def __cinit__(self, state, int player, int player_count, int action_count):
        if action_count < 1:
            raise ValueError("a game needs at least one action")
        self.game_state, self.player, self.shared = state, player, True
        self.player_count, self.action_count, self.cell_count = player_count, action_count, CELLS
        require(&self.actions, action_count * sizeof(int))
        self.read()

    def __dealloc__(self):
        free(self.actions.data)

    cdef int read(self) except -1:
        cdef Standing now
        cdef int index
        state, movers = self.game_state, self.game_state.movers
        now.score, now.tick = state.scores[self.player], state.tick
        now.outcome = OUTCOMES[state.outcomes[self.player]]
        now.over = not movers or now.outcome != UNDECIDED
        now.mover = self.player if now.over or self.player in movers else movers[0]
        now.digest = digest_key(state.key())
        legal = [0] if now.over else sorted(set(state.legal_actions(now.mover)))
        if not legal or legal[0] < 0 or legal[-1] >= self.action_count:
            wanted = f"one or more of 0 to {self.action_count - 1}"
            raise ValueError(f"the legal actions of player {now.mover} are {legal}, not {wanted}")
        now.action_count = len(legal)
        for index in range(now.action_count):
            (<int*>self.actions.data)[index] = legal[index]
        self.standing = now
        return 0

    cdef Model clone(self):
        self.shared = True
        return PythonModel(self.game_state, self.player, self.player_count, self.action_count)

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, PythonModel) and (
            (other.action_count, other.player_count) == (self.action_count, self.player_count)
        )

    cdef int load(self, Model source) except -1 nogil:
        with gil:
            self.take(<PythonModel>source)
        return 0

    cdef void take(self, PythonModel source) noexcept:
        if source is not self:
            self.game_state, self.standing = source.game_state, source.standing
            self.player, self.shared, source.shared = source.player, True, True
            memcpy(self.actions.data, source.actions.data, self.action_count * sizeof(int))

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.rng, self.shared = seed, True
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if not self.standing.over:
            with gil:
                self.apply(action)
        return 0

    cdef int apply(self, int action) except -1:
        if self.shared:
            self.game_state, self.shared = self.state, False
        actions = []
        for player in self.game_state.movers:
            if player == self.standing.mover:
                actions.append(action)
            else:
                options = self.game_state.legal_actions(player)
                actions.append(options[random_below(&self.rng, len(options))])
        self.game_state.apply(*actions)
        return self.read()

    cdef int legal(self, int* actions) except -1 nogil:
        memcpy(actions, self.actions.data, self.standing.action_count * sizeof(int))
        return self.standing.action_count

    cdef int mover(self) noexcept nogil:
        return self.standing.mover

    cdef int steps_taken(self) noexcept nogil:
        return self.standing.tick

    cdef bint ended(self) noexcept nogil:
        return self.standing.over

    cdef double score_of(self, int player) noexcept nogil:
        return self.standing.score

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return self.standing.outcome

    cdef uint64_t digest(self) except? 0 nogil:
        return self.standing.digest

    cdef Place place_of(self, int player) noexcept nogil:
        cdef int cell = self.standing.digest % CELLS
        return Place((self.standing.digest >> 16) % CELLS, cell, cell)

    @property
    def state(self):
        return self.game_state.seen_by(self.player, random_word(&self.rng) >> 1)

    def observed(self, game, player):
        """Without the copy that `state` makes."""
        return game.observe(self.game_state, player)
