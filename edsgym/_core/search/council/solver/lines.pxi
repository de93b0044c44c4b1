"""The lines of play that the Solver's search has found, as a tree.

Nodes keep moves, not states, so a million fit in 100 MB. Only the latest states are kept.
"""

from libc.math cimport log2
from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport WIN, Model
from edsgym._core.search.council.parameters cimport Parameters


cdef enum SearchStatus:
    UNFINISHED
    SOLVED
    EXHAUSTED  # of states
    FULL  # of nodes


cdef enum:
    KEPT = 1024  # states, for each cursor
    PLACES = 4093
    MOST_NODES = 1 << 20
    MOST_MOVES = 1 << 25
    MOST_MERIT = 30000  # for a score, which leaves room within 15 bits for vanished sprites


cdef struct LineNode:
    int32_t parent
    int32_t depth  # in nodes
    uint32_t first_move, move_count  # that lead here from the parent, among `moves`
    int32_t opened
    Key key


cdef class Lines:
    """Holds the nodes of one search, and knows the best."""

    cdef const Parameters* params
    cdef Observer observer
    cdef Model origin
    cdef SearchStatus status
    cdef int best  # the node that wins, or else has the best value
    cdef double best_value, best_score
    cdef bint greedy  # it goes on after a win, for one that scores more
    cdef int wins  # each better than the last
    cdef bint hurried  # standing still is not safe, so a line is the better for lasting
    cdef float[PLACES] found_at  # the logarithm of the looks that it took to first get to each cell
    cdef double looks  # in all searches
    cdef Route target  # to join that route is as good as to win; or None
    cdef int joined  # at which waypoint
    cdef Buffer nodes, moves
    cdef int node_count, move_count

    def __cinit__(self, Model real not None, Observer observer not None):
        self.params, self.observer, self.origin = observer.params, observer, real.clone()

    def __dealloc__(self):
        free(self.nodes.data)
        free(self.moves.data)

    cdef inline LineNode* at(self, int node) noexcept nogil:
        return <LineNode*>self.nodes.data + node

    cdef int begin(self, Model origin, bint hurried) except -1 nogil:
        self.origin.load(origin)
        self.status, self.hurried, self.joined = UNFINISHED, hurried, OFF_ROUTE
        self.node_count = self.move_count = self.best = self.wins = self.greedy = 0
        self.best_value, self.best_score = 0, origin.score_of(self.observer.player)
        return self.add(0, 0)

    cdef inline uint16_t* room_for(self, int count) except NULL nogil:
        """Return where the moves of the next node go."""
        require(&self.moves, (self.move_count + count + 1) * sizeof(uint16_t))
        return <uint16_t*>self.moves.data + self.move_count

    cdef int add(self, int parent, int count) except -1 nogil:
        """Add a node, whose moves have been written, and return it."""
        require(&self.nodes, (self.node_count + 1) * sizeof(LineNode))
        cdef int depth = self.at(parent).depth + 1 if self.node_count else 0
        self.at(self.node_count)[0] = LineNode(parent, depth, self.move_count, count, 0, Key(0, 0))
        self.node_count, self.move_count = self.node_count + 1, self.move_count + count
        if self.node_count > MOST_NODES or self.move_count > MOST_MOVES:
            self.status = self.status or FULL
        return self.node_count - 1

    cdef inline double gain(self, Model state) noexcept nogil:
        return state.score_of(self.observer.player) - self.origin.score_of(self.observer.player)

    cdef inline int merit(self, Model state, const Snapshot* snapshot) noexcept nogil:
        cdef double points = self.params.solver_point_merit * self.gain(state)
        return <int>max(-<int>MOST_MERIT, min(points, <int>MOST_MERIT)) + snapshot.vanished

    cdef bint is_best(self, Model state, const Snapshot* snapshot, int merit) noexcept nogil:
        """Say whether the state is the best so far. If so, it must become the next node."""
        cdef int player = self.observer.player
        cdef float* found_at
        cdef int ticks = state.steps_taken() - self.origin.steps_taken()
        cdef double value = merit + (-1e-6 if merit else 1e-6) * ticks  # with no merit, go far
        self.observer.points |= self.gain(state) > 0 and not state.ended()
        if self.hurried:
            value += self.params.solver_lasting_merit * (
                log2(1 + ticks) + snapshot.health - self.origin.condition_of(player).health
            )
            found_at = &self.found_at[<uint32_t>snapshot.place.cell % PLACES]
            self.looks += 1
            found_at[0] = found_at[0] or log2(self.looks + 1)
            value += self.params.solver_frontier_merit * found_at[0]
        if self.target is not None and not state.ended():
            self.joined = self.target.joined_by(snapshot)
        if state.outcome_of(player) == WIN or self.joined != OFF_ROUTE:
            if self.wins and state.score_of(player) <= self.best_score:
                return False
            self.wins += 1
            self.status = self.status if self.greedy else SOLVED
        elif self.wins or value <= self.best_value:
            return False
        self.best, self.best_value, self.best_score = self.node_count, value, state.score_of(player)
        return True

    cdef int trace(self, int node, int ancestor, Buffer* line) except -1 nogil:
        """Write the moves from the ancestor to the node, and return how many there are."""
        cdef const uint16_t* moves = <uint16_t*>self.moves.data
        cdef int at = node, count = 0
        while at != ancestor:
            at, count = self.at(at).parent, count + self.at(at).move_count
        require(line, (count + 1) * sizeof(uint16_t))
        cdef uint16_t* end = <uint16_t*>line.data + count
        while node != ancestor:
            end -= self.at(node).move_count
            memcpy(end, moves + self.at(node).first_move, self.at(node).move_count * sizeof(end[0]))
            node = self.at(node).parent
        return count


cdef class Cursor:
    """A part of the search that works from one node at a time, and can stop after any step."""

    cdef const Parameters* params
    cdef Observer observer
    cdef int player
    cdef Lines lines
    cdef SearchBudget* budget
    cdef Model state
    cdef int node  # the one that is open, or -1
    cdef StatePool kept
    cdef int[KEPT] kept_nodes
    cdef Buffer trail  # the moves from a kept state to the open node
    cdef int trail_count, replayed

    def __cinit__(self, Lines lines not None, bint large):
        self.lines, self.params, self.observer = lines, lines.params, lines.observer
        self.player, self.kept = lines.observer.player, StatePool()
        self.state = lines.origin.clone()

    def __dealloc__(self):
        free(self.trail.data)

    cdef inline int play(self, int action) except -1 nogil:
        return take_step(self.state, action, self.budget)

    cdef int go_to_origin(self) except -1 nogil:
        cdef int slot
        for slot in range(KEPT):
            self.kept_nodes[slot] = 0
        return self.open(0)

    cdef inline int keep(self, int node) except -1 nogil:
        if self.state.crowding():  # such a state is large
            return 0
        self.kept_nodes[node % KEPT] = node
        return self.kept.put(node % KEPT, self.state)

    cdef int open(self, int node) except -1 nogil:
        cdef int ancestor = node
        while ancestor and self.kept_nodes[ancestor % KEPT] != ancestor:
            ancestor = self.lines.at(ancestor).parent
        self.node, self.replayed = node, 0
        self.trail_count = self.lines.trace(node, ancestor, &self.trail)
        if ancestor:
            return self.kept.get(ancestor % KEPT, self.state)
        return self.state.load(self.lines.origin)

    cdef inline int replay(self) except -1 nogil:
        """Take a step towards the open node's state."""
        self.play((<uint16_t*>self.trail.data)[self.replayed])
        self.replayed += 1
        return self.keep(self.node) if self.replayed == self.trail_count else 0
