"""What every planner does around its search, and the two that hardly search."""

from libc.math cimport NAN, isnan
from libc.stdlib cimport free

from edsgym._core.buffer cimport require
from edsgym._core.search.heuristic cimport as_heuristic
from edsgym._core.search.meter cimport affords, start
from edsgym._core.search.view cimport View

from edsgym._core.search.opinion import UNSURE, Opinion
from edsgym._core.search.scores import Distance, Score


cdef int whole_number(str name, object value, int low, int high) except -1:
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
    return value


cdef class Planner(Component):
    """A compiled voice: a search, with a heuristic."""

    def __dealloc__(self):
        free(self.memory.data)

    cdef int configure(self, heuristic, bint idle, dict settings) except -1:
        if self.heuristic is not None:
            raise RuntimeError("a planner is set up once; make a new one")
        self.heuristic, self.may_idle = as_heuristic(heuristic), idle
        self.settings = {"heuristic": self.heuristic, **settings, "idle": idle}
        return 0

    @property
    def name(self):
        return f"{type(self).__name__} {str(self.heuristic).partition('(')[0]}"

    def reset(self):
        """Forget the episode."""
        self.claim()
        try:
            self.forget()
            if self.heuristic is not None:
                self.heuristic.claim()
                self.heuristic.cell_count, self.heuristic.busy = 0, False
        finally:
            self.busy = False

    def played(self, action):
        """Hear which action was really played, or None if that is not known."""
        self.claim()
        try:
            self.follow(NO_ACTION if action is None else action)
        finally:
            self.busy = False

    def opinion(self, View view not None, budget):
        """Search from the view, within the budget."""
        if self.heuristic is None:
            raise TypeError(f"{type(self).__name__} was made without calling its __init__")
        if view.live().ended():
            raise RuntimeError("the game is over, so there is no move to choose")
        self.claim()
        try:
            self.heuristic.claim()
        except RuntimeError:
            self.busy = False
            raise
        try:
            start(&self.meter, budget)
            self.player, self.rng = view.player, random_word(&view.rng)
            self.adopt(view.live())
            with nogil:
                self.search()
            values = {
                action: self.values[action]
                for action in range(self.root.action_count)
                if not isnan(self.values[action])
            }
            return Opinion(
                self.choice, self.worth, values, self.name, self.meter.steps,
                confidence=self.confidence, vetoes=self.vetoes(),
            )
        except BaseException:
            self.forget()  # a search that was cut short may have left half a node
            raise
        finally:
            self.busy = self.heuristic.busy = False

    cdef int adopt(self, Model real) except -1:
        cdef int action
        if self.root is not None and self.root.accepts(real):
            self.root.load(real)
        else:
            self.root, self.state = real.twin(), real.twin()
            self.forget()
        require(&self.memory, self.root.action_count * (sizeof(double) + sizeof(int)))
        self.values = <double*>self.memory.data
        for action in range(self.root.action_count):
            self.values[action] = NAN
        self.heuristic.prepare(self.root, self.player, random_word(&self.rng))
        self.restart()
        self.choice, self.worth, self.confidence = self.random_option(), 0, UNSURE
        return 0

    cdef frozenset vetoes(self):
        return frozenset()

    cdef int forget(self) except -1:
        return 0

    cdef int follow(self, int action) except -1:
        return 0

    cdef int search(self) except -1 nogil:
        return 0

    cdef int let_others_move(self) except -1 nogil:
        """The model of an opponent: any legal action is as likely as another."""
        cdef int* actions = <int*>(self.values + self.root.action_count)
        while not self.state.ended() and self.state.mover() != self.player:
            self.state.advance(actions[random_below(&self.rng, self.state.legal(actions))])
        return 0


cdef class Specialist(Planner):
    """A planner with aims of its own, which takes no heuristic."""

    def __dealloc__(self):
        free(self.menu_memory.data)

    cdef int adopt(self, Model real) except -1:
        Planner.adopt(self, real)
        require(&self.menu_memory, real.action_count * sizeof(int))
        self.menu = <int*>self.menu_memory.data
        self.menu_size = real.legal(self.menu)
        return 0

    cdef int specialise(self, dict settings) except -1:
        self.configure(Score(), True, {})
        self.settings = settings
        return 0

    @property
    def name(self):
        return type(self).__name__


cdef class Random(Planner):
    """Any action, with no search. Given a heuristic, it values that one move."""

    cdef bint values_its_move

    def __init__(self, heuristic=None, *, idle=False):
        self.configure(Score() if heuristic is None else heuristic, idle, {})
        self.values_its_move = heuristic is not None
        if heuristic is None:
            del self.settings["heuristic"]

    @property
    def name(self):
        return super().name if self.values_its_move else "Random"

    cdef int search(self) except -1 nogil:
        if self.values_its_move:
            self.play(self.choice)
            self.worth = self.values[self.choice] = self.evaluate()
        return 0


cdef class OSLA(Planner):
    """One-step look-ahead: tries each action once."""

    def __init__(self, heuristic=None, *, idle=False):
        self.configure(Distance() if heuristic is None else heuristic, idle, {})

    cdef int search(self) except -1 nogil:
        cdef int index, action, ties = 0, count = self.list_options()
        cdef int offset = random_below(&self.rng, count)  # so that a short budget favours none
        for index in range(count):
            if not affords(&self.meter, 1):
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
