"""Monte Carlo tree search."""

from libc.math cimport INFINITY, M_SQRT2

from edsgym._core.model cimport Model, is_abstract
from edsgym._core.rng cimport random_below


cdef class MCTS(TreePlanner):
    """MCTS(heuristic=None, *, depth=10, exploration=1.4142135623730951, idle=False, \
opponents=None)\n--\n
    Runs UCT with random rollouts to `depth` moves from the root, in a new tree for every move.

    In a world of several players with neither a map nor default policies, every player has nodes
    in the tree, unless `opponents` are given or the heuristic is summed. With `Score`, rollouts
    then ignore `depth`; with another heuristic they are `depth` moves long.

    Its opinion's value is the number of visits to the chosen action.
    """

    cdef int horizon
    cdef bint unscaled
    cdef TreeSearch tree  # for such a world, or None

    def __init__(
        self, heuristic=None, *, depth=10, double exploration=M_SQRT2, idle=False, opponents=None
    ):
        cdef int horizon = whole_number("depth", depth, 1, 100_000)
        if not 0 <= exploration < INFINITY:
            raise ValueError(f"exploration must be a number from 0 up, not {exploration}")
        settings = {"depth": horizon, "exploration": exploration}
        self.configure(Score() if heuristic is None else heuristic, idle, settings, opponents)
        self.horizon, self.exploration = horizon, exploration

    cdef int forget(self) except -1:
        self.tree = None
        return TreePlanner.forget(self)

    cdef int adopt(self, Model real) except -1:
        TreePlanner.adopt(self, real)
        if real.player_count == 1 or not is_abstract(real):
            self.tree = None
        elif self.tree is None and self.others is None and not self.heuristic.summed:
            self.tree = TreeSearch()
            self.tree.settings = plain_settings(self.exploration)
            if type(self.heuristic) is not Score:
                self.tree.heuristic = self.heuristic
                self.tree.settings.long_rollout = self.tree.settings.short_rollout = self.horizon
        return 0

    cdef int search(self) except -1 nogil:
        cdef int leaf_depth
        if self.tree is not None:
            self.tree.search_for(self)
            self.worth = self.visits[self.choice]
            return 0
        self.node_count = 0
        self.make_root()
        while self.budget.steps == 0 or affords(&self.budget, self.horizon):
            self.restart()
            self.grow()
            leaf_depth = self.depth
            while not self.guided and self.may_go_on():
                self.play(self.random_option())
            self.back_up(leaf_depth, self.evaluate())
            if self.depth == 0:
                break
        self.conclude(True)
        self.worth = self.child(0, self.choice).visits if self.nodes[0].children else 0
        return 0

    cdef inline bint may_go_on(self) noexcept nogil:
        return self.depth < self.horizon and affords(&self.budget, 1) and not self.state.ended()

    cdef inline int grow(self) except -1 nogil:
        """Walk down the tree until a node is added."""
        cdef int count, action, node = 0
        while self.may_go_on():
            count = self.list_options()
            action = self.untried(node, count)
            if action >= 0:
                return self.descend(action)
            node = self.descend(self.select(node, count))
        return node

    cdef inline int select(self, int parent, int count) noexcept nogil:
        cdef Node* node = &self.nodes[parent]
        cdef Node* children = self.child(parent, 0)
        # Scaling the bonus by the range of values is the same as normalising the means.
        cdef double scale = 1 if self.unscaled or node.high <= node.low else node.high - node.low
        cdef double reach = self.exploration * spread(node.visits) * scale
        cdef double bound, best = -INFINITY
        cdef int _, action, index = random_below(&self.rng, count), chosen = self.options[index]
        for _ in range(count):  # from a random start, so that ties fall at random
            action = self.options[index]
            bound = children[action].estimate + reach * children[action].inverse_root
            if bound > best:
                best, chosen = bound, action
            index = index + 1 if index + 1 < count else 0
        return chosen

    cdef inline void back_up(self, int leaf_depth, double value) noexcept nogil:
        cdef Node* node
        cdef int depth
        for depth in range(leaf_depth + 1):
            node = &self.nodes[self.path[depth]]
            if node.visits == 0:
                node.low = node.high = value
            visit(node, value)
            node.estimate = node.total / node.visits
            node.low, node.high = min(node.low, value), max(node.high, value)
