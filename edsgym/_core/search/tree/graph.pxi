"""The nodes of a search in which every player chooses, and the table that finds them by key."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport Model


cdef enum:
    END = 0  # the node of every state that has ended
    ROOT = 1
    MOST_EDGES = 1 << 21  # about 150 MB


cdef struct Proof:  # how the game goes on with best play
    bint holds
    int moves  # until it ends
    uint64_t winners  # a bit for each player


cdef struct Vertex:  # a state; or where there are secrets, all that look alike to the mover
    uint64_t key
    int mover, first, count  # its edges, by ascending action
    int visits
    int mark  # for whoever is walking the graph
    bint unfolded  # every edge has been played
    double total  # of the mover's returns
    Proof proof


cdef struct Edge:  # an action
    int action, visits
    int link, outcomes, draws  # its latest link or 0, its links, and how often it was played
    bint proven
    float prior
    float later_visits, later_total  # of simulations in which the mover played it here or later
    double total  # of the mover's returns
    double value  # once proven, the return; where strategies are mixed, the regret
    double share, squares  # of the average strategy, and the sum of the squared returns


cdef struct Link:  # one outcome of an action
    int vertex, sibling, draws, visits
    uint64_t winners  # if the game ends with it


cdef struct Slot:
    uint32_t tag  # half of the vertex's key, so that a look-up seldom reads another vertex
    int vertex  # 0 if it is free


@cython.final
cdef class Graph:
    """Pointers into it do not survive an addition."""

    cdef Buffer vertex_memory, edge_memory, link_memory, reward_memory, value_memory, table_memory
    cdef Vertex* vertices
    cdef Edge* edges
    cdef Link* links
    cdef Slot* table  # open addressing
    cdef int players, vertex_count, edge_count, link_count, table_size
    cdef StatePool states  # by vertex

    def __cinit__(self, int players):
        self.players, self.states = players, StatePool()
        self.clear()

    def __dealloc__(self):
        free(self.vertex_memory.data)
        free(self.edge_memory.data)
        free(self.link_memory.data)
        free(self.reward_memory.data)
        free(self.value_memory.data)
        free(self.table_memory.data)

    cdef inline double* rewards(self, int link) noexcept nogil:
        return <double*>self.reward_memory.data + <size_t>link * self.players

    cdef inline double* values(self, int vertex) noexcept nogil:
        """Each player's return, once the vertex has a proof."""
        return <double*>self.value_memory.data + <size_t>vertex * self.players

    cdef inline bint is_full(self) noexcept nogil:
        return self.edge_count >= MOST_EDGES or self.link_count >= MOST_EDGES

    cdef int clear(self) except -1 nogil:
        self.vertex_count, self.edge_count, self.link_count = 0, 0, 1
        self.resize_table(256)
        self.add_vertex(0, 0, 0)
        self.vertices[<int>END].proof.holds = True
        memset(self.values(END), 0, self.players * sizeof(double))
        return 0

    cdef int resize_table(self, int size) except -1 nogil:
        cdef int vertex
        require(&self.table_memory, size * sizeof(Slot))
        self.table, self.table_size = <Slot*>self.table_memory.data, size
        memset(self.table, 0, size * sizeof(Slot))
        for vertex in range(ROOT, self.vertex_count):
            self.enter(vertex)
        return 0

    cdef inline Slot* slot_of(self, uint64_t key) noexcept nogil:
        cdef int index = (key >> 1) & (self.table_size - 1)  # as keys are odd
        while self.table[index].vertex and not (
            self.table[index].tag == key >> 32
            and self.vertices[self.table[index].vertex].key == key
        ):
            index = (index + 1) & (self.table_size - 1)
        return &self.table[index]

    cdef inline void enter(self, int vertex) noexcept nogil:
        cdef uint64_t key = self.vertices[vertex].key
        self.slot_of(key)[0] = Slot(key >> 32, vertex)

    cdef inline int find(self, uint64_t key) noexcept nogil:
        """Return the latest vertex that has the key, or 0."""
        return self.slot_of(key).vertex

    cdef int add_vertex(self, uint64_t key, int mover, int count) except -1 nogil:
        """Add one, with so many edges whose actions are yet to be set."""
        cdef int vertex = self.vertex_count
        if 2 * vertex >= self.table_size:
            self.resize_table(4 * self.table_size)
        require(&self.vertex_memory, (<size_t>vertex + 1) * sizeof(Vertex))
        require(&self.value_memory, (<size_t>vertex + 1) * self.players * sizeof(double))
        require(&self.edge_memory, (<size_t>self.edge_count + count + 1) * sizeof(Edge))
        self.vertices, self.edges = <Vertex*>self.vertex_memory.data, <Edge*>self.edge_memory.data
        self.vertices[vertex] = Vertex(
            key, mover, self.edge_count, count, 0, 0, False, 0, Proof(False, 0, 0)
        )
        memset(&self.edges[self.edge_count], 0, count * sizeof(Edge))
        self.vertex_count, self.edge_count = vertex + 1, self.edge_count + count
        self.enter(vertex)
        return vertex

    cdef int add_link(
        self, int edge, int vertex, const double* rewards, uint64_t winners
    ) except -1 nogil:
        cdef int link = self.link_count
        require(&self.link_memory, (<size_t>link + 1) * sizeof(Link))
        require(&self.reward_memory, (<size_t>link + 1) * self.players * sizeof(double))
        self.links, self.link_count = <Link*>self.link_memory.data, link + 1
        self.links[link] = Link(vertex, self.edges[edge].link, 0, 0, winners)
        memcpy(self.rewards(link), rewards, self.players * sizeof(double))
        self.edges[edge].link = link
        self.edges[edge].outcomes += 1
        return link

    cdef inline void count_draw(self, int edge, int link) noexcept nogil:
        self.edges[edge].draws += 1
        self.links[link].draws += 1

    cdef int keep(self, Graph old, int root, Model scratch) except -1 nogil:
        """Become the part of `old` that can be reached from one of its vertices."""
        cdef int index, edge, link, copy, vertex = ROOT
        for index in range(old.vertex_count):
            old.vertices[index].mark = 0  # its copy
        self.clear()
        self.copy_vertex(old, root, scratch)
        while vertex < self.vertex_count:
            for index in range(self.vertices[vertex].count):
                edge = self.vertices[vertex].first + index
                link = self.edges[edge].link
                self.edges[edge].link = self.edges[edge].outcomes = 0
                while link:
                    copy = self.copy_vertex(old, old.links[link].vertex, scratch)
                    copy = self.add_link(edge, copy, old.rewards(link), old.links[link].winners)
                    self.links[copy].draws = old.links[link].draws
                    self.links[copy].visits = old.links[link].visits
                    link = old.links[link].sibling
            vertex += 1
        return 0

    cdef int copy_vertex(self, Graph old, int vertex, Model scratch) except -1 nogil:
        """Return its copy, made now if need be. The copy's edges still name the old links."""
        cdef Vertex* original = &old.vertices[vertex]
        if vertex == END or original.mark:
            return original.mark
        cdef int copy = self.add_vertex(original.key, original.mover, original.count)
        cdef int first = self.vertices[copy].first
        self.vertices[copy] = original[0]
        self.vertices[copy].first, original.mark = first, copy
        memcpy(&self.edges[first], &old.edges[original.first], original.count * sizeof(Edge))
        memcpy(self.values(copy), old.values(vertex), self.players * sizeof(double))
        old.states.get(vertex, scratch)
        self.states.put(copy, scratch)
        return copy

    cdef void prove(self, int vertex, int edge, bint win_is_best) noexcept nogil:
        """Note that an edge leads to a vertex with a proof, and see if its own now has one."""
        cdef Vertex* parent = &self.vertices[vertex]
        cdef int index, player, best = edge, link = self.edges[edge].link
        cdef const double* after = self.values(self.links[link].vertex)
        self.edges[edge].proven = True
        self.edges[edge].value = self.rewards(link)[parent.mover] + after[parent.mover]
        if parent.proof.holds:
            return
        if not (win_is_best and self.wins(edge, parent.mover)):
            for index in range(parent.first, parent.first + parent.count):
                if not self.edges[index].proven:
                    return
                if self.is_better(index, best, parent.mover):
                    best = index
        parent.proof, link = self.proof_of(best), self.edges[best].link
        after = self.values(self.links[link].vertex)
        for player in range(self.players):
            self.values(vertex)[player] = self.rewards(link)[player] + after[player]

    cdef inline Proof proof_of(self, int edge) noexcept nogil:
        cdef const Link* link = &self.links[self.edges[edge].link]
        cdef const Proof* after = &self.vertices[link.vertex].proof
        return Proof(True, after.moves + 1, after.winners | link.winners)

    cdef inline bint wins(self, int edge, int player) noexcept nogil:
        return player < 64 and self.proof_of(edge).winners >> player & 1

    cdef bint is_better(self, int edge, int other, int mover) noexcept nogil:
        """Compare proven edges. Of equals, the quicker win is better, or else the longer game."""
        if self.edges[edge].value != self.edges[other].value:
            return self.edges[edge].value > self.edges[other].value
        cdef int later = self.proof_of(edge).moves - self.proof_of(other).moves
        return later < 0 if self.wins(edge, mover) else later > 0
