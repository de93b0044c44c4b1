"""The planner's loop with no planner in it, for measuring an engine."""

from libc.stdint cimport int64_t, uint64_t

from edsgym._core.model cimport Model, seed_word
from edsgym._core.rng cimport random_below, random_word


cdef inline int step_at_random(Model state, int* actions, uint64_t* rng) except -1 nogil:
    return state.advance(actions[random_below(rng, state.legal(actions))])


cdef class PlannerLoop:
    """PlannerLoop(opening, seed=0)\n--\n
    Copies a state, takes up to ten random steps from the copy, and advances the original by one."""

    cdef Model opening, original, copy
    cdef uint64_t rng
    cdef bytearray action_memory

    def __cinit__(self, Model opening not None, seed=0):
        self.opening, self.original, self.copy = opening.clone(), opening.clone(), opening.clone()
        self.rng = seed_word(seed)
        self.action_memory = bytearray(opening.action_count * sizeof(int))

    def run(self, int rounds):
        """Go round so many more times, and return the number of steps taken from copies."""
        cdef int* actions = <int*><char*>self.action_memory
        cdef int64_t steps = 0
        cdef int _round, _depth
        for _round in range(rounds):
            self.copy.load(self.original)
            self.copy.reseed(random_word(&self.rng))
            for _depth in range(10):
                if self.copy.ended():
                    break
                step_at_random(self.copy, actions, &self.rng)
                steps += 1
            step_at_random(self.original, actions, &self.rng)
            if self.original.ended():
                self.original.load(self.opening)
                self.original.reseed(random_word(&self.rng))
        return steps
