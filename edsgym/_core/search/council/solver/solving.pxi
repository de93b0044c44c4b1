"""The Solver's width search, run to its end on one state with its own random numbers."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Model


def width_search(Model state not None, budget, double moving_share, **parameters):
    """Return the best line, whether it wins, the nodes made, and whether anything moves by itself.

    Where something does, it takes only that share of the budget. It passes over states that merely
    snapshot alike, so finding no win proves nothing.
    """
    cdef Model origin = state.clone()
    cdef Solver solver = Solver(**parameters)  # for its parameters
    cdef Observer observer = Observer(origin, origin.mover(), solver)
    cdef Probe probe = Probe(origin, observer)
    cdef Lines lines = Lines(origin, observer)
    cdef WidthSearch search = WidthSearch(lines, True)
    cdef SearchBudget spending
    cdef Buffer moves = Buffer(NULL, 0)
    cdef int index, count
    cdef bint moving
    cdef double share
    start(&spending, budget)
    try:
        with nogil:
            probe.begin(origin, 0)
            while not probe.done and affords(&spending, 2):
                probe.advance(&spending)
            moving = observer.chance_matters() or not probe.is_still()
            share = moving_share if moving else 1
            count = probe.idle_moves(origin.steps_taken(), &moves)
            lines.begin(origin, False)
            search.begin(True, not moving, 0, <uint16_t*>moves.data, count)
            ration(&spending, share * solver.params.solver_coarse_share)
            search.run(&spending)
            search.refine()
            ration(&spending, share)
            search.run(&spending)
        count = lines.trace(lines.best, 0, &moves)
        line = [(<uint16_t*>moves.data)[index] for index in range(count)]
        return line, lines.status == SOLVED, lines.node_count, moving
    finally:
        free(moves.data)
