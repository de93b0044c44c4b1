"""What every simulation of the tree search does: it steps a model, and reads what each gains."""

from libc.math cimport INFINITY, isfinite
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, UNDECIDED, WIN, Actor, Model, Outcome
from edsgym._core.network.inference cimport Rewards, reward_of
from edsgym._core.rng cimport digest_of, random_below, random_unit, random_word, scramble


cdef struct TreeSettings:  # Council's parameters describe the numbers
    bint proves, transposes, guided
    int keeps_tree
    double exploration, wide_exploration, widening
    int short_rollout, long_rollout
    double greed, pair_prior  # no greed turns MAST off
    double least_trust  # above 1, no move is urgent
    double later_bias  # 0 turns GRAVE off
    int reference_visits
    double unfolding, sweep_share, line_share  # 0 turns each off
    double own_share, mixing_exploration, least_share, doubt


cdef TreeSettings plain_settings(double exploration) noexcept nogil:
    cdef TreeSettings settings
    memset(&settings, 0, sizeof(settings))
    settings.exploration = settings.wide_exploration = exploration
    settings.widening = 4
    settings.short_rollout, settings.long_rollout, settings.pair_prior = 40, 1000, 1
    settings.own_share, settings.mixing_exploration = 0.3, 0.4
    settings.least_share, settings.doubt = 0.15, 3
    return settings


cdef struct Stride:  # one move of a simulation within the tree
    int vertex, edge, link
    double probability, sampling  # of a mixed strategy's move, and the same with exploration


