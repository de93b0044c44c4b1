"""The interface of a heuristic, and the adapter for one written in Python."""

from libc.math cimport isfinite

from edsgym._core.rng cimport random_word
from edsgym._core.search.view cimport View, borrow


cdef class Heuristic(Component):
    """Values simulated states. Its memory lasts an episode, and is fed by real states only."""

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


cdef class PythonHeuristic(Heuristic):
    """Wraps `function(view)`, with its optional `reset()`, `observe(view)` and `summed`."""

    cdef object function

    def __cinit__(self, function):
        self.function = function
        self.summed = getattr(function, "summed", False)
        self.settings = {"function": function}

    cdef int forget(self, Model real) except -1:
        if hasattr(self.function, "reset"):
            self.function.reset()
        return 0

    cdef int remember(self, Model real) except -1:
        if hasattr(self.function, "observe"):
            self.function.observe(View(real, random_word(&self.rng)))
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        with gil:
            return self.call(state)

    cdef double call(self, Model state) except? -1e300:
        cdef View view = borrow(state, self.player, random_word(&self.rng))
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
