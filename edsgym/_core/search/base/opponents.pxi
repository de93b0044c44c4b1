"""What a planner takes the other players to do, and how it learns that from their play."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LONGEST_TURN, MOST_POLICIES, Actor, Model
from edsgym._core.rng cimport random_below, random_unit, random_word

import pkgutil

STAND_INS = "edsgym.players.stand_ins:stand_ins"  # players are made above this module


cdef enum:
    KEPT_DECISIONS = 96  # of a player's latest decisions
    REPLAYS = 3  # of a turn, with each policy
    FITTING_ROUNDS = 4
    MIXED = -1

cdef float PRIOR = 0.3  # decisions, for each policy and for noise


cdef struct OpponentRecord:  # on one player. After the policies comes noise
    float weights[MOST_POLICIES + 1]
    float likelihoods[KEPT_DECISIONS][MOST_POLICIES + 1]
    int decisions, fresh  # seen before the last turn, and in it
    int policy  # in the simulation under way


cdef class OpponentModel(Actor):
    """Fits a mixture of policies and noise for each other player, to what it is seen to do.

    The policies are the world's, or else the given players. One given player is trusted wholly.
    """

    cdef tuple stand_ins
    cdef object given, game
    cdef int count, player, players
    cdef bint learns
    cdef uint64_t rng
    cdef Buffer memory, legal_actions
    cdef OpponentRecord* records
    cdef int forced  # the policy of a replay, or MIXED
    cdef bint opening  # of a simulation, in which each decision may follow another policy
    cdef Model before, replay  # the state of the last search
    cdef int[LONGEST_TURN] moves  # the planner's, from there
    cdef int move_count

    def __cinit__(self, Model real not None, given=None):
        cdef int player, policy
        if given is not None:
            self.given, self.stand_ins = given, pkgutil.resolve_name(STAND_INS)(given)
        self.count = len(self.stand_ins) if self.stand_ins else real.policy_count
        if not self.count:
            raise ValueError("this world has no default policies")
        self.learns = not (self.stand_ins and self.count == 1)
        self.players = max(real.player_count, 2)
        self.before, self.replay, self.forced = real.clone(), real.clone(), MIXED
        require(&self.legal_actions, real.action_count * sizeof(int))
        require(&self.memory, self.players * sizeof(OpponentRecord))
        self.records = <OpponentRecord*>memset(self.memory.data, 0, self.memory.capacity)
        for player in range(self.players):
            for policy in range(self.count + 1):
                self.records[player].weights[policy] = 1.0 / (self.count + 1)
            if not self.learns:
                self.records[player].weights[0], self.records[player].weights[1] = 1, 0

    def __dealloc__(self):
        free(self.memory.data)
        free(self.legal_actions.data)

    cdef inline int draw(self, int player, bint noisy) noexcept nogil:
        """Draw a policy by its weight. `count` stands for noise."""
        cdef const float* weights = self.records[player].weights
        cdef int policy, last = self.count - (not noisy)
        cdef double share = random_unit(&self.rng) * (1 if noisy else 1 - weights[self.count])
        for policy in range(last):
            share -= weights[policy]
            if share < 0:
                return policy
        return last

    cdef double noise_weight(self) noexcept nogil:
        """Return the most weight that noise has for any player."""
        cdef int player
        cdef double most = 0
        for player in range(self.players):
            if player != self.player:
                most = max(most, self.records[player].weights[self.count])
        return most

    cdef void begin(self, uint64_t seed) noexcept nogil:
        """Begin a simulation, by drawing a policy for each player."""
        cdef int player
        self.rng, self.opening = ~seed, True
        for player in range(self.players):
            self.records[player].policy = self.draw(player, False)

    cdef int advice(self, Model state, int policy, int* actions) except -1 nogil:
        if not self.stand_ins_given():
            return state.advise(policy, actions)
        cdef int index, count = state.turn_length(), mover = state.mover()
        with gil:
            turn = self.stand_ins[policy](self.game, state.clone(), mover, random_word(&self.rng))
            for index in range(count):
                actions[index] = turn[index]
        return 0

    cdef inline bint stand_ins_given(self) noexcept nogil:
        return self.stand_ins is not None

    cdef inline int at_random(self, Model state) except -1 nogil:
        cdef int* legal_actions = <int*>self.legal_actions.data
        return legal_actions[random_below(&self.rng, state.legal(legal_actions))]

    cdef inline int policy_for(self, int player) noexcept nogil:
        if self.forced != MIXED:
            return self.forced
        if self.opening:
            return self.draw(player, True)
        return self.records[player].policy

    cdef int choose(self, Model state) except -1 nogil:
        cdef int[LONGEST_TURN] actions
        cdef int policy = self.policy_for(state.mover())
        if policy == self.count:
            return self.at_random(state)
        self.advice(state, policy, actions)
        return actions[0]

    cdef int play(self, Model state) except -1 nogil:
        cdef int[MOST_POLICIES][LONGEST_TURN] advised
        cdef int[LONGEST_TURN] policies
        cdef int index, policy, asked = 0, count = state.turn_length(), mover = state.mover()
        if count == 1 and not self.stand_ins_given():
            policy = self.policy_for(mover)
            if policy < self.count:
                return state.obey(policy, None)
            return state.advance(self.at_random(state))
        for index in range(count):
            policy = policies[index] = self.policy_for(mover)
            if policy < self.count and not asked >> policy & 1:
                asked |= 1 << policy
                self.advice(state, policy, advised[policy])
        for index in range(count):
            policy = policies[index]
            state.advance(advised[policy][index] if policy < self.count else self.at_random(state))
        return 0

    cdef int suppose(self, Model state) except -1 nogil:
        """Fill in what the others have chosen in secret. For noise, the world's guess stands."""
        cdef int player, policy
        for player in range(0 if self.stand_ins_given() else self.players):
            policy = self.count if player == self.player else self.policy_for(player)
            if policy < self.count:
                state.suppose(player, policy)
        return 0

    cdef int remember(self, Model real, const int* moves, int count) except -1 nogil:
        """Keep the real state, and the moves that the planner would play of its turn."""
        self.before.load(real)
        self.move_count = min(count, <int>LONGEST_TURN)
        memcpy(self.moves, moves, self.move_count * sizeof(int))
        return 0

    cdef int learn(self, Model real, uint64_t seed) except -1 nogil:
        """Play the last turn again with each policy, and see which comes nearest to the truth."""
        cdef int policy, trial, player
        cdef int passed = real.steps_taken() - self.before.steps_taken()
        if not (self.learns and self.before.turn_length() == self.move_count <= passed):
            return 0
        cdef float chance = 1.0 / max(2, self.before.legal(<int*>self.legal_actions.data))
        for policy in range(self.count):
            for trial in range(REPLAYS):
                self.play_again(policy, seed + trial)
                for player in range(self.players):
                    if player != self.player:
                        self.note(real, player, policy, trial, chance)
        self.forced, self.move_count = MIXED, 0
        for player in range(self.players):
            if player != self.player:
                self.fit(&self.records[player])
        return 0

    cdef int play_again(self, int policy, uint64_t seed) except -1 nogil:
        cdef int index
        self.forced, self.rng = policy, ~seed
        self.replay.load(self.before)
        self.replay.reseed(seed)
        self.suppose(self.replay)
        for index in range(self.move_count):
            self.replay.advance_among(self.moves[index], self)
        return 0

    cdef int note(
        self, Model real, int player, int policy, int trial, float chance
    ) except -1 nogil:
        cdef OpponentRecord* record = &self.records[player]
        cdef float[LONGEST_TURN] agreements
        cdef float* row
        cdef int index, other, count = self.replay.compare(real, player, agreements)
        if policy == 0 and trial == 0:
            record.fresh = 0
        for index in range(count):
            row = record.likelihoods[(record.decisions + index) % KEPT_DECISIONS]
            if index >= record.fresh:
                for other in range(self.count):
                    row[other] = 0
                row[self.count] = chance
            row[policy] += agreements[index] / REPLAYS
        record.fresh = max(record.fresh, count)
        return 0

    cdef void fit(self, OpponentRecord* record) noexcept nogil:
        """Update the weights by expectation maximisation."""
        cdef float[MOST_POLICIES + 1] credits
        cdef const float* row
        cdef float total
        cdef int _, index, policy, options = self.count + 1
        record.decisions += record.fresh
        cdef int rows = min(record.decisions, <int>KEPT_DECISIONS)
        for _ in range(FITTING_ROUNDS if record.fresh else 0):
            for policy in range(options):
                credits[policy] = PRIOR
            for index in range(rows):
                row, total = record.likelihoods[index], 0
                for policy in range(options):
                    total += row[policy] * record.weights[policy]
                for policy in range(options):
                    credits[policy] += row[policy] * record.weights[policy] / total
            for policy in range(options):
                record.weights[policy] = credits[policy] / (rows + options * PRIOR)

    def __reduce__(self):
        """A saved game's opponent goes on from what it had learned."""
        records = self.memory.data[:self.players * sizeof(OpponentRecord)]
        moves = [self.moves[index] for index in range(self.move_count)]
        return OpponentModel, (self.before, self.given), (records, moves)

    def __setstate__(self, saved):
        cdef bytes records = <bytes?>saved[0]
        cdef int index
        if len(records) != self.players * sizeof(OpponentRecord) or len(saved[1]) > LONGEST_TURN:
            raise ValueError("this model of the opponents is damaged")
        memcpy(self.records, <char*>records, len(records))
        for index in range(self.players):
            self.records[index].decisions &= 0xFFFFFFF
        for index, move in enumerate(saved[1]):
            self.moves[index] = range(self.before.action_count).index(move)
        self.move_count = len(saved[1])

    cdef dict beliefs(self):
        return {
            player: [self.records[player].weights[policy] for policy in range(self.count + 1)]
            for player in range(self.players)
            if player != self.player
        }
