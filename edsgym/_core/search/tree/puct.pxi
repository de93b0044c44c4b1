"""Searching with a compiled network: as the guide of a tree, or as any planner's heuristic."""

from libc.math cimport INFINITY, pow

from edsgym._core.model cimport UNDECIDED, Model
from edsgym._core.network.inference cimport Evaluation, Evaluator, Rewards, reward_of
from edsgym._core.rng cimport random_word


cdef class NetworkValue(Heuristic):
    """NetworkValue(network)\n--\n
    Adds the network's value of what is to come to the reward gained since the real state.
    """

    cdef Evaluator evaluator
    cdef object fitted  # the game that the evaluator was made for
    cdef double score

    def __init__(self, network):
        if not hasattr(network, "evaluator"):
            raise TypeError(f"give an agents.Network, not {network!r}")
        self.settings = {"network": network}

    cdef int remember(self, Model real) except -1:
        if self.game is None:
            raise ValueError("a network needs a view from an agent, and not a bare View(state)")
        if self.evaluator is None or self.fitted is not self.game:
            evaluator = self.settings["network"].evaluator(self.game)
            if evaluator is None:
                raise TypeError("the network gave no evaluator")
            self.evaluator, self.fitted = evaluator, self.game
        self.evaluator.admit(real)
        self.score = real.score_of(self.player)
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef const Rewards* rewards = &self.evaluator.weights.rewards
        cdef Evaluation found
        found.value = reward_of(rewards, 0, state.outcome_of(self.player))
        if not state.ended():
            self.evaluator.evaluate(state, NULL, &found)
        return reward_of(
            rewards, state.score_of(self.player) - self.score, UNDECIDED
        ) + found.value * pow(rewards.discount, depth)


cdef class PUCT(Planner):
    """PUCT(network, *, exploration=0.5)\n--\n
    Searches a tree with a network's priors and values. The network also plays the other seats.
    """

    cdef GuidedTree tree
    cdef Evaluator evaluator
    cdef double exploration

    def __init__(self, network, *, double exploration=0.5):
        if not 0 <= exploration < INFINITY:
            raise ValueError(f"exploration must be a number from 0 up, not {exploration}")
        self.configure(NetworkValue(network), True, {})
        self.settings = {"network": network, "exploration": exploration}
        self.exploration = exploration

    @property
    def name(self):
        return f"PUCT {self.settings['network'].name}"

    cdef bint uses_default_policies(self) noexcept:
        return False

    cdef int forget(self) except -1:
        self.tree = None
        return 0

    cdef int adopt(self, Model real) except -1:
        Planner.adopt(self, real)
        self.evaluator = (<NetworkValue>self.heuristic).evaluator
        if self.tree is None:
            self.tree = GuidedTree(real, self.evaluator, 0, self.exploration, 0, 0, 0)
        self.tree.others, self.tree.rewards = self.evaluator, self.evaluator.weights.rewards
        self.tree.rng = random_word(&self.rng)
        return 0

    cdef int search(self) except -1 nogil:
        cdef Evaluation found
        cdef const Branch* branch
        cdef int index
        self.tree.make_root(self.root)
        while True:
            if self.tree.waiting:
                self.evaluator.evaluate(self.tree.state, NULL, &found)
                self.tree.expand(&found)
            if not affords(&self.budget, 1):
                break
            self.evaluator.seed = random_word(&self.rng)
            self.tree.descend()
            spend(&self.budget)
        for index in range(self.tree.positions[0].count):
            branch = &self.tree.branches[index]
            if branch.visits:
                self.values[branch.action] = branch.total / branch.visits
                self.visits[branch.action] = branch.visits
        branch = &self.tree.branches[self.tree.conclude()]
        self.choice, self.worth = branch.action, self.tree.worth(self.tree.positions, branch)
        self.trace(branch)
        return 0

    cdef void trace(self, const Branch* branch) noexcept nogil:
        """Make the most visited branches the opinion's line."""
        cdef const Position* position
        cdef int index
        while branch.visits and self.line_length < LONGEST_LINE:
            self.line[self.line_length] = branch.action
            self.line_length += 1
            position = &self.tree.positions[branch.outcome]
            if not position.count:
                return
            branch = &self.tree.branches[position.first]
            for index in range(position.first, position.first + position.count):
                if self.tree.branches[index].visits > branch.visits:
                    branch = &self.tree.branches[index]
