"""The rules that pick an edge to follow, where the mover knows the state."""

from libc.math cimport INFINITY, log, logf, sqrt, sqrtf
from libc.stdint cimport uint64_t

from edsgym._core.rng cimport random_below


cdef double UNIFORM_SHARE = 0.1  # of the priors, so that a sure network can still be corrected


cdef inline double worth_of_edge(const Vertex* vertex, const Edge* edge) noexcept nogil:
    if edge.proven:
        return edge.value
    return edge.total / edge.visits if edge.visits else vertex.total / max(vertex.visits, 1)


cdef inline double prior_of(const Vertex* vertex, const Edge* edge) noexcept nogil:
    return (1 - UNIFORM_SHARE) * edge.prior + UNIFORM_SHARE / vertex.count


cdef inline int fewest_visits(Simulator search, const Vertex* vertex) noexcept nogil:
    """A gamble that begins unluckily is still tried so often, at the root."""
    return 0 if search.depth or search.certain else <int>sqrt(<double>vertex.visits / vertex.count)


cdef int select_edge(Simulator search, int index) noexcept nogil:
    """Follow UCT, or with priors PUCT (Rosin, 2011).

    At the root there is nothing to learn from a proven edge, so it is passed over, unless the
    visits are a network's targets.
    """
    cdef const Vertex* vertex = &search.graph.vertices[index]
    cdef const Edge* edges = &search.graph.edges[vertex.first]
    cdef const Edge* edge
    cdef double bound, best = -INFINITY, reach = search.exploration * search.scale()
    cdef int place, chosen = 0, ties = 0, fewest = fewest_visits(search, vertex)
    reach *= sqrt(vertex.visits if search.settings.guided else log(vertex.visits + 1.0))
    for place in range(vertex.count):
        edge = &edges[place]
        if edge.proven:
            if not (search.depth or search.settings.guided):
                continue
            bound = edge.value
        elif search.settings.guided:
            bound = worth_of_edge(vertex, edge) + reach * prior_of(vertex, edge) / (1 + edge.visits)
        elif edge.visits < fewest:
            bound = INFINITY
        elif edge.visits:
            bound = edge.total / edge.visits + reach / sqrtf(edge.visits)
        else:
            bound = INFINITY
        if bound > best:
            best, chosen, ties = bound, place, 1
        elif bound == best:
            ties += 1
            if random_below(&search.rng, ties) == 0:
                chosen = place
    return vertex.first + chosen


cdef inline int reference_depth(Simulator search, const Vertex* vertex) noexcept nogil:
    """Find the nearest vertex of this mover's on the path that has been visited enough."""
    cdef const Vertex* above
    cdef int depth = search.depth, found = depth, visits = vertex.visits
    while depth and visits < search.settings.reference_visits:
        depth -= 1
        above = &search.graph.vertices[search.path[depth].vertex]
        if above.mover == vertex.mover:
            found, visits = depth, above.visits
    return found


cdef int select_by_later_moves(Simulator search, int index) noexcept nogil:
    """Follow GRAVE (Cazenave, 2015).

    An edge's own mean is blended with that of its action whenever it was played after a reference
    vertex, unless it has been played since then and so is another move.
    """
    cdef const Vertex* vertex = &search.graph.vertices[index]
    cdef int since = reference_depth(search, vertex), fewest = fewest_visits(search, vertex)
    cdef const Vertex* reference = &search.graph.vertices[
        search.path[since].vertex if since < search.depth else index
    ]
    cdef const Edge* known = &search.graph.edges[reference.first]
    cdef const Edge* last_known = known + reference.count - 1
    cdef const Edge* edge
    cdef const Edge* record
    cdef float bound, later, weight, visits, hope = search.hope(), bias = search.settings.later_bias
    cdef float reach = search.exploration * search.scale() * sqrtf(logf(vertex.visits + 1))
    cdef int place, start = random_below(&search.rng, vertex.count)
    cdef uint64_t best = 0
    for place in range(vertex.count):
        edge = record = &search.graph.edges[vertex.first + place]
        while known < last_known and known.action < edge.action:
            known += 1
        if (known.action == edge.action) & (search.moves.latest[edge.action] < since):
            record = known
        later, visits = record.later_visits + <float>1, edge.visits
        weight = <float>1 + bias * later  # of an own visit, beside a later one
        bound = (record.later_total + hope + weight * <float>edge.total) / (later + weight * visits)
        bound += reach / sqrtf(visits + <float>1)
        if edge.proven:
            if not search.depth:
                continue
            bound = edge.value
        elif edge.visits < fewest:
            bound = INFINITY
        best = max(best, rank_of(bound, place, start))
    return vertex.first + place_ranked(best, start)


cdef int least_visited(const Link* links, int link) noexcept nogil:
    """Return the outcome of an edge that has the fewest visits for how often it was drawn."""
    cdef int best = link
    while link:
        if <double>links[link].visits * links[best].draws < (
            <double>links[best].visits * links[link].draws
        ):
            best = link
        link = links[link].sibling
    return best
