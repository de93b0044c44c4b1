"""The interface of a heuristic, the default one, and the adapter for one written in Python."""

from libc.math cimport isfinite
from libc.stdint cimport uint64_t

from edsgym._core.model cimport LOSS, WIN, Component, Model, Outcome, View, is_abstract
from edsgym._core.rng cimport random_word


cdef class Heuristic(Component):
    """Values simulated states. Its memory lasts an episode, and is fed by real states only."""

    cdef bint summed  # along a simulated path; otherwise only the path's last state is valued
    cdef int player
    cdef int cell_count, kind_count  # of the world that the memory was made for; 0 for none yet
    cdef uint64_t rng
    cdef object game  # for the views that it hands out

    cdef int forget(self, Model real) except -1:
        return 0

    cdef int remember(self, Model real) except -1:
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        with gil:
            raise NotImplementedError("a heuristic in Python is a function, not a subclass")

    cdef int prepare(self, Model real, int player, uint64_t seed) except -1:
        self.player, self.rng = player, seed
        if self.cell_count != real.cell_count or self.kind_count != real.kind_count:
            self.forget(real)
            self.cell_count, self.kind_count = real.cell_count, real.kind_count
        return self.remember(real)


cdef class Score(Heuristic):
    """Score()\n--\n
    Gives the score, with ten million more for a win or less for a loss.

    In a world with neither a map nor default policies, it gives the score alone for as long as
    better outcomes have always had better scores, as in poker.
    """

    cdef Stakes stakes

    cdef int forget(self, Model real) except -1:
        forget_stakes(&self.stakes)
        return 0

    cdef int remember(self, Model real) except -1:
        note_stakes(&self.stakes, real.score_of(self.player), real.outcome_of(self.player))
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        cdef double score = state.score_of(self.player)
        if is_abstract(state):
            note_stakes(&self.stakes, score, outcome)
            if not outcomes_count(&self.stakes):
                return score
        return score + 1e7 * ((outcome == WIN) - (outcome == LOSS))


cdef class PythonHeuristic(Heuristic):
    """Wraps `function(view)`, with its optional `reset()`, `observe(view)` and `summed`."""

    cdef object function

    def __init__(self, function):
        self.function = function
        self.summed = getattr(function, "summed", False)

    def __reduce__(self):
        return PythonHeuristic, (self.function,)

    cdef int forget(self, Model real) except -1:
        if hasattr(self.function, "reset"):
            self.function.reset()
        return 0

    cdef int remember(self, Model real) except -1:
        if hasattr(self.function, "observe"):
            self.function.observe(View(real, random_word(&self.rng), self.game))
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        with gil:
            return self.call(state)

    cdef double call(self, Model state) except? -1e300:
        cdef View view = View.__new__(View)
        view.model, view.player, view._game, view.borrowed = state, self.player, self.game, True
        view.rng = random_word(&self.rng)
        try:
            value = self.function(view)
        finally:
            view.model = None
        if not hasattr(value, "__float__") or not isfinite(value):
            raise ValueError(f"the heuristic {self!r} returned {value!r}, not a finite number")
        return value

    def __repr__(self):
        return getattr(self.function, "__name__", type(self.function).__name__)


cdef Heuristic as_heuristic(object heuristic):
    if isinstance(heuristic, Heuristic):
        return heuristic
    if isinstance(heuristic, type):
        raise TypeError(f"give an instance, {heuristic.__name__}(), and not the class")
    if not callable(heuristic):
        raise TypeError(f"a heuristic is a built-in one or a function of a view, not {heuristic!r}")
    return PythonHeuristic(heuristic)
