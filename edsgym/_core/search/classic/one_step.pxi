"""The two planners that look one step ahead at most."""

from edsgym._core.rng cimport random_below


cdef class Random(Planner):
    """Random(heuristic=None, *, idle=False)\n--\n
    Plays any action, with no search. Given a heuristic, it values that one move."""

    cdef bint values_its_move

    def __init__(self, heuristic=None, *, idle=False):
        self.configure(Score() if heuristic is None else heuristic, idle, {})
        self.values_its_move = heuristic is not None
        if heuristic is None:
            del self.settings["heuristic"]

    @property
    def name(self):
        return super().name if self.values_its_move else "Random"

    cdef bint uses_default_policies(self) noexcept:
        return False

    cdef int search(self) except -1 nogil:
        if self.values_its_move:
            self.play(self.choice)
            self.worth = self.values[self.choice] = self.evaluate()
        return 0


cdef class OSLA(Planner):
    """OSLA(heuristic=None, *, idle=False, opponents=None)\n--\n
    Looks one step ahead, and so tries each action once."""

    def __init__(self, heuristic=None, *, idle=False, opponents=None):
        self.configure(Distance() if heuristic is None else heuristic, idle, {}, opponents)

    cdef int search(self) except -1 nogil:
        cdef int index, action, ties = 0, count = self.list_options()
        cdef int offset = random_below(&self.rng, count)  # so that a short budget favours none
        for index in range(count):
            if not affords(&self.budget, 1):
                break
            self.restart()
            action = self.options[(offset + index) % min(count, self.list_options())]
            self.play(action)
            self.values[action] = self.evaluate()
            if ties == 0 or self.values[action] > self.worth:
                self.worth, ties = self.values[action], 0
            if self.values[action] == self.worth:
                ties += 1
                if random_below(&self.rng, ties) == 0:
                    self.choice = action
        return 0
