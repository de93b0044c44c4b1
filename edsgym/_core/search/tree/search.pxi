"""The tree search with a node for every player. Its settings say which of its parts are on.

Where movers know the state, a vertex keeps it, so that a simulation pays only for moves that are
new. An action that may be a gamble is played afresh as its visits grow.
"""

from libc.math cimport INFINITY, exp, fabs
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Actor, Model
from edsgym._core.rng cimport random_unit, random_word


cdef enum:
    SWEEP_TRIAL = 200  # the steps after which a sweep goes on only if it meets states again
    SWEEP_REPEATS = 10  # in one step of so many

cdef double SHARPNESS = 100  # a value higher by a hundredth of the scale makes e times the chance
cdef double SHARPNESS_ALONE = 30  # as one player can pace for ever about a false peak of the value
cdef double NEGLIGIBLE = 1e-7  # of the scale


cdef inline bint affords_again(const SearchBudget* budget, double share) noexcept nogil:
    """Whether that share of what is spent is left."""
    if budget.seconds:
        return (1 + share) * budget.seconds_at_check <= budget.seconds
    return (1 + share) * budget.steps <= budget.limit


cdef class TreeSearch(Mixer):
    cdef Graph spare  # into which the part that is kept is copied
    cdef bint mixed, gambles
    cdef int walks  # marks the vertices of this simulation
    cdef int64_t steps_before  # it
    cdef int64_t swept, repeats  # steps of sweeps, and those that led to a known state
    cdef int64_t most_steps  # of any search
    cdef double value_size  # the usual size of a guide's values, or 0 if that is not known
    cdef BestReturn best
    cdef Line line
    cdef Buffer route_memory

    def __dealloc__(self):
        free(self.route_memory.data)

    cdef int prepare(self, Model real, Actor others, object game, uint64_t seed) except -1:
        """Make ready to search for the mover. `others`, if given, plays every other seat."""
        cdef Model root = real.for_all_players() if others is None else real.clone()
        cdef bint same = (
            self.root is not None and self.root.accepts(root) and self.searcher == real.mover()
        )
        self.root, self.others, self.rng, self.searcher = root, others, seed, real.mover()
        self.players = root.player_count if others is None else 1
        self.seat = self.searcher if self.players > 1 else 0
        self.cooperative = game is not None and game.cooperative
        if not same:
            self.allocate()
            self.spare, self.mixed, self.gambles = Graph(self.players), False, False
            self.swept, self.repeats, self.line = 0, 0, Line()
        self.wanderer = root.clone()
        self.mixed |= root.conceals
        cdef bint certain = others is None and not self.gambles and root.is_certain()
        self.outdated |= certain != self.certain
        self.certain, self.exploration = certain, self.settings.wide_exploration
        if certain and self.players > 1:
            self.exploration = self.settings.exploration
        return 0

    cdef int plant(self) except -1 nogil:
        """Make the root, with what is known of it from the last search if that is kept."""
        cdef int kept = END
        self.state.load(self.root)
        self.state.reseed(random_word(&self.rng))
        cdef uint64_t key = self.key_of(
            self.state.knowledge() if self.mixed else self.state.digest()
        )
        if not (self.mixed or self.outdated) and (
            self.graph.vertex_count <= <double>self.settings.keeps_tree * self.most_steps
        ):
            kept = self.graph.find(key)
        if kept:
            self.spare.keep(self.graph, kept, self.state)
            with gil:
                self.graph, self.spare = self.spare, self.graph
            self.forget_root_outcomes()
        if not kept or 2 * self.graph.edge_count > MOST_EDGES:
            self.graph.clear()
            self.add_vertex(key)
            self.has_weighed = False
            self.lowest, self.highest = INFINITY, -INFINITY
        self.graph.states.put(ROOT, self.root)
        if self.moves is not None:
            self.moves.forget()
        self.outdated, self.best, self.walks = False, BestReturn(-INFINITY, 0, False), 0
        return 0

    cdef void forget_root_outcomes(self) noexcept nogil:
        """A key may leave something out, such as the time, which must not pass for chance."""
        cdef Vertex* root = &self.graph.vertices[<int>ROOT]
        cdef Edge* edge
        cdef int index
        if self.certain or self.gambles or not self.settings.transposes:
            return
        root.unfolded = False
        for index in range(root.first, root.first + root.count):
            edge = &self.graph.edges[index]
            edge.link = edge.outcomes = edge.draws = 0

    cdef inline int take_up(self, int vertex) except -1 nogil:
        self.graph.states.get(vertex, self.state)
        self.state.reseed(random_word(&self.rng))
        return self.set_out()

    cdef int draw(self, int vertex, int edge) except -1 nogil:
        """Play an edge afresh, and return the link of its outcome."""
        cdef uint64_t key = 0, winners = 0
        cdef int child = END
        self.take_up(vertex)
        self.step(self.graph.edges[edge].action)
        self.read_gains()
        if self.state.ended():
            winners = self.winners()
        elif self.state.conceals:  # the graph is of no more use
            return self.graph.add_link(edge, END, self.gains, 0)
        else:
            key = self.key_of(self.state.digest())
        cdef int link = self.graph.edges[edge].link
        while link and not self.leads_to(link, key):
            link = self.graph.links[link].sibling
        if not link:
            if key and self.settings.transposes:
                child = self.graph.find(key)
            if key and not child:
                child = self.add_vertex(key)
                self.graph.states.put(child, self.state)
            link = self.graph.add_link(edge, child, self.gains, winners)
            self.gambles |= self.graph.edges[edge].outcomes > 1 and not self.outdated
        self.graph.count_draw(edge, link)
        return link

    cdef inline bint leads_to(self, int link, uint64_t key) noexcept nogil:
        return self.graph.vertices[self.graph.links[link].vertex].key == key and not memcmp(
            self.graph.rewards(link), self.gains, self.players * sizeof(double)
        )

    cdef inline bint wants_draw(self, const Edge* edge) noexcept nogil:
        """Say whether progressive widening (Couëtoux et al., 2011) calls for another draw."""
        if not edge.link or self.certain:
            return not edge.link
        if edge.outcomes > 1:
            return <double>edge.outcomes * edge.outcomes <= self.settings.widening * edge.visits
        if self.graph.links[edge.link].vertex == END:
            return True  # a simulation costs a step in any case
        cdef double rate = self.settings.widening
        return <double>edge.draws * edge.draws <= edge.visits * (
            rate if self.gambles else min(rate, 1)
        )

    cdef inline void pass_proof(self, int vertex, int edge) noexcept nogil:
        if self.settings.proves and self.certain and (
            self.graph.vertices[self.graph.links[self.graph.edges[edge].link].vertex].proof.holds
        ):
            self.graph.prove(vertex, edge, self.win_is_best)

    cdef int unfold(self, int vertex) except -1 nogil:
        """Play each edge that is new, with no rollout, to see which end the game or meet again."""
        cdef int edge, first = self.graph.vertices[vertex].first
        for edge in range(first, first + self.graph.vertices[vertex].count):
            if not self.graph.edges[edge].link:
                if not affords(self.budget, 1) or self.graph.is_full():
                    return 0
                self.draw(vertex, edge)
                self.pass_proof(vertex, edge)
                if vertex != ROOT and self.graph.vertices[vertex].proof.holds:
                    break
        self.graph.vertices[vertex].unfolded = True
        return 0

    cdef inline bint is_due_to_unfold(self, const Vertex* vertex) noexcept nogil:
        return self.certain and not vertex.unfolded and (
            vertex.visits * self.settings.unfolding >= vertex.count
        )

    cdef bint descend(self) except -1 nogil:
        """Begin a simulation. Return whether it has stopped at a state that needs a value."""
        cdef int edge, link, vertex = ROOT
        self.depth, self.rolled, self.steps_before = 0, 0, self.budget.steps
        if self.mixed:
            return self.descend_mixed()
        self.walks += 1
        if self.moves is not None:
            self.moves.begin()
        while True:
            self.leaf = vertex
            if self.is_due_to_unfold(&self.graph.vertices[vertex]):
                self.unfold(vertex)
            if self.depth and self.graph.vertices[vertex].proof.holds:
                return False
            if self.stops_at(&self.graph.vertices[vertex]):
                break
            self.graph.vertices[vertex].mark = self.walks
            if self.moves is not None and self.settings.later_bias:
                edge = select_by_later_moves(self, vertex)
            else:
                edge = select_edge(self, vertex)
            link = self.graph.edges[edge].link
            if self.wants_draw(&self.graph.edges[edge]) and not self.graph.is_full():
                link = self.draw(vertex, edge)
            elif link:
                link = least_visited(self.graph.links, link)
            else:
                break
            self.extend_path(Stride(vertex, edge, link, 1, 1))
            if self.moves is not None:
                self.moves.note(self.graph.vertices[vertex].mover, self.graph.edges[edge].action)
            vertex = self.graph.links[link].vertex
        self.take_up(vertex)
        return True

    cdef inline bint stops_at(self, const Vertex* vertex) noexcept nogil:
        if not vertex.visits and (self.depth or self.settings.guided):
            return True
        return vertex.mark == self.walks or not affords(self.budget, 1)

    cdef int finish(self, bint stopped) except -1 nogil:
        """End a simulation that needs no value, or else one that `stopped`, with a rollout."""
        if stopped:
            self.roll_out(self.moves is not None and not self.mixed)
        elif self.mixed:
            self.read_gains()
        else:
            memcpy(self.gains, self.graph.values(self.leaf), self.players * sizeof(double))
        memcpy(self.returns, self.gains, self.players * sizeof(double))
        return self.back_up()

    cdef int finish_with(self, const float* priors, double value) except -1 nogil:
        """End a simulation that stopped, with the mover's value and its legal actions' priors."""
        cdef Vertex* leaf = &self.graph.vertices[self.leaf]
        cdef int index
        for index in range(leaf.count):
            self.graph.edges[leaf.first + index].prior = priors[index]
        self.share_out(self.returns, self.mover(), value)
        if self.mixed:
            leaf.visits, leaf.total = leaf.visits + 1, leaf.total + value
            self.read_gains()
            for index in range(self.players):
                self.returns[index] += self.gains[index]
        return self.back_up()

    cdef int back_up(self) except -1 nogil:
        if self.mixed:
            self.back_up_mixed()
        else:
            self.back_up_known()
        if self.budget.steps == self.steps_before and affords(self.budget, 1) and (
            self.depth or self.leaf != ROOT
        ):
            spend(self.budget)  # or a search of known endings would go on for ever
        if self.state.conceals and not self.mixed:
            self.mixed, self.certain, self.outdated = True, False, True
            return self.plant()
        # Late in a search, values with the old stakes are better than none.
        return self.plant() if self.outdated and affords_again(self.budget, 0.5) else 0

    cdef void back_up_known(self) noexcept nogil:
        cdef Vertex* vertex = &self.graph.vertices[self.leaf]
        cdef const Stride* stride
        cdef Link* links = self.graph.links
        cdef Edge* edge
        cdef int depth, player
        cdef double value
        if self.leaf != END:
            vertex.visits += 1
            vertex.total += self.returns[vertex.mover]
        if self.moves is not None:
            for depth in range(self.moves.count - 1, self.depth - 1, -1):
                self.moves.note_first(depth)
        for depth in range(self.depth - 1, -1, -1):
            stride = &self.path[depth]
            vertex, edge = &self.graph.vertices[stride.vertex], &self.graph.edges[stride.edge]
            for player in range(self.players):
                self.returns[player] *= self.rewards.discount
                self.returns[player] += self.graph.rewards(stride.link)[player]
            links[stride.link].visits += 1
            value = self.returns[vertex.mover]
            vertex.visits, vertex.total = vertex.visits + 1, vertex.total + value
            edge.visits, edge.total = edge.visits + 1, edge.total + value
            self.note_return(edge.total / edge.visits if self.settings.guided else value)
            self.pass_proof(stride.vertex, stride.edge)
            if self.moves is not None:
                self.moves.note_first(depth)
                self.credit_later_moves(vertex)
        if self.returns[self.seat] > self.best.gain:
            self.best = BestReturn(
                self.returns[self.seat], self.depth + self.rolled,
                self.graph.vertices[self.leaf].proof.holds or self.state.ended(),
            )
        if self.moves is not None:
            self.moves.learn(self.returns, self.winners() if self.rolled else 0)

    cdef inline void credit_later_moves(self, const Vertex* vertex) noexcept nogil:
        cdef Edge* edge
        cdef int index, mover = vertex.mover
        cdef float played, value = self.returns[mover]
        for index in range(vertex.first, vertex.first + vertex.count):
            edge = &self.graph.edges[index]
            played = self.moves.first_player[edge.action] == mover  # a branch would be slower
            edge.later_visits += played
            edge.later_total += played * value

    cdef bint goes_on(self) noexcept nogil:
        """Whether there is budget left, and something to learn."""
        cdef const Vertex* root = &self.graph.vertices[<int>ROOT]
        cdef int edge
        if self.settings.guided and not root.visits:
            return True
        if not affords(self.budget, 1) or root.visits >= 1 << 30:
            return False
        for edge in range(root.first, root.first + root.count):
            if not self.graph.edges[edge].proven:
                return self.settings.guided or root.count > 1 or not root.visits
        return False

    cdef inline bint seeks_routes(self) noexcept nogil:
        return self.settings.sweep_share and self.players == 1 and not (self.mixed or self.gambles)

    cdef inline bint states_repeat(self) noexcept nogil:
        return self.swept <= SWEEP_TRIAL or SWEEP_REPEATS * self.repeats >= self.swept

    cdef inline bint keeps_line(self) noexcept nogil:
        """Where a search breadth first is of no use, one depth first may be."""
        return self.settings.line_share and self.line.misses < MOST_MISSES and (
            self.seeks_routes() and not self.states_repeat()
        )

    cdef int sweep(self) except -1 nogil:
        """Unfold the vertices in the order that they were found, which is broadly by depth."""
        cdef int known, vertex = ROOT
        cdef int64_t before
        ration(self.budget, self.settings.sweep_share)
        while vertex < self.graph.vertex_count and affords(self.budget, 1) and self.states_repeat():
            before, known = self.budget.steps, self.graph.vertex_count
            self.unfold(vertex)
            self.swept += self.budget.steps - before
            self.repeats += self.budget.steps - before - (self.graph.vertex_count - known)
            vertex += 1
            if self.outdated:
                self.plant()
                vertex = ROOT
        ration(self.budget, 1)
        return 0

    cdef int run(self) except -1 nogil:
        """Search with rollouts, and return the root's edge that is to be played."""
        self.plant()
        if self.seeks_routes():
            self.sweep()
        if self.keeps_line():
            ration(self.budget, 1 - self.settings.line_share)
            self.line.replay(self)
            while self.goes_on() and self.keeps_line():
                self.finish(self.descend())
            ration(self.budget, 1)
        while not self.keeps_line() and self.goes_on():
            self.finish(self.descend())
        cdef int edge = self.conclude()
        if self.keeps_line():
            self.line.grow(self, self.graph.edges[edge].action, self.line_horizon())
        self.most_steps = max(self.most_steps, self.budget.steps)
        return edge

    cdef inline int line_horizon(self) noexcept nogil:
        """A replay must leave most of a move's budget for the tree."""
        return min(self.settings.long_rollout, max(self.most_steps, self.budget.steps) // 4)

    cdef int conclude(self) except -1 nogil:
        """Return the root's edge that is to be played."""
        if self.mixed and self.players > 1:
            return self.draw_from_average()
        cdef const Vertex* root = &self.graph.vertices[<int>ROOT]
        cdef int route, action, chosen = self.best_edge(root)
        cdef double worth, slack = NEGLIGIBLE * self.scale()
        if self.settings.guided and not self.graph.edges[chosen].proven:
            return self.draw_from_improved(root)
        if self.seeks_routes():
            route = best_route(self.graph, &self.route_memory, slack, &worth)
            if worth + 1000 * slack >= self.best.gain and (
                worth > root.total / max(root.visits, 1)
            ):
                return route if route >= 0 else chosen
        if self.keeps_line() and not self.graph.edges[chosen].proven:
            action = self.line.advice(&self.best)
            for route in range(root.first, root.first + root.count):
                if self.graph.edges[route].action == action:
                    return route
        return chosen

    cdef int best_edge(self, const Vertex* vertex) noexcept nogil:
        """Return the most visited edge, unless one is proven to be at least as good."""
        cdef const Edge* edges = self.graph.edges
        cdef int edge, likely = -1, sure = -1, ties = 0
        cdef double lead
        for edge in range(vertex.first, vertex.first + vertex.count):
            if edges[edge].proven:
                if sure < 0 or self.graph.is_better(edge, sure, vertex.mover):
                    sure = edge
                continue
            lead = 1 if likely < 0 else edges[edge].visits - edges[likely].visits
            lead = lead or edges[edge].total - edges[likely].total
            ties = 1 if lead > 0 else ties + (lead == 0)
            if lead >= 0 and random_unit(&self.rng) * ties < 1:
                likely = edge
        if sure < 0 or likely < 0:
            return max(sure, likely)
        if self.win_is_best and self.graph.wins(sure, vertex.mover):
            return sure if edges[sure].value >= worth_of_edge(vertex, &edges[likely]) else likely
        return sure if edges[sure].value > worth_of_edge(vertex, &edges[likely]) else likely

    cdef int draw_from_improved(self, const Vertex* root) noexcept nogil:
        """Draw an edge from the improved policy of Danihelka et al. (2022).

        A guide errs by a share of its values' size, so a narrower range of them may be all error.
        """
        cdef const Edge* edges = self.graph.edges
        cdef double size = self.value_size or fabs(root.total) / max(root.visits, 1)
        cdef double sharpness = SHARPNESS if self.players > 1 else SHARPNESS_ALONE
        sharpness /= max(self.scale(), size)
        cdef double weight, top = -INFINITY, total = 0
        cdef int edge, chosen = root.first
        for edge in range(root.first, root.first + root.count):
            top = max(top, worth_of_edge(root, &edges[edge]))
        for edge in range(root.first, root.first + root.count):
            weight = (edges[edge].prior + 1e-4) * exp(
                sharpness * (worth_of_edge(root, &edges[edge]) - top)
            )
            total += weight
            if random_unit(&self.rng) * total < weight:
                chosen = edge
        return chosen

    cdef int search_for(self, Planner planner) except -1 nogil:
        """Search with rollouts from a planner's root, and give it the answer."""
        self.budget = &planner.budget
        with gil:
            self.prepare(
                planner.root, planner.others, planner.heuristic.game, random_word(&planner.rng)
            )
        return self.report_edge(planner, self.run())

    cdef int report(self, Planner planner) except -1 nogil:
        return self.report_edge(planner, self.conclude())

    cdef int report_edge(self, Planner planner, int edge) except -1 nogil:
        """Give a planner its choice, values, visits and line."""
        cdef int index
        cdef const Vertex* vertex = &self.graph.vertices[<int>ROOT]
        cdef const Edge* edges = self.graph.edges
        for index in range(vertex.first, vertex.first + vertex.count):
            planner.visits[edges[index].action] = edges[index].visits
            if edges[index].visits or edges[index].proven:
                planner.values[edges[index].action] = worth_of_edge(vertex, &edges[index])
        planner.choice, planner.worth = edges[edge].action, worth_of_edge(vertex, &edges[edge])
        for index in range(LONGEST_LINE):
            if vertex.mover == self.seat:
                planner.line[planner.line_length] = edges[edge].action
                planner.line_length += 1
            if not edges[edge].link:
                break
            vertex = &self.graph.vertices[self.graph.links[edges[edge].link].vertex]
            if vertex.visits < 2 or not vertex.count:
                break
            edge = self.best_edge(vertex)
        return 0

    cdef bint forces_win(self, int action) noexcept nogil:
        cdef const Vertex* root = &self.graph.vertices[<int>ROOT]
        cdef int edge
        for edge in range(root.first, root.first + root.count):
            if self.graph.edges[edge].action == action and self.graph.edges[edge].proven:
                return self.graph.wins(edge, self.seat)
        return False
