"""Open-loop expectimax tree search (Couëtoux, in Perez-Liebana et al., 2016)."""

from libc.math cimport INFINITY, M_SQRT2
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport Place
from edsgym._core.rng cimport random_below, random_unit


cdef enum:
    REMEMBERED_PLACES = 15

cdef double REVISIT_PENALTY = 0.5  # for a node at one of the remembered places
cdef double RANDOM_SHARE = 0.05


cdef class OLETS(TreePlanner):
    """OLETS(heuristic=None, *, idle=False, opponents=None)\n--\n
    Grows a tree with no rollouts, keeps it from move to move, and shuns the avatar's last places.

    A node is worth a mix of the iterations that ended in it and of its best child. Its opinion's
    value is the sum of all that was backed up to the root.
    """

    cdef Buffer spare
    cdef int next_root  # the node to make the root, or 0 for none
    cdef Place[REMEMBERED_PLACES] places
    cdef int place_count

    def __init__(self, heuristic=None, *, idle=False, opponents=None):
        self.configure(FadingLoss() if heuristic is None else heuristic, idle, {}, opponents)
        self.exploration = M_SQRT2

    def __dealloc__(self):
        free(self.spare.data)

    cdef int forget(self) except -1:
        self.node_count = self.next_root = self.place_count = 0
        return 0

    cdef int follow(self, int action) except -1:
        if self.node_count and 0 <= action < self.root.action_count:
            if self.nodes[self.next_root].children and self.child(self.next_root, action).visits:
                self.next_root = self.nodes[self.next_root].children + action
                return 0
        self.node_count = self.next_root = 0
        return 0

    cdef int search(self) except -1 nogil:
        self.keep_subtree()
        self.make_root()
        self.places[self.place_count % REMEMBERED_PLACES] = self.root.place_of(self.player)
        self.place_count += 1
        while affords(&self.budget, 1):
            self.restart()
            if self.grow():
                self.back_up(self.evaluate())
        self.conclude(False)
        self.worth = self.nodes[0].total
        return 0

    cdef int keep_subtree(self) except -1 nogil:
        """Keep the subtree of the move played, with each node's history squeezed into one visit."""
        if self.next_root == 0:
            self.node_count = 0
            return 0
        require(&self.spare, self.node_count * sizeof(Node))
        cdef Node* kept = <Node*>self.spare.data
        cdef Node* node
        cdef int index = 0, count = 1, width = self.root.action_count
        kept[0] = self.nodes[self.next_root]
        while index < count:
            node = &kept[index]
            if node.children:
                memcpy(&kept[count], &self.nodes[node.children], width * sizeof(Node))
                node.children = count
                count += width
            if index and node.visits:
                node.estimate = node.total = node.total / node.visits
                node.exit_total /= node.exits
                node.visits = node.exits = node.stale = 1
                node.inverse_root = 1
            index += 1
        self.node_memory, self.spare = self.spare, self.node_memory
        self.node_count, self.next_root = count, 0
        return 0

    cdef inline int grow(self) except -1 nogil:
        """Walk down until a node is added or the game ends. Return False if the budget ends."""
        cdef int count, action, node = 0
        while not self.state.ended():
            if not affords(&self.budget, 1):
                return False
            count = self.list_options()
            action = self.untried(node, count)
            node = self.descend(action if action >= 0 else self.select(node, count))
            if action >= 0 or self.nodes[node].stale:
                self.nodes[node].penalty = REVISIT_PENALTY * self.lately_visited()
                if action >= 0 or self.depth == 1:  # the root's children are valued afresh
                    break
        return True

    cdef inline bint lately_visited(self) noexcept nogil:
        cdef Place here = self.state.place_of(self.player)
        cdef int index, found = 0
        for index in range(min(self.place_count, <int>REMEMBERED_PLACES)):
            found |= (self.places[index].x == here.x) & (self.places[index].y == here.y)
        return found

    cdef inline int select(self, int parent, int count) noexcept nogil:
        if random_unit(&self.rng) < RANDOM_SHARE:
            return self.options[random_below(&self.rng, count)]
        cdef Node* children = self.child(parent, 0)
        cdef Node* child
        cdef double reach = self.exploration * spread(self.nodes[parent].visits)
        cdef double bound, best = -INFINITY
        cdef int index, chosen = 0
        for index in range(count):
            child = &children[self.options[index]]
            bound = child.estimate + reach * child.inverse_root - child.penalty
            chosen = index if bound > best else chosen
            best = max(best, bound)
        return self.options[chosen]

    cdef inline void back_up(self, double value) noexcept nogil:
        cdef Node* node = &self.nodes[self.path[self.depth]]
        cdef Node* children
        cdef double best
        cdef int depth, action
        node.exits += 1
        node.exit_total += value
        for depth in range(self.depth, -1, -1):
            node = &self.nodes[self.path[depth]]
            visit(node, value)
            node.stale = False
            best = -INFINITY
            if node.children:
                children = &self.nodes[node.children]
                for action in range(self.root.action_count):
                    best = max(best, children[action].estimate if children[action].visits else best)
            if best == -INFINITY:
                node.estimate = node.exit_total / node.exits
            else:
                node.estimate = (node.exit_total + (node.visits - node.exits) * best) / node.visits