cdef class Simulator:
    """Every seat is a player of the search, unless `others` plays all but the searcher's."""

    cdef TreeSettings settings
    cdef Rewards rewards
    cdef SearchBudget* budget
    cdef uint64_t rng
    cdef Actor others
    cdef Heuristic heuristic  # or None, for the scores and outcomes
    cdef Model root, state
    cdef int searcher, players, seat  # the searcher is `seat` among the search's `players`
    cdef bint cooperative, certain
    cdef double exploration  # whichever of the settings' suits the world

    cdef Graph graph
    cdef MoveStatistics moves  # or None
    cdef Stakes stakes
    cdef bint win_is_best
    cdef bint has_weighed  # some win or loss, in the graph's values
    cdef bint outdated  # the graph's values were reckoned with other stakes
    cdef double lowest, highest  # of the returns

    cdef Buffer player_memory, action_memory, path_memory
    cdef double* scores
    cdef double* old_scores
    cdef double* gains  # since `set_out`
    cdef double* returns
    cdef uint64_t* memories  # a hash of all that each has seen and done in this simulation
    cdef Outcome* outcomes
    cdef Outcome* old_outcomes
    cdef int* actions
    cdef int action_count  # as `key_of` left them
    cdef Stride* path
    cdef int depth, rolled  # this simulation's moves in the tree, and after it

    def __dealloc__(self):
        free(self.player_memory.data)
        free(self.action_memory.data)
        free(self.path_memory.data)

    cdef int allocate(self) except -1:
        cdef int players = self.players
        require(&self.action_memory, self.root.action_count * sizeof(int))
        require(&self.player_memory, players * (5 * sizeof(double) + 2 * sizeof(Outcome)))
        self.actions, self.scores = <int*>self.action_memory.data, <double*>self.player_memory.data
        self.old_scores, self.gains = self.scores + players, self.scores + 2 * players
        self.returns = self.scores + 3 * players
        self.memories = <uint64_t*>(self.scores + 4 * players)
        self.outcomes = <Outcome*>(self.scores + 5 * players)
        self.old_outcomes = self.outcomes + players
        self.state, self.graph = self.root.clone(), Graph(players)
        self.moves = None
        if players > 1 and (self.settings.greed or self.settings.later_bias):
            self.moves = MoveStatistics(self.root.action_count)
        forget_stakes(&self.stakes)
        self.win_is_best = True
        if not self.settings.guided:
            self.rewards = Rewards(1, 1, 0, False)
        return 0

    cdef inline int mover(self) noexcept nogil:
        return self.state.mover() if self.players > 1 else 0

    cdef inline int step(self, int action) except -1 nogil:
        if self.others is None:
            self.state.advance(action)
        else:
            self.state.advance_among(action, self.others)
        return spend(self.budget)

    cdef inline uint64_t key_of(self, uint64_t digest) except? 0 nogil:
        """List the legal actions, and add them to a digest, so that a vertex has no others."""
        self.action_count = self.state.legal(self.actions)
        if self.players > 1:  # the tick rules out cycles, and one player's routes need them
            digest += scramble(<uint64_t>self.state.steps_taken() * self.players + self.mover())
        return digest_of(<char*>self.actions, self.action_count * sizeof(int), digest) | 1

    cdef int add_vertex(self, uint64_t key) except -1 nogil:
        """Add the state whose key was taken last."""
        cdef int index, vertex = self.graph.add_vertex(key, self.mover(), self.action_count)
        cdef Edge* edges = &self.graph.edges[self.graph.vertices[vertex].first]
        for index in range(self.action_count):
            edges[index].action = self.actions[index]
        return vertex

    cdef inline int extend_path(self, Stride stride) except -1 nogil:
        require(&self.path_memory, (<size_t>self.depth + 1) * sizeof(Stride))
        self.path = <Stride*>self.path_memory.data
        self.path[self.depth] = stride
        self.depth += 1
        return 0

    cdef inline void share_out(self, double* values, int player, double value) noexcept nogil:
        """Give each player a value, when only one's is known. Rivals lose what that one gains."""
        cdef int other
        for other in range(self.players):
            values[other] = value if self.cooperative else -value / max(self.players - 1, 1)
        values[player] = value

    cdef int read_standings(self) except -1 nogil:
        cdef int player
        cdef double value
        if self.heuristic is not None:
            with gil:
                value = self.heuristic.value(self.state.for_player(self.searcher), self.depth)
            self.share_out(self.scores, self.seat, value)
            memset(self.outcomes, 0, self.players * sizeof(Outcome))
        elif self.others is not None:
            self.scores[0] = self.state.score_of(self.searcher)
            self.outcomes[0] = self.state.outcome_of(self.searcher)
        else:
            self.state.standings(self.scores, self.outcomes)
        for player in range(self.players):
            if not isfinite(self.scores[player]):
                with gil:
                    raise ValueError(f"a score is {self.scores[player]}, and must be finite")
            if note_stakes(&self.stakes, self.scores[player], self.outcomes[player]):
                self.weigh_outcomes()
        return 0

    cdef void weigh_outcomes(self) noexcept nogil:
        """Where outcomes count, make one worth more than any difference of score."""
        cdef double weight = self.rewards.outcome_weight, span = score_range(&self.stakes)
        cdef bint win_was_best = self.win_is_best
        self.win_is_best = any_win_is_best(&self.stakes)
        if self.settings.proves and win_was_best and not self.win_is_best:
            self.outdated |= self.has_weighed
        if self.settings.guided:
            return
        if not outcomes_count(&self.stakes):
            self.rewards.outcome_weight = 0
        elif weight <= span:
            self.rewards.outcome_weight = 2 * span if span else 1
        self.outdated |= self.has_weighed and self.rewards.outcome_weight != weight

    cdef int set_out(self) except -1 nogil:
        """Count gains from the present state."""
        self.read_standings()
        memcpy(self.old_scores, self.scores, self.players * sizeof(double))
        memcpy(self.old_outcomes, self.outcomes, self.players * sizeof(Outcome))
        return 0

    cdef int leave_root(self) except -1 nogil:
        self.state.load(self.root)
        self.state.reseed(random_word(&self.rng))
        return self.set_out()

    cdef bint read_gains(self) except -1 nogil:
        """Return whether anybody has gained or lost."""
        cdef int player
        cdef bint changed = False
        self.read_standings()
        for player in range(self.players):
            self.gains[player] = reward_of(
                &self.rewards, self.scores[player] - self.old_scores[player],
                self.outcomes[player] if self.old_outcomes[player] == UNDECIDED else UNDECIDED,
            )
            changed |= self.gains[player] != 0
            self.has_weighed |= self.outcomes[player] == WIN or self.outcomes[player] == LOSS
        return changed

    cdef uint64_t winners(self) noexcept nogil:
        cdef uint64_t winners = 0
        cdef int player
        for player in range(min(self.players, 64)):
            winners |= <uint64_t>(self.outcomes[player] == WIN) << player
        return winners

    cdef int roll_out(self, bint learned) except -1 nogil:
        """Play on, at random or by what is `learned`. A short way is enough if a score changes."""
        cdef int count, action
        while self.rolled < self.settings.long_rollout and not self.state.ended():
            if not affords(self.budget, 1):
                break
            if self.rolled == self.settings.short_rollout and self.read_gains():
                return 0
            count = self.state.legal(self.actions)
            if learned:
                action = self.learned_action(count)
            else:
                action = self.actions[random_below(&self.rng, count)]
            self.step(action)
            self.rolled += 1
        self.read_gains()
        return 0

    cdef inline int learned_action(self, int count) except -1 nogil:
        """Choose one of so many legal actions for a rollout, and note it."""
        cdef int action = NO_ACTION, mover = self.mover(), start = random_below(&self.rng, count)
        if self.moves.trust() >= self.settings.least_trust:
            action = self.moves.most_urgent(mover, self.actions, count, start)
        if action == NO_ACTION:
            action = self.actions[start]
            if random_unit(&self.rng) < self.settings.greed:
                action = self.moves.favourite(
                    mover, self.actions, count, self.hope(), self.settings.pair_prior, start
                )
        self.moves.note(mover, action)
        return action

    cdef inline double hope(self) noexcept nogil:
        """What a move that was never tried is taken to be worth."""
        return self.highest if self.highest > -INFINITY else 0

    cdef inline void note_return(self, double value) noexcept nogil:
        self.lowest, self.highest = min(self.lowest, value), max(self.highest, value)

    cdef inline double scale(self) noexcept nogil:
        """Return the range of values, or the reward for a win, as a smaller range may be noise."""
        return max(self.highest - self.lowest, self.rewards.outcome_weight, 1e-9)
