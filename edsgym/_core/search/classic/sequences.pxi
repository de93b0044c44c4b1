"""Planners that look for a good sequence of moves, and play its first."""

from libc.math cimport isnan
from libc.stdint cimport uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.rng cimport random_below, random_word

# A gene is a fraction, of 65,536, of the way through the actions that are legal at its turn.
ctypedef uint16_t Gene


cdef class SequencePlanner(Planner):
    """Tries the sequences that RS and RHEA make, and keeps the best."""

    cdef int length
    cdef Buffer gene_memory

    def __dealloc__(self):
        free(self.gene_memory.data)

    cdef inline bint affords_another(self) noexcept nogil:
        return affords(&self.budget, self.length if self.budget.steps else 1)

    cdef inline void randomise(self, Gene* genes) noexcept nogil:
        cdef int index
        for index in range(self.length):
            genes[index] = <Gene>random_word(&self.rng)

    cdef double try_out(self, const Gene* genes) except? -1e300 nogil:
        """Play a sequence, and make its first move the choice if it is the best so far."""
        cdef int count, action, first = 0
        cdef bint opening = self.budget.steps == 0
        self.restart()
        while self.depth == 0 or (
            self.depth < self.length and affords(&self.budget, 1) and not self.state.ended()
        ):
            count = self.list_options()
            action = self.options[(genes[self.depth] * <size_t>count) >> 16]
            if self.depth == 0:
                first = action
            self.play(action)
        cdef double value = self.evaluate()
        if isnan(self.values[first]) or value > self.values[first]:
            self.values[first] = value
        if opening or value > self.worth:
            self.choice, self.worth = first, value
            self.keep_line()
        return value


cdef class RS(SequencePlanner):
    """RS(heuristic=None, *, depth=10, idle=True, opponents=None)\n--\n
    Plays the best of as many random sequences of `depth` moves as the budget allows."""

    def __init__(self, heuristic=None, *, depth=10, idle=True, opponents=None):
        cdef int length = whole_number("depth", depth, 1, 100_000)
        settings = {"depth": length}
        self.configure(Score() if heuristic is None else heuristic, idle, settings, opponents)
        self.length = length

    cdef int search(self) except -1 nogil:
        self.sample()
        return 0

    cdef double sample(self) except? -1e300 nogil:
        """Try random sequences until the budget ends, and return the value of the last."""
        cdef double value = 0
        require(&self.gene_memory, self.length * sizeof(Gene))
        while self.affords_another():
            self.randomise(<Gene*>self.gene_memory.data)
            value = self.try_out(<Gene*>self.gene_memory.data)
        return value


cdef class RHEA(SequencePlanner):
    """RHEA(heuristic=None, *, depth=10, population=10, idle=True, opponents=None)\n--\n
    Evolves a `population` of sequences of `depth` moves, over a rolling horizon.

    The best sequence survives. Each other is a uniform crossover of two parents, each the better
    of two drawn at random, with one gene mutated.
    """

    cdef int size

    def __init__(self, heuristic=None, *, depth=10, population=10, idle=True, opponents=None):
        cdef int length = whole_number("depth", depth, 1, 10_000)
        cdef int size = whole_number("population", population, 2, 10_000)
        settings = {"depth": length, "population": size}
        self.configure(Score() if heuristic is None else heuristic, idle, settings, opponents)
        self.length, self.size = length, size

    cdef int search(self) except -1 nogil:
        cdef int index, best, length = self.length, size = self.size
        require(&self.gene_memory, 2 * <size_t>size * (sizeof(double) + length * sizeof(Gene)))
        cdef double* fitness = <double*>self.gene_memory.data
        cdef double* next_fitness = fitness + size
        cdef Gene* parents = <Gene*>(next_fitness + size)
        cdef Gene* children = parents + size * length
        for index in range(size):
            if not self.affords_another():
                return 0
            self.randomise(parents + index * length)
            fitness[index] = self.try_out(parents + index * length)
        while True:
            best = 0
            for index in range(size):
                best = index if fitness[index] > fitness[best] else best
            memcpy(children, parents + best * length, length * sizeof(Gene))
            next_fitness[0] = fitness[best]
            for index in range(1, size):
                if not self.affords_another():
                    return 0
                self.breed(parents, fitness, children + index * length)
                next_fitness[index] = self.try_out(children + index * length)
            parents, children = children, parents
            fitness, next_fitness = next_fitness, fitness

    cdef inline int pick_parent(self, const double* fitness) noexcept nogil:
        cdef int one = random_below(&self.rng, self.size)
        cdef int other = random_below(&self.rng, self.size)
        return one if fitness[one] >= fitness[other] else other

    cdef inline void breed(
        self, const Gene* parents, const double* fitness, Gene* child
    ) noexcept nogil:
        cdef const Gene* mother = parents + self.pick_parent(fitness) * self.length
        cdef const Gene* father = parents + self.pick_parent(fitness) * self.length
        cdef int index
        for index in range(self.length):
            child[index] = mother[index] if random_word(&self.rng) & 1 else father[index]
        index = random_below(&self.rng, self.length)
        child[index] = <Gene>random_word(&self.rng)
