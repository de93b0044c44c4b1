from libc.math cimport INFINITY
from libc.stdlib cimport free

cdef int _visits
for _visits in range(4096):
    SPREADS[_visits] = sqrt(log(_visits + 1.0))


cdef class TreePlanner(Planner):
    def __dealloc__(self):
        free(self.arena.data)
        free(self.trail.data)

    cdef int forget(self) except -1:
        self.node_count = 0
        return 0

    cdef int plant(self) except -1 nogil:
        """Make a root, unless one was kept."""
        require(&self.arena, sizeof(Node))
        require(&self.trail, sizeof(int))
        self.nodes, self.path = <Node*>self.arena.data, <int*>self.trail.data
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
            if node.visits > most or (node.visits == most and node.total > best):
                most, best, ties = node.visits, node.total, 0
            if node.visits == most and node.total == best:
                ties += 1
                if random_below(&self.rng, ties) == 0:
                    self.choice = action
        return 0
