"""An open-loop search tree: nodes stand for sequences of actions, and hold no states."""

from libc.math cimport INFINITY, log, sqrt, sqrtf
from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport random_below


cdef struct Node:
    double total  # of all the values backed up through it
    double estimate  # what selection takes it to be worth
    double low, high  # MCTS: the extremes of those values
    double exit_total  # OLETS: of the values of iterations that ended here
    float inverse_root  # 1 / sqrt(visits)
    float penalty  # OLETS: for standing where the avatar lately stood
    int32_t visits
    int32_t children  # where its block of one node for each action starts, or 0
    int32_t exits  # OLETS: the iterations that ended here
    int32_t stale  # OLETS: kept from an earlier move, and not visited since


cdef double[4096] SPREADS


cdef inline double spread(int visits) noexcept nogil:
    """Return sqrt(log(visits + 1)), the parent's factor in a child's upper confidence bound."""
    return SPREADS[visits] if visits < 4096 else sqrt(log(visits + 1.0))


cdef inline void visit(Node* node, double value) noexcept nogil:
    node.visits += 1
    node.total += value
    node.inverse_root = 1 / sqrtf(node.visits)


cdef inline bint is_ahead(const Node* node, const Node* other) noexcept nogil:
    return node.visits > other.visits or (node.visits == other.visits and node.total > other.total)


cdef int _visits
for _visits in range(4096):
    SPREADS[_visits] = sqrt(log(_visits + 1.0))


cdef class TreePlanner(Planner):
    """Holds the tree that MCTS and OLETS grow."""

    cdef Buffer node_memory, path_memory
    cdef Node* nodes  # the root is first; pointers do not survive `untried`
    cdef int node_count
    cdef int* path  # the nodes of this iteration, by depth
    cdef double exploration

    cdef inline Node* child(self, int parent, int action) noexcept nogil:
        return &self.nodes[self.nodes[parent].children + action]

    cdef inline int untried(self, int parent, int count) except -2 nogil:
        """Draw one of the first `count` options that the node has no child for, or return -1."""
        cdef int index, found = 0, width = self.root.action_count
        if self.nodes[parent].children == 0:
            require(&self.node_memory, (<size_t>self.node_count + width) * sizeof(Node))
            self.nodes = <Node*>self.node_memory.data
            memset(&self.nodes[self.node_count], 0, width * sizeof(Node))
            self.nodes[parent].children = self.node_count
            self.node_count += width
        cdef Node* children = self.child(parent, 0)
        for index in range(count):
            found += children[self.options[index]].visits == 0
        if found == 0:
            return -1
        found = random_below(&self.rng, found)
        for index in range(count):
            if children[self.options[index]].visits == 0:
                if found == 0:
                    return self.options[index]
                found -= 1
        return -1

    cdef inline int descend(self, int action) except -1 nogil:
        """Play the action, and return the node that it leads to."""
        require(&self.path_memory, (self.depth + 2) * sizeof(int))
        self.path = <int*>self.path_memory.data
        self.path[self.depth + 1] = self.nodes[self.path[self.depth]].children + action
        self.play(action)
        return self.path[self.depth]

    def __dealloc__(self):
        free(self.node_memory.data)
        free(self.path_memory.data)

    cdef int forget(self) except -1:
        self.node_count = 0
        return 0

    cdef int make_root(self) except -1 nogil:
        """Make a root, unless one was kept."""
        require(&self.node_memory, sizeof(Node))
        require(&self.path_memory, sizeof(int))
        self.nodes, self.path = <Node*>self.node_memory.data, <int*>self.path_memory.data
        self.path[0] = 0
        if self.node_count == 0:
            memset(self.nodes, 0, sizeof(Node))
            self.node_count = 1
        return 0

    cdef int conclude(self, bint by_mean) except -1 nogil:
        """Choose the most visited action; among those, the one with the best values."""
        cdef int index, action, ties = 0, most = 0
        cdef double best = -INFINITY
        cdef Node* node
        self.restart()
        for index in range(self.list_options() if self.nodes[0].children else 0):
            action = self.options[index]
            node = self.child(0, action)
            if node.visits == 0:
                continue
            self.values[action] = node.total / node.visits if by_mean else node.estimate
            self.visits[action] = node.visits
            if node.visits > most or (node.visits == most and node.total > best):
                most, best, ties = node.visits, node.total, 0
            if node.visits == most and node.total == best:
                ties += 1
                if random_below(&self.rng, ties) == 0:
                    self.choice = action
        self.follow_most_visited()
        return 0

    cdef void follow_most_visited(self) noexcept nogil:
        cdef int other, action = self.choice, node = 0
        while self.nodes[node].children and self.line_length < LONGEST_LINE:
            for other in range(self.root.action_count if node else 0):
                if other == 0 or is_ahead(self.child(node, other), self.child(node, action)):
                    action = other
            node = self.nodes[node].children + action
            if self.nodes[node].visits == 0:
                break
            self.line[self.line_length] = action
            self.line_length += 1
