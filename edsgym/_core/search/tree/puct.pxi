"""Searching with a compiled network: as the guide of a tree, or as any planner's heuristic."""

from libc.math cimport INFINITY, exp, pow

from edsgym._core.model cimport UNDECIDED, Actor, Model, is_abstract, seed_word
from edsgym._core.network.inference cimport WIDEST, Evaluation, Evaluator, Rewards, reward_of
from edsgym._core.rng cimport random_word


cdef class NetworkValue(Heuristic):
    """NetworkValue(network)\n--\n
    Adds the network's value of what is to come to the reward gained since the real state.
    """

    cdef Evaluator evaluator
    cdef object fitted  # the game that the evaluator was made for
    cdef double score
    cdef double others_share  # of a value that is another player's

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
        self.others_share = 1 if self.game.cooperative else -1.0 / max(real.player_count - 1, 1)
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef const Rewards* rewards = &self.evaluator.weights.rewards
        cdef Evaluation found
        found.value = reward_of(rewards, 0, state.outcome_of(self.player))
        if not state.ended():
            self.evaluator.evaluate(state, NULL, &found)
            if state.mover() != self.player and is_abstract(state):
                found.value *= self.others_share
        return reward_of(
            rewards, state.score_of(self.player) - self.score, UNDECIDED
        ) + found.value * pow(rewards.discount, depth)


cdef TreeSearch guided_search(double exploration):
    """MuZero's rewards and scaled values go with it. A simulation takes one step, as a rule."""
    cdef TreeSearch tree = TreeSearch()
    tree.settings = plain_settings(exploration)
    tree.settings.guided = tree.settings.proves = True
    tree.settings.widening = 0.5
    return tree


cdef class PUCT(Planner):
    """PUCT(network, *, exploration=0.5)\n--\n
    Searches a tree with a network's priors and values.

    In a world with neither a map nor default policies, every player has nodes in the tree. In any
    other, the network plays the other seats.
    """

    cdef TreeSearch tree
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
            self.tree = guided_search(self.exploration)
            self.tree.value_size = 1  # as the trainer scales them, under either objective
        self.tree.budget, self.tree.rewards = &self.budget, self.evaluator.weights.rewards
        others = None if is_abstract(real) else self.evaluator
        return self.tree.prepare(real, others, self.heuristic.game, random_word(&self.rng))

    cdef int search(self) except -1 nogil:
        cdef Evaluation found
        self.tree.plant()
        while self.tree.goes_on():
            self.evaluator.seed = random_word(&self.rng)
            if self.tree.descend():
                self.evaluator.evaluate(self.tree.state, NULL, &found)
                self.tree.finish_with(found.chances, found.value)
            else:
                self.tree.finish(False)
        return self.tree.report(self)


cdef class AskingSearch:
    """AskingSearch(root, others, game, budget, seed, exploration, discount, score_weight, \
outcome_weight)\n--\n
    PUCT's search, which asks its caller for priors and values. `others` plays the other seats, in
    a world that has a map or default policies.
    """

    cdef TreeSearch tree
    cdef SearchBudget budget
    cdef bint waiting  # for an answer about the tree's state

    def __cinit__(
        self, Model root not None, Actor others not None, game, budget, seed, double exploration,
        double discount, double score_weight, double outcome_weight,
    ):
        if root.action_count >= WIDEST:
            raise ValueError(f"a guided search takes games with under {WIDEST:,} actions")
        if root.ended():
            raise ValueError("the game is over, so there is no move to choose")
        others.admit(root)
        start(&self.budget, budget)
        self.tree = guided_search(exploration)
        self.tree.budget = &self.budget
        self.tree.rewards = Rewards(discount, score_weight, outcome_weight, False)
        self.tree.prepare(root, None if is_abstract(root) else others, game, seed_word(seed))
        self.tree.plant()

    def leaf(self):
        """Search until a state needs an answer. Return its model, or None once it has finished."""
        while not self.waiting and self.tree.goes_on():
            self.waiting = self.tree.descend()
            if not self.waiting:
                self.tree.finish(False)
        return self.tree.state.clone() if self.waiting else None

    @property
    def mover(self):
        """The player at the leaf, whose observation and value are wanted."""
        return self.tree.state.mover()

    def answer(self, list logits not None, double value):
        """Give the leaf a logit for each of the model's actions, and its value."""
        cdef Evaluation found
        cdef int index
        cdef double total = 0
        numbers = [float(each) for each in logits]
        if not self.waiting or len(numbers) != self.tree.state.action_count:
            raise ValueError("no state is waiting for that many logits")
        found.count = self.tree.state.legal(found.actions)
        cdef double top = max([numbers[found.actions[index]] for index in range(found.count)])
        for index in range(found.count):
            found.chances[index] = exp(<double>numbers[found.actions[index]] - top)
            total += found.chances[index]
        for index in range(found.count):
            found.chances[index] /= total
        self.waiting = False
        self.tree.finish_with(found.chances, value)

    def choice(self):
        """Return the action to play."""
        cdef int edge = self.tree.conclude()
        return self.tree.graph.edges[edge].action
