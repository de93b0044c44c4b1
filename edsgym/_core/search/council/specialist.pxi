"""What Council's voices have in common."""

from libc.stdlib cimport abs, free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION, Model, Place
from edsgym._core.rng cimport random_below


cdef inline int pixels_between(Place one, Place other) noexcept nogil:
    return abs(one.x - other.x) + abs(one.y - other.y)


cdef class Specialist(Planner):
    """A planner with aims of its own, which takes no heuristic."""

    cdef Buffer menu_memory
    cdef int* menu  # the actions that are legal at the root
    cdef int menu_size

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

    def __dealloc__(self):
        free(self.menu_memory.data)

    cdef int adopt(self, Model real) except -1:
        Planner.adopt(self, real)
        self.budget.weighted = not self.budget.seconds
        require(&self.menu_memory, real.action_count * sizeof(int))
        self.menu = <int*>self.menu_memory.data
        self.menu_size = real.legal(self.menu)
        return 0

    cdef frozenset valued_below(self, double least):
        cdef int action
        return frozenset([
            action for action in range(self.root.action_count) if self.values[action] < least
        ])

    cdef int specialise(self, dict settings, opponents=None) except -1:
        self.configure(Score(), True, {})
        self.settings = settings
        return self.expect(opponents)

    cdef bint takes_guidance(self) noexcept:
        return False

    @property
    def name(self):
        return type(self).__name__
