"""What every planner does around its search."""

from libc.math cimport NAN, isnan
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION, Component, Model, View, expect_idle, is_abstract
from edsgym._core.rng cimport random_below, random_word

import copy
import pkgutil

from edsgym._core.model import PythonModel
from edsgym._core.opinion import UNSURE, Opinion


cdef enum:
    LONGEST_LINE = 64  # of the moves that an opinion shows


cdef int whole_number(str name, object value, int low, int high) except -1:
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
    return value


cdef class Planner(Component):
    """A planner is a compiled voice, which searches with a heuristic."""

    cdef Heuristic heuristic
    cdef bint may_idle
    cdef OpponentModel others  # or None, if they are taken to play at random
    cdef bint guided  # by the world's default policies
    cdef Model root, state  # where the search starts, and where this simulation has got to
    cdef int player
    cdef uint64_t rng
    cdef SearchBudget budget
    cdef int depth  # of `state`
    cdef double path_value  # along the way there, by a heuristic that is summed
    cdef Buffer memory
    cdef int* options  # as `list_options` left them
    cdef int[LONGEST_LINE + 1] moves  # of this simulation; the last slot takes all later ones

    # A search leaves its answer here. An action that it did not value has NaN.
    cdef int choice
    cdef double worth
    cdef double* values
    cdef double confidence
    cdef Buffer visit_memory
    cdef int64_t* visits
    cdef int[LONGEST_LINE] line
    cdef int line_length

    cdef inline void end_simulation(self) noexcept nogil:
        if self.depth:
            self.visits[self.moves[0]] += 1
        self.depth, self.path_value = 0, 0

    cdef inline int restart_with(self, uint64_t seed) except -1 nogil:
        self.end_simulation()
        self.state.load(self.root)
        self.state.reseed(seed)
        if self.others is not None:
            self.others.begin(seed)
            self.others.suppose(self.state)
        return 0

    cdef inline int restart(self) except -1 nogil:
        return self.restart_with(random_word(&self.rng))

    cdef inline int list_options(self) except -1 nogil:
        """List the legal actions, less the idle one unless it is allowed or there is no other."""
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
        if self.budget.legal_actions != NULL:
            action = legal_stand_in(self.state, action, self.budget.legal_actions)
        self.moves[min(self.depth, <int>LONGEST_LINE)] = action
        if self.root.player_count == 1 and self.others is None:
            self.state.advance(action)
        else:
            self.play_among_others(action)
        self.depth += 1
        if self.heuristic.summed:
            self.path_value += self.heuristic.value(self.state, self.depth)
        return spend_on(self.state, &self.budget)

    cdef inline void keep_line(self) noexcept nogil:
        """Make this simulation's moves the opinion's line."""
        self.line_length = min(self.depth, <int>LONGEST_LINE)
        memcpy(self.line, self.moves, self.line_length * sizeof(int))

    cdef inline double evaluate(self) except? -1e300 nogil:
        if self.guided:
            self.roll_out()
        if self.heuristic.summed:
            return self.path_value
        return self.heuristic.value(self.state, self.depth)

    def __dealloc__(self):
        free(self.memory.data)
        free(self.visit_memory.data)

    cdef int configure(self, heuristic, bint idle, dict settings, opponents=None) except -1:
        if self.heuristic is not None:
            raise RuntimeError("a planner is set up once; make a new one")
        self.heuristic, self.may_idle = as_heuristic(heuristic), idle
        self.settings = {"heuristic": self.heuristic, **settings, "idle": idle}
        return self.set_opponents(opponents)

    cdef int set_opponents(self, opponents) except -1:
        if opponents is not None:
            pkgutil.resolve_name(STAND_INS)(opponents)  # a mistake shows now
            self.settings["opponents"] = opponents
        return 0

    @property
    def name(self):
        return f"{type(self).__name__} {str(self.heuristic).partition('(')[0]}"

    @property
    def beliefs(self):
        """Each other player has a weight for each policy or given opponent, and last for noise."""
        return {} if self.others is None else self.others.beliefs()

    def __getstate__(self):
        state = Component.__getstate__(self)
        return state if self.others is None or self.busy else state | {"_others": self.others}

    def __setstate__(self, state):
        Component.__setstate__(self, {name: state[name] for name in state.keys() - {"_others"}})
        self.others = copy.copy(state.get("_others"))  # or a shallow copy would share it

    cdef int claim(self) except -1:
        """Mark it as busy. A search runs without the GIL, so nothing else may touch its memory."""
        if self.heuristic is None:
            raise TypeError(f"{type(self).__name__} was made without calling its __init__")
        expect_idle(self.busy, self)
        expect_idle(self.heuristic.busy, self.heuristic)
        self.busy = self.heuristic.busy = True
        return 0

    cdef void release(self) noexcept:
        self.busy = self.heuristic.busy = False

    def reset(self):
        """Forget the episode."""
        self.claim()
        try:
            self.forget()
            self.others, self.heuristic.cell_count = None, 0
        finally:
            self.release()

    def played(self, action):
        """Hear which action was really played, or None if that is not known."""
        self.claim()
        try:
            self.follow(NO_ACTION if action is None else action)
            if self.others is not None and action in range(self.others.before.action_count):
                self.others.moves[0] = action
        finally:
            self.release()

    def opinion(self, View view not None, budget):
        """Search from the view, within the budget."""
        if view.live().ended():
            raise RuntimeError("the game is over, so there is no move to choose")
        self.claim()
        try:
            start(&self.budget, budget)
            self.player, self.rng = view.player, random_word(&view.rng)
            self.heuristic.game = view._game
            self.adopt(view.live())
            with nogil:
                self.search()
            self.end_simulation()
            values = {
                action: self.values[action]
                for action in range(self.root.action_count)
                if not isnan(self.values[action])
            }
            visits = {
                action: self.visits[action]
                for action in range(self.root.action_count)
                if self.visits[action]
            }
            line = self.intended()
            if self.others is not None:
                self.note_own_moves()
            return Opinion(
                self.choice, self.worth, values, self.name, self.budget.steps, (), None,
                self.confidence, self.vetoes(), visits,
                line if line and line[0] == self.choice else (self.choice,),
            )
        except BaseException:
            self.forget()  # a search that was cut short may have left half a node
            raise
        finally:
            self.release()

    cdef int adopt(self, Model real) except -1:
        cdef int action
        if self.root is not None and self.root.accepts(real):
            self.root.load(real)
        else:
            self.root, self.state = real.clone(), real.clone()
            self.forget()
        self.model_others()
        require(&self.memory, self.root.action_count * (sizeof(double) + 2 * sizeof(int)))
        self.values = <double*>self.memory.data
        if is_abstract(real) or isinstance(real, PythonModel):  # built-in worlds take any action
            self.budget.legal_actions = <int*>(self.values + real.action_count) + real.action_count
        require(&self.visit_memory, self.root.action_count * sizeof(int64_t))
        self.visits, self.line_length, self.depth = <int64_t*>self.visit_memory.data, 0, 0
        for action in range(self.root.action_count):
            self.values[action], self.visits[action] = NAN, 0
        self.heuristic.prepare(self.root, self.player, random_word(&self.rng))
        self.restart()
        self.choice, self.worth, self.confidence = self.random_option(), 0, UNSURE
        return 0

    cdef int model_others(self) except -1:
        given = self.settings.get("opponents")
        self.guided = self.root.policy_count > 0 and self.uses_default_policies()
        if self.others is not None and not self.others.before.accepts(self.root):
            self.others = None
        if self.others is None and (self.guided or given is not None):
            self.others = OpponentModel(self.root, given)
        if self.others is not None:
            self.others.player, self.others.game = self.player, self.heuristic.game
            self.others.learn(self.root, random_word(&self.rng))
        return 0

    cdef bint uses_default_policies(self) noexcept:
        return True

    cdef int note_own_moves(self) except -1:
        """Note its own moves, so that the next search can tell what the others did meanwhile."""
        cdef int count = self.root.turn_length()
        if count == 1:
            return self.others.remember(self.root, &self.choice, 1)
        return self.others.remember(self.root, self.line, min(count, self.line_length))

    cdef frozenset vetoes(self):
        return frozenset()

    cdef tuple intended(self):
        return tuple([self.line[index] for index in range(self.line_length)])

    cdef int forget(self) except -1:
        return 0

    cdef int follow(self, int action) except -1:
        return 0

    cdef int search(self) except -1 nogil:
        return 0

    cdef int play_among_others(self, int action) except -1 nogil:
        cdef int* actions = <int*>(self.values + self.root.action_count)
        cdef bint ends_turn = self.state.turn_length() == 1
        if self.others is not None:
            self.state.advance_among(action, self.others)
            self.others.opening &= not ends_turn
            return 0
        self.state.advance(action)
        while not self.state.ended() and self.state.mover() != self.player:
            self.state.advance(actions[random_below(&self.rng, self.state.legal(actions))])
        return 0

    cdef int take_default_turn(self) except -1 nogil:
        return self.state.obey(0, self.others)

    cdef bint roll_out(self) except -1 nogil:
        """Follow the world's first policy to its horizon. Return False if the budget ends."""
        cdef int before, stops = self.root.horizon
        while not self.state.ended():
            stops -= self.state.stops()
            if stops <= 0:
                break
            if not affords(&self.budget, 1):
                return False
            before = self.state.steps_taken()
            self.take_default_turn()
            self.others.opening = False
            if self.heuristic.summed:
                self.path_value += self.heuristic.value(self.state, self.depth + 1)
            spend_up_to(&self.budget, self.state.steps_taken() - before)
        return True
