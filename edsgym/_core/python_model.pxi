"""The forward model of a state that is written in Python."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport digest_of, random_below, random_word

from edsgym._core.errors import GameError


cdef struct Standing:
    double score
    int tick, mover, action_count, turn_length
    bint over, quiet
    Outcome outcome
    uint64_t digest


cdef enum:
    CELLS = 1 << 16

cdef dict OUTCOMES = {None: UNDECIDED, "win": WIN, "loss": LOSS, "draw": DRAW}


cdef uint64_t digest_key(object key) except? 0:
    """The same in every process, unlike the hash of a string."""
    cdef bytes data = key if type(key) is bytes else repr(key).encode()
    return digest_of(data, len(data), 0)


cdef Outcome outcome_named(object name) except *:
    if name not in OUTCOMES:
        raise GameError(f"an outcome is 'win', 'loss', 'draw' or None, not {name!r}")
    return OUTCOMES[name]


cdef int read_legal(object state, int mover, int action_count, int* actions) except -1:
    """List the mover's legal actions in ascending order, and return how many they are."""
    cdef list legal = sorted(set(state.legal_actions(mover)))
    cdef int index
    if not legal or legal[0] < 0 or legal[-1] >= action_count:
        wanted = f"one or more of 0 to {action_count - 1}"
        raise ValueError(f"the legal actions of player {mover} are {legal}, not {wanted}")
    for index in range(len(legal)):
        actions[index] = legal[index]
    return len(legal)


@cython.final
cdef class PythonModel(Model):
    """PythonModel(state, player, player_count, action_count, policies=(), horizon=1)\n--\n
    An `edsgym.State` as one player knows it. Others who move at the same time do so at random.

    Copies are dear, so models share one state until one of them is stepped. For the heuristics
    that explore, each key of a state is a place.
    """

    cdef object game_state
    cdef tuple policies
    cdef int player
    cdef bint shared
    cdef uint64_t rng
    cdef Standing standing
    cdef Buffer actions

    def __cinit__(
        self, state, int player, int player_count, int action_count,
        tuple policies not None=(), int horizon=1,
    ):
        if action_count < 1:
            raise ValueError("a game needs at least one action")
        if len(policies) > MOST_POLICIES:
            raise ValueError(f"a game has at most {MOST_POLICIES} default policies")
        self.policies, self.policy_count, self.horizon = policies, len(policies), max(horizon, 1)
        self.game_state, self.player, self.shared = state, player, True
        self.player_count, self.action_count, self.cell_count = player_count, action_count, CELLS
        require(&self.actions, action_count * sizeof(int))
        self.read()

    def __dealloc__(self):
        free(self.actions.data)

    cdef int read(self) except -1:
        cdef Standing now
        cdef int* actions = <int*>self.actions.data
        state, movers = self.game_state, self.game_state.movers
        now.score, now.tick = state.scores[self.player], state.tick
        now.outcome = outcome_named(state.outcomes[self.player])
        now.over = not movers or now.outcome != UNDECIDED
        now.mover = self.player if now.over or self.player in movers else movers[0]
        now.digest = digest_key(state.key())
        now.action_count, now.turn_length, now.quiet = 1, 1, True
        if self.policies and not now.over:
            now.turn_length = min(max(state.turn_length, 1), <int>LONGEST_TURN)
            now.quiet = state.is_quiet
        if now.over:
            actions[0] = 0
        else:
            now.action_count = read_legal(state, now.mover, self.action_count, actions)
        self.standing = now
        return 0

    cdef Model clone(self):
        return PythonModel(*self.__reduce__()[1])

    __deepcopy__ = None  # so that a deep copy goes through `__reduce__`, and copies the state

    def __reduce__(self):
        self.shared = True
        sizes = self.player_count, self.action_count
        return PythonModel, (self.game_state, self.player, *sizes, self.policies, self.horizon)

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, PythonModel) and (
            (other.action_count, other.player_count, other.policy_count)
            == (self.action_count, self.player_count, self.policy_count)
        )

    cdef int load(self, Model source) except -1 nogil:
        with gil:
            self.take(<PythonModel>source)
        return 0

    cdef void take(self, PythonModel source) noexcept:
        if source is not self:
            self.game_state, self.standing = source.game_state, source.standing
            self.player, self.shared, source.shared = source.player, True, True
            self.policies, self.horizon = source.policies, source.horizon
            memcpy(self.actions.data, source.actions.data, self.action_count * sizeof(int))

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.rng, self.shared = seed, True
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if not self.standing.over:
            with gil:
                self.apply(action, None)
        return 0

    cdef int advance_among(self, int action, Actor others) except -1 nogil:
        cdef int player = self.standing.mover
        if not self.standing.over:
            with gil:
                self.apply(action, others)
        return let_others_move(self, player, others)

    cdef int apply(self, int action, Actor others) except -1:
        if self.shared:
            self.game_state, self.shared = self.state, False
        actions = [
            action if player == self.standing.mover else self.guess(player, others)
            for player in self.game_state.movers
        ]
        self.game_state.apply(*actions)
        return self.read()

    cdef object guess(self, int player, Actor others):
        """The action of one who moves at the same time."""
        if others is None:
            options = self.game_state.legal_actions(player)
            return options[random_below(&self.rng, len(options))]
        cdef PythonModel theirs = PythonModel(
            self.game_state, player, self.player_count, self.action_count, self.policies
        )
        theirs.reseed(random_word(&self.rng))
        return others.choose(theirs)

    cdef int turn_length(self) noexcept nogil:
        return self.standing.turn_length

    cdef int advise(self, int policy, int* actions) except -1 nogil:
        with gil:
            return self.ask(self.policies[policy], actions)

    cdef int ask(self, script, int* actions) except -1:
        cdef int index, mover = self.standing.mover
        state = self.game_state.seen_by(mover, random_word(&self.rng) >> 1)
        for index in range(self.standing.turn_length):
            if index:
                state.apply(actions[index - 1])
            if mover not in state.movers:
                raise ValueError("a turn ended before its turn_length said that it would")
            action = script.act(state.copy(random_word(&self.rng) >> 1), mover)
            if action not in state.legal_actions(mover):
                raise ValueError(f"the default policy {script!r} chose the illegal {action!r}")
            actions[index] = action
        return 0

    cdef int stops(self) noexcept nogil:
        return self.standing.quiet

    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil:
        agreements[0] = self.standing.digest == (<PythonModel>real).standing.digest
        return 1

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

    cdef Model for_all_players(self):
        self.shared = True
        return all_players_model(self.game_state, self.player, self.player_count, self.action_count)

    @property
    def state(self):
        seed = random_word(&self.rng) >> 1
        if self.standing.mover != self.player:  # whose legal actions follow from the present guess
            return self.game_state.copy(seed)
        return self.game_state.seen_by(self.player, seed)

    def observed(self, game, player):
        """Without the copy that `state` makes."""
        return game.observe(self.game_state, player)
