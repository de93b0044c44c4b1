"""Going back a little after an accident, to try again with another seed.

A simulation does not dodge. One that needs few such retries stands for a player who would get by.
"""

from libc.stdint cimport uint64_t

from edsgym._core.model cimport Model
from edsgym._core.search.council.parameters cimport Parameters


cdef class Checkpoints:
    """Keeps two recent states of a simulation."""

    cdef const Parameters* params
    cdef StatePool pool
    cdef int[2] marks  # the caller's number for each of the two states
    cdef int older, since, retries

    def __cinit__(self, Observer observer not None):
        self.params, self.pool = observer.params, StatePool()

    cdef int begin(self, Model state, int mark) except -1 nogil:
        self.older = self.since = self.retries = 0
        self.marks[0] = mark
        return self.pool.put(0, state)

    cdef int passed(self, Model state, int mark) except -1 nogil:
        """Note a step that went well."""
        cdef int interval = self.params.solver_checkpoint_interval
        self.since += 1
        if self.since == 2 * interval:
            self.older, self.since = 1 - self.older, interval
        if self.since == interval:
            self.marks[1 - self.older] = mark
            self.pool.put(1 - self.older, state)
        return 0

    cdef int retry(self, Model state, uint64_t seed, int earned) except -2 nogil:
        """Go back to the older checkpoint and return its mark, or -1 if no retry is left."""
        if self.retries >= self.params.solver_free_retries + earned:
            return -1
        self.retries, self.since = self.retries + 1, 0
        self.pool.get(self.older, state)
        state.reseed(seed)
        return self.marks[self.older]
