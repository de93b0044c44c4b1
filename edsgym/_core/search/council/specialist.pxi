"""What Council's voices have in common."""

from libc.math cimport fabs
from libc.stdlib cimport abs, free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION, Model, Place, View, is_abstract
from edsgym._core.rng cimport random_below
from edsgym._core.search.council.parameters cimport Parameters

from edsgym._core.search.council import tuning


cdef Parameters DEFAULT_PARAMS = tuning.DEFAULTS  # converted once, as voices are made often


cdef inline int pixels_between(Place one, Place other) noexcept nogil:
    return abs(one.x - other.x) + abs(one.y - other.y)


cdef class Specialist(Planner):
    """A specialist is a planner with aims of its own, which takes no heuristic."""

    cdef Parameters params  # its helpers point to these
    cdef Buffer legal_memory
    cdef int* legal_actions  # the actions that are legal at the root
    cdef int legal_count
    cdef double usual_steps  # in a move, for a voice that fits its search to a budget of time
    cdef int postponed, won_at  # the ticks for which it has had a win and not scored, and the last
    cdef double last_score

    cdef inline bint allows(self, int action) noexcept nogil:
        cdef int index = 0
        while index < self.legal_count and self.legal_actions[index] != action:
            index += 1
        return index < self.legal_count

    cdef inline int any_action(self) noexcept nogil:
        return self.legal_actions[random_below(&self.rng, self.legal_count)]

    cdef inline int idle_action(self) noexcept nogil:
        """Return the idle action, or one to stand in for it."""
        cdef int action = self.root.idle_action
        return action if action != NO_ACTION else self.legal_actions[0]

    cdef inline double expected_steps(self) noexcept nogil:
        return self.usual_steps if self.budget.seconds else self.budget.limit

    cdef inline void note_steps(self) noexcept nogil:
        """Average this move's steps into the usual number, over about four moves."""
        self.usual_steps += (self.budget.steps - self.usual_steps) / 4

    cdef inline double worth_of_win(self, double score, int ticks) noexcept nogil:
        """Value a win by the points before it, until those have long failed to come."""
        cdef double gain = score - self.root.score_of(self.player)
        if self.postponed > self.params.win_patience:
            gain = 0
        return gain - self.params.win_tick_cost * ticks

    cdef double priority_of_win(self, double score, int ticks) noexcept nogil:
        """Return the confidence of a win that it has checked, on a scale that all voices share."""
        self.postponed += self.root.steps_taken() > self.won_at
        self.postponed *= self.root.score_of(self.player) <= self.last_score
        self.won_at, self.last_score = self.root.steps_taken(), self.root.score_of(self.player)
        cdef double worth = self.worth_of_win(score, ticks)
        return PRIORITY.checked_win + 0.1 * worth / (fabs(worth) + 10)

    def __dealloc__(self):
        free(self.legal_memory.data)

    def takes_part(self, View view not None):
        return not is_abstract(view.live())

    cdef int adopt(self, Model real) except -1:
        Planner.adopt(self, real)
        self.budget.weighted = not self.budget.seconds
        require(&self.legal_memory, real.action_count * sizeof(int))
        self.legal_actions = <int*>self.legal_memory.data
        self.legal_count = real.legal(self.legal_actions)
        return 0

    cdef frozenset valued_below(self, double least):
        cdef int action
        return frozenset([
            action for action in range(self.root.action_count) if self.values[action] < least
        ])

    cdef int specialise(self, str voice, dict given, opponents=None, tuple shown=()) except -1:
        """Set the parameters. The settings hold those that are `shown`, and any that changed."""
        known, names = tuning.parameters_of(voice), tuning.keywords_of(voice)
        changed = tuning.changes(given, known)
        self.configure(Score(), True, {})
        self.params = DEFAULT_PARAMS
        if changed:
            self.params = tuning.DEFAULTS | {names[key]: changed[key] for key in changed}
        self.settings = {keyword: known[keyword].default for keyword in shown} | changed
        return self.set_opponents(opponents)

    cdef bint uses_default_policies(self) noexcept:
        return False

    @property
    def name(self):
        return type(self).__name__
