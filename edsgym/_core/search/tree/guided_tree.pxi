"""The tree of a search that priors and values guide. Whoever has the network drives it."""

from libc.math cimport INFINITY, exp, sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport Actor, Model, seed_word
from edsgym._core.network.inference cimport WIDEST, Evaluation, Rewards, drawn, reward_of
from edsgym._core.rng cimport random_unit, random_word


cdef enum:
    CHANCE_DEPTH = 2  # moves from the root within which an action is tried with other seeds too

cdef double UNIFORM_SHARE = 0.1  # of the priors, so that a sure network can still be corrected
cdef double SHARPNESS = 100  # a value higher by a hundredth of the scale makes e times the chance


cdef struct Branch:  # an action from a position
    int action, visits
    int draws, outcome  # how often it was played afresh, and the latest position that it led to
    float prior
    double total


cdef struct Position:
    int parent, branch  # that led to it
    int sibling  # another outcome of that branch, or 0
    int first, count  # its branches; none once the game has ended
    int visits, draws
    double reward, total, score
    uint64_t key


cdef class GuidedTree:
    """GuidedTree(root, others, seed, exploration, discount, score_weight, outcome_weight)\n--\n
    Runs PUCT (Rosin, 2011), with MuZero's rewards and scaled values. A position keeps its state.
    """

    cdef Model state  # at the leaf
    cdef Actor others
    cdef StatePool pool
    cdef Rewards rewards
    cdef uint64_t rng
    cdef double exploration, low, high
    cdef Buffer position_memory, branch_memory
    cdef Position* positions
    cdef Branch* branches
    cdef int player, position_count, branch_count
    cdef bint waiting  # the last position needs its priors and value

    def __cinit__(
        self, Model root not None, Actor others not None, seed, double exploration,
        double discount, double score_weight, double outcome_weight,
    ):
        if root.action_count >= WIDEST:
            raise ValueError(f"a guided search takes games with under {WIDEST:,} actions")
        others.admit(root)
        self.state, self.others, self.pool = root.clone(), others, StatePool()
        self.rng, self.exploration = seed_word(seed), exploration
        self.rewards = Rewards(discount, score_weight, outcome_weight, False)
        self.make_root(root)

    def __dealloc__(self):
        free(self.position_memory.data)
        free(self.branch_memory.data)

    cdef int make_root(self, Model root) except -1 nogil:
        self.position_count, self.branch_count, self.player = 0, 0, root.mover()
        self.low, self.high = INFINITY, -INFINITY
        self.state.load(root)
        self.state.reseed(random_word(&self.rng))
        return self.add(0, 0, 0)

    cdef int add(self, int parent, int branch, uint64_t key) except -1 nogil:
        cdef int index = self.position_count
        cdef double score = self.state.score_of(self.player), reward = 0
        require(&self.position_memory, (<size_t>index + 1) * sizeof(Position))
        self.positions = <Position*>self.position_memory.data
        self.pool.put(index, self.state)
        self.positions[index] = Position(parent, branch, 0, 0, 0, 0, 1, 0, 0, score, key)
        if index:
            score -= self.positions[parent].score
            reward = reward_of(&self.rewards, score, self.state.outcome_of(self.player))
            self.positions[index].reward = reward
            self.positions[index].sibling = self.branches[branch].outcome
            self.branches[branch].outcome = index
        self.position_count, self.waiting = index + 1, not self.state.ended()
        if not self.waiting:
            self.back_up(index, 0)
        return 0

    cdef int descend(self) except -1 nogil:
        """Run one simulation, which takes a step of the forward model at most."""
        cdef int branch, depth = 0, position = 0
        while self.positions[position].count:
            branch = self.select(&self.positions[position])
            if self.wants_outcome(&self.branches[branch], depth):
                return self.try_branch(position, branch, depth < CHANCE_DEPTH)
            position, depth = self.least_visited(self.branches[branch].outcome), depth + 1
        self.back_up(position, 0)
        return 0

    cdef inline bint wants_outcome(self, const Branch* branch, int depth) noexcept nogil:
        """Say whether progressive widening (Couëtoux et al., 2011) calls for another draw."""
        return not branch.draws or (
            depth < CHANCE_DEPTH and 2.0 * branch.draws * branch.draws <= branch.visits
        )

    cdef int try_branch(self, int position, int branch, bint keyed) except -1 nogil:
        self.pool.get(position, self.state)
        self.state.reseed(random_word(&self.rng))
        self.state.advance_among(self.branches[branch].action, self.others)
        cdef uint64_t key = self.state.digest() if keyed else 0
        cdef int known = self.branches[branch].outcome
        while known and self.positions[known].key != key:
            known = self.positions[known].sibling
        if known:
            self.positions[known].draws += 1
        else:
            self.add(position, branch, key)
        self.branches[branch].draws += 1
        return 0

    cdef int least_visited(self, int outcome) noexcept nogil:
        """Return the outcome that has the fewest visits for how often it was drawn."""
        cdef const Position* known = self.positions
        cdef int best = outcome
        while outcome:
            if <double>known[outcome].visits * known[best].draws < (
                <double>known[best].visits * known[outcome].draws
            ):
                best = outcome
            outcome = known[outcome].sibling
        return best

    cdef inline double scale(self) noexcept nogil:
        """Return the range of values, or the reward for a win, as a smaller range may be noise."""
        return max(self.high - self.low, self.rewards.outcome_weight, 1e-9)

    cdef inline double worth(self, const Position* position, const Branch* branch) noexcept nogil:
        return branch.total / branch.visits if branch.visits else position.total / position.visits

    cdef int select(self, const Position* position) noexcept nogil:
        cdef double reach = self.exploration * sqrt(position.visits) * self.scale()
        cdef double prior, bound, best = -INFINITY
        cdef const Branch* branch
        cdef int index, chosen = position.first
        for index in range(position.first, position.first + position.count):
            branch = &self.branches[index]
            prior = (1 - UNIFORM_SHARE) * branch.prior + UNIFORM_SHARE / position.count
            bound = self.worth(position, branch) + reach * prior / (1 + branch.visits)
            if bound > best:
                best, chosen = bound, index
        return chosen

    cdef int expand(self, const Evaluation* found) except -1 nogil:
        cdef int index, leaf = self.position_count - 1
        require(&self.branch_memory, (<size_t>self.branch_count + found.count) * sizeof(Branch))
        self.branches = <Branch*>self.branch_memory.data
        for index in range(found.count):
            self.branches[self.branch_count + index] = Branch(
                found.actions[index], 0, 0, 0, found.chances[index], 0
            )
        self.positions[leaf].first, self.positions[leaf].count = self.branch_count, found.count
        self.branch_count, self.waiting = self.branch_count + found.count, False
        self.back_up(leaf, found.value)
        return 0

    cdef void back_up(self, int index, double value) noexcept nogil:
        cdef Position* position
        cdef Branch* branch
        while True:
            position = &self.positions[index]
            position.visits += 1
            position.total += value
            if index == 0:
                return
            value = position.reward + self.rewards.discount * value
            branch = &self.branches[position.branch]
            branch.visits += 1
            branch.total += value
            self.low = min(self.low, branch.total / branch.visits)
            self.high = max(self.high, branch.total / branch.visits)
            index = position.parent

    cdef int conclude(self) noexcept nogil:
        """Draw one of the root's branches from the improved policy of Danihelka et al. (2022)."""
        cdef const Position* root = self.positions
        cdef Evaluation improved
        cdef double top = -INFINITY, total = 0, sharpness = SHARPNESS / self.scale()
        cdef int index
        for index in range(root.count):
            top = max(top, self.worth(root, &self.branches[index]))
        for index in range(root.count):
            improved.chances[index] = (self.branches[index].prior + 1e-4) * exp(
                sharpness * (self.worth(root, &self.branches[index]) - top)
            )
            total += improved.chances[index]
        improved.count = root.count
        return drawn(&improved, total * random_unit(&self.rng))

    def leaf(self):
        """Run a simulation, unless a position is waiting. Return that one's model, or None."""
        if not self.waiting:
            self.descend()
        return self.state.clone() if self.waiting else None

    def answer(self, list logits not None, double value):
        """Give the waiting position a logit for each of the model's actions, and its value."""
        cdef Evaluation found
        cdef int index
        cdef double total = 0
        numbers = [float(each) for each in logits]
        if not self.waiting or len(numbers) != self.state.action_count:
            raise ValueError("no position is waiting for that many logits")
        found.value, found.count = value, self.state.legal(found.actions)
        cdef double top = max([numbers[found.actions[index]] for index in range(found.count)])
        for index in range(found.count):
            found.chances[index] = exp(<double>numbers[found.actions[index]] - top)
            total += found.chances[index]
        for index in range(found.count):
            found.chances[index] /= total
        self.expand(&found)

    def choice(self):
        """Return the action to play, or None if the root was never answered."""
        return self.branches[self.conclude()].action if self.positions[0].count else None
