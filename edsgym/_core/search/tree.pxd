"""An open-loop search tree: nodes stand for sequences of actions, and hold no states."""

from libc.math cimport log, sqrt, sqrtf
from libc.stdint cimport int32_t
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport random_below
from edsgym._core.search.planner cimport Planner


cdef struct Node:
    double total  # of all the values backed up through it
    double estimate  # what selection takes it to be worth
    double low, high  # MCTS: the extremes of those values
    double exit_total  # OLETS: of the values of iterations that ended here
    float rarity  # 1 / sqrt(visits)
    float handicap  # OLETS: for standing where the avatar lately stood
    int32_t visits
    int32_t children  # where its block of one node for each action starts, or 0
    int32_t exits  # OLETS: the iterations that ended here
    int32_t stale  # OLETS: kept from an earlier move, and not visited since


cdef class TreePlanner(Planner):
    cdef Buffer arena, trail
    cdef Node* nodes  # the root is first; pointers do not survive `untried`
    cdef int node_count
    cdef int* path  # the nodes of this iteration, by depth
    cdef double exploration

    cdef int plant(self) except -1 nogil
    cdef int conclude(self, bint by_mean) except -1 nogil

    cdef inline Node* child(self, int parent, int action) noexcept nogil:
        return &self.nodes[self.nodes[parent].children + action]

    cdef inline int untried(self, int parent, int count) except -2 nogil:
        """One of the first `count` options that the node has no child for, at random; or -1."""
        cdef int index, found = 0, width = self.root.action_count
        if self.nodes[parent].children == 0:
            require(&self.arena, (<size_t>self.node_count + width) * sizeof(Node))
            self.nodes = <Node*>self.arena.data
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
        require(&self.trail, (self.depth + 2) * sizeof(int))
        self.path = <int*>self.trail.data
        self.path[self.depth + 1] = self.nodes[self.path[self.depth]].children + action
        self.play(action)
        return self.path[self.depth]


cdef double[4096] SPREADS


cdef inline double spread(int visits) noexcept nogil:
    """sqrt(log(visits + 1)), which sets how far the upper confidence bounds of children reach."""
    return SPREADS[visits] if visits < 4096 else sqrt(log(visits + 1.0))


cdef inline void visit(Node* node, double value) noexcept nogil:
    node.visits += 1
    node.total += value
    node.rarity = 1 / sqrtf(node.visits)
