"""The rules that pick an edge to follow, where the mover knows the state."""

from libc.math cimport INFINITY, log, sqrt, sqrtf

from edsgym._core.rng cimport random_below


cdef double UNIFORM_SHARE = 0.1  # of the priors, so that a sure network can still be corrected


cdef inline double worth_of_edge(const Vertex* vertex, const Edge* edge) noexcept nogil:
    if edge.proven:
        return edge.value
    return edge.total / edge.visits if edge.visits else vertex.total / max(vertex.visits, 1)


cdef inline double prior_of(const Vertex* vertex, const Edge* edge) noexcept nogil:
    return (1 - UNIFORM_SHARE) * edge.prior + UNIFORM_SHARE / vertex.count


cdef int select_edge(Simulator search, int index, int reference) noexcept nogil:
    """Follow UCT; or with priors PUCT (Rosin, 2011); or with a reference GRAVE (Cazenave, 2015).

    At the root there is nothing to learn from a proven edge, so it is passed over, unless the
    visits are a network's targets.
    """
    cdef const Vertex* vertex = &search.graph.vertices[index]
    cdef const Edge* edges = &search.graph.edges[vertex.first]
    cdef const Edge* edge
    cdef const Edge* known = &search.graph.edges[search.graph.vertices[reference].first]
    cdef const Edge* last_known = known + search.graph.vertices[reference].count - 1
    cdef double bound, best = -INFINITY, reach = search.exploration * search.scale()
    cdef int place, chosen = 0, ties = 0
    # A gamble that begins unluckily is still tried, at the root.
    cdef int fewest = 0 if search.depth or search.certain else <int>sqrt(
        <double>vertex.visits / vertex.count
    )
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
        elif reference:
            while known < last_known and known.action < edge.action:
                known += 1
            bound = blended(search, vertex, edge, known if known.action == edge.action else edge)
            bound += reach / sqrtf(edge.visits + 1)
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


cdef inline double blended(
    Simulator search, const Vertex* vertex, const Edge* edge, const Edge* known
) noexcept nogil:
    """Blend an edge's own mean with that of its action whenever it was played after `known`."""
    cdef double later = known.later_visits + 1.0
    cdef double usual = (known.later_total + search.hope()) / later
    if not edge.visits:
        return usual
    cdef double weight = later / (later + edge.visits * (1 + search.settings.later_bias * later))
    return weight * usual + (1 - weight) * edge.total / edge.visits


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
