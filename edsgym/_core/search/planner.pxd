from libc.stdint cimport uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport NO_ACTION, Model
from edsgym._core.rng cimport random_below, random_word
from edsgym._core.search.component cimport Component
from edsgym._core.search.heuristic cimport Heuristic
from edsgym._core.search.meter cimport Meter, spend


cdef class Planner(Component):
    cdef Heuristic heuristic
    cdef bint may_idle
    cdef Model root, state  # where the search starts, and where this simulation has got to
    cdef int player
    cdef uint64_t rng
    cdef Meter meter
    cdef int depth  # of `state`
    cdef double gathered  # along the way there, by a heuristic that is summed
    cdef Buffer memory
    cdef int* options  # as `list_options` left them

    # A search leaves its answer here. An action that it did not value has NaN.
    cdef int choice
    cdef double worth
    cdef double* values
    cdef double confidence

    cdef int configure(self, heuristic, bint idle, dict settings) except -1
    cdef frozenset vetoes(self)
    cdef int adopt(self, Model real) except -1
    cdef int forget(self) except -1
    cdef int follow(self, int action) except -1
    cdef int search(self) except -1 nogil
    cdef int let_others_move(self) except -1 nogil

    cdef inline int restart_with(self, uint64_t seed) except -1 nogil:
        self.depth, self.gathered = 0, 0
        self.state.load(self.root)
        return self.state.reseed(seed)

    cdef inline int restart(self) except -1 nogil:
        return self.restart_with(random_word(&self.rng))

    cdef inline int list_options(self) except -1 nogil:
        """The legal actions, less the idle one unless it is allowed or there is no other."""
        self.options = <int*>(self.values + self.root.action_count)
        cdef int index, count = self.state.legal(self.options)
        if self.may_idle or count == 1:
            return count
        for index in range(count):
            if self.options[index] == self.root.idle_action:
                self.options[index] = self.options[0]
                self.options += 1
                return count - 1
        return count

    cdef inline int random_option(self) except -1 nogil:
        cdef int count = self.list_options()
        return self.options[random_below(&self.rng, count)]

    cdef inline int play(self, int action) except -1 nogil:
        self.state.advance(action)
        if self.root.player_count > 1:
            self.let_others_move()
        self.depth += 1
        if self.heuristic.summed:
            self.gathered += self.heuristic.value(self.state, self.depth)
        return spend(&self.meter)

    cdef inline double evaluate(self) except? -1e300 nogil:
        if self.heuristic.summed:
            return self.gathered
        return self.heuristic.value(self.state, self.depth)


cdef class Specialist(Planner):
    cdef Buffer menu_memory
    cdef int* menu  # the actions that are legal at the root
    cdef int menu_size

    cdef int specialise(self, dict settings) except -1

    cdef inline bint allows(self, int action) noexcept nogil:
        cdef int index = 0
        while index < self.menu_size and self.menu[index] != action:
            index += 1
        return index < self.menu_size

    cdef inline int any_action(self) noexcept nogil:
        return self.menu[random_below(&self.rng, self.menu_size)]

    cdef inline int idle_action(self) noexcept nogil:
        """Or one to stand in for it."""
        return self.root.idle_action if self.root.idle_action != NO_ACTION else self.menu[0]


cdef int whole_number(str name, object value, int low, int high) except -1
