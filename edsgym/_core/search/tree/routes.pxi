"""The best way to an ending through a graph of one player, in which each edge has one outcome."""

from libc.math cimport INFINITY

from edsgym._core.buffer cimport Buffer, require


cdef enum:
    MOST_PASSES = 100  # as a cycle that pays has no best number of rounds


cdef int best_route(Graph graph, Buffer* memory, double step_cost, double* worth) except -2 nogil:
    """Return the root's edge that the route begins with, or -1, by Bellman and Ford's method."""
    require(memory, graph.vertex_count * sizeof(double))
    cdef double* best = <double*>memory.data
    cdef double value
    cdef int _, vertex, edge, link, first, chosen = -1
    cdef bint changed = False
    for vertex in range(graph.vertex_count):
        best[vertex] = 0 if vertex == END else -INFINITY
    for _ in range(MOST_PASSES):
        changed = False
        for vertex in range(graph.vertex_count - 1, END, -1):
            first = graph.vertices[vertex].first
            for edge in range(first, first + graph.vertices[vertex].count):
                link = graph.edges[edge].link
                if not link:
                    continue
                value = graph.rewards(link)[0] - step_cost + best[graph.links[link].vertex]
                if value > best[vertex]:
                    best[vertex], changed = value, True
                    if vertex == ROOT:
                        chosen = edge
        if not changed:
            break
    worth[0] = best[<int>ROOT]
    return chosen
