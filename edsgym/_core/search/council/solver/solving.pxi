"""The Solver's width search, run to its end on one state with its own random numbers."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport NO_ACTION, Model


def width_search(Model state not None, budget, double moving_share):
    """Return the best line, whether it wins, the nodes made, and whether anything moves by itself.

    Where something does, it takes only that share of the budget. It passes over states that merely
    snapshot alike, so finding no win proves nothing.
    """
    cdef Model origin = state.clone()
    cdef Solver solver = Solver()  # for its parameters
    cdef Observer observer = Observer(origin, origin.mover(), solver)
    cdef Probe probe = Probe(origin, observer)
    cdef WidthSearch tree = WidthSearch(origin, observer, True)
    cdef SearchBudget spending
    cdef Buffer route = Buffer(NULL, 0)
    cdef int index, count, nodes = 0, attempt = 0, attempts = solver.params.solver_attempts
    cdef bint moving
    cdef double share
    start(&spending, budget)
    with nogil:
        probe.begin(origin, 0)
        while not probe.done and origin.idle_action != NO_ACTION and affords(&spending, 2):
            probe.idle(&spending)
        moving = observer.chance_matters() or not probe.is_still()
        share = moving_share if moving else 1
        ration(&spending, share * solver.params.solver_coarse_share)
        tree.begin(origin, 0, True, probe.last_event())
        tree.run(&spending)
        ration(&spending, share)
        if not observer.overlooked:  # so it has been the first attempt all along
            tree.coarse, attempt = False, 1
            tree.run(&spending)
        nodes += tree.node_count
        while attempt < attempts and tree.status != SOLVED and affords(&spending, 1):
            if attempt and tree.status == FULL:
                break
            tree.begin(origin, attempt, False, probe.last_event())
            tree.run(&spending)
            nodes += tree.node_count
            attempt += 1
    try:
        count = tree.trace(tree.best, 0, &route)
        moves = [(<uint16_t*>route.data)[index] for index in range(count)]
        return moves, tree.status == SOLVED, nodes, moving
    finally:
        free(route.data)
