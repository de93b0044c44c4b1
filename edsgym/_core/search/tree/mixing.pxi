"""Simulations for mixed strategies, where a mover may not know the state.

A vertex is all that its mover has seen and done since the root. Its strategy matches its regrets
(Lanctot et al., 2009), with its mean returns as baselines (Schmid et al., 2019).

If every simulation began with the searcher's real secrets, the others would learn to play as if
they knew them. So most begin at a state that is guessed for one player after another. Only in those
do the others learn.
"""

from libc.math cimport INFINITY, sqrt
from libc.string cimport memset

from edsgym._core.model cimport Model
from edsgym._core.rng cimport random_below, random_unit, random_word, scramble


cdef inline double regret_sum(const Vertex* vertex, const Edge* edges) noexcept nogil:
    cdef double total = 0
    cdef int place
    for place in range(vertex.count):
        total += max(edges[place].value, 0)
    return total


cdef inline double strategy(const Vertex* vertex, const Edge* edge, double regrets) noexcept nogil:
    if regrets > 0:
        return max(edge.value, 0) / regrets
    return edge.prior if edge.prior else 1.0 / vertex.count


cdef class Mixer(Simulator):
    cdef Model wanderer  # a state that is like the real one in what everybody knows
    cdef int learner, rounds  # the player who explores and learns in this simulation
    cdef int leaf  # the vertex at which it left the tree, or END

    cdef int deal(self) except -1 nogil:
        """Choose the learner, and the state from which it sets out."""
        cdef int player
        self.learner = self.seat
        if not self.graph.vertices[<int>ROOT].visits:
            self.state.load(self.root)
            self.state.reseed(random_word(&self.rng))
        elif self.players == 1 or random_unit(&self.rng) < self.settings.own_share:
            self.state.load(self.root)
            self.state.guess_as(self.searcher, random_word(&self.rng))
        else:
            self.rounds += 1
            self.learner = self.rounds % self.players
            for player in range(self.players):
                self.wanderer.guess_as(player, random_word(&self.rng))
            self.state.load(self.wanderer)
            self.state.reseed(random_word(&self.rng))
        memset(self.memories, 0, self.players * sizeof(self.memories[0]))
        return self.set_out()

    cdef bint descend_mixed(self) except -1 nogil:
        """Play until the learner meets something new. Return whether the game goes on there."""
        cdef int mover, action, vertex
        self.deal()
        self.leaf = END
        while not self.state.ended():
            mover = self.mover()
            self.memories[mover] = self.key_of(self.memories[mover] + self.state.knowledge())
            vertex = self.graph.find(self.memories[mover])
            if not vertex and not self.graph.is_full() and mover == self.learner:
                vertex = self.add_vertex(self.memories[mover])
            if vertex and self.settings.guided and not self.graph.vertices[vertex].visits:
                self.leaf = vertex
                return True
            if not vertex or not affords(self.budget, 1):
                return True
            self.extend_path(self.mixed_stride(vertex))
            action = self.graph.edges[self.path[self.depth - 1].edge].action
            self.memories[mover] = scramble(self.memories[mover] + action)
            self.step(action)
            if not self.graph.vertices[vertex].visits:
                break
        return not self.state.ended()

    cdef Stride mixed_stride(self, int index) noexcept nogil:
        cdef const Vertex* vertex = &self.graph.vertices[index]
        cdef const Edge* edges = &self.graph.edges[vertex.first]
        if self.players == 1:  # there is nobody to keep guessing
            return Stride(index, select_edge(self, index), 0, 1, 1)
        cdef double exploring = self.settings.mixing_exploration * (vertex.mover == self.learner)
        cdef double regrets = regret_sum(vertex, edges), left = random_unit(&self.rng)
        cdef double probability = 0, sampling = 0
        cdef int place, chosen = random_below(&self.rng, vertex.count)
        for place in range(vertex.count if exploring else 0):
            if not edges[(chosen + place) % vertex.count].visits:
                return Stride(index, vertex.first + (chosen + place) % vertex.count, 0, 1, 1)
        for chosen in range(vertex.count):
            probability = strategy(vertex, &edges[chosen], regrets)
            sampling = (1 - exploring) * probability + exploring / vertex.count
            left -= sampling
            if left < 0:
                break
        return Stride(index, vertex.first + chosen, 0, probability, sampling)

    cdef void back_up_mixed(self) noexcept nogil:
        cdef double value = self.returns[self.learner]
        cdef int depth
        self.note_return(value)
        for depth in range(self.depth - 1, -1, -1):
            if self.graph.vertices[self.path[depth].vertex].mover == self.learner:
                value = self.update_regrets(&self.path[depth], value)

    cdef double update_regrets(self, const Stride* stride, double value) noexcept nogil:
        """Return an estimate of what the vertex's strategy is worth, without its exploration."""
        cdef Vertex* vertex = &self.graph.vertices[stride.vertex]
        cdef Edge* edges = &self.graph.edges[vertex.first]
        cdef Edge* played = &self.graph.edges[stride.edge]
        cdef double regrets = regret_sum(vertex, edges), expected = 0, probability
        cdef double surprise = (value - worth_of_edge(vertex, played)) / stride.sampling
        cdef double weight = sqrt(vertex.visits + 1)  # as later strategies are better
        cdef int place
        if vertex.visits >= vertex.count and self.players > 1:
            for place in range(vertex.count):
                probability = strategy(vertex, &edges[place], regrets)
                expected += probability * worth_of_edge(vertex, &edges[place])
                edges[place].share += (vertex.visits + 1) * probability
            expected += stride.probability * surprise
            for place in range(vertex.count):
                edges[place].value += weight * (worth_of_edge(vertex, &edges[place]) - expected)
            played.value += weight * surprise
        else:
            expected = value
        played.visits, played.total = played.visits + 1, played.total + value
        played.squares += value * value
        vertex.visits, vertex.total = vertex.visits + 1, vertex.total + value
        return expected

    cdef int draw_from_average(self) noexcept nogil:
        """Draw from the root's average strategy, less the traces of actions that are worse."""
        cdef const Vertex* root = &self.graph.vertices[<int>ROOT]
        cdef Edge* edges = &self.graph.edges[root.first]
        cdef double top = 0, total = 0, bar = -INFINITY
        cdef int place, chosen = 0
        for place in range(root.count):
            bar = max(bar, worth_of_edge(root, &edges[place]) - self.error_of(&edges[place]))
        for place in range(root.count):
            if worth_of_edge(root, &edges[place]) + self.error_of(&edges[place]) < bar:
                edges[place].share = 0
            top = max(top, edges[place].share)
        for place in range(root.count):
            if not top:  # too few simulations for a strategy
                if worth_of_edge(root, &edges[place]) > worth_of_edge(root, &edges[chosen]):
                    chosen = place
            elif edges[place].share >= self.settings.least_share * top:
                total += edges[place].share
                if random_unit(&self.rng) * total < edges[place].share:
                    chosen = place
        return root.first + chosen

    cdef inline double error_of(self, const Edge* edge) noexcept nogil:
        """How far the mean may be from the truth."""
        if not edge.visits:
            return INFINITY
        cdef double spread = edge.squares - edge.total * edge.total / edge.visits
        return self.settings.doubt * sqrt(max(spread, 0) + self.scale() ** 2 / 4) / edge.visits
