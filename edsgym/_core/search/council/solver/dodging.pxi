"""How the Solver keeps clear of random hazards, while it thinks or follows a route."""

from libc.math cimport isnan
from libc.stdint cimport uint64_t

from edsgym._core.model cimport LOSS, NO_ACTION
from edsgym._core.rng cimport random_word


cdef enum:
    WARY_TRIALS = 24  # of each action

cdef double HURRIED_SHARE = 0.5  # of the budget, while other voices have the move to make
cdef double WARY = 0.95  # confidence, which lets a veto be heard


cdef class Dodger(Specialist):
    cdef Observer observer
    cdef bint threatened
    cdef bint guarding  # it leaves the dodging to others, and vetoes what would spoil its search

    cdef bint is_at_risk(self, int after) except -1 nogil:
        """Whether a hazard is near, or the choice and the move after it can lose."""
        cdef int _
        ration(&self.budget, 1)
        for _ in range(WARY_TRIALS):
            if self.threatened or not affords(&self.budget, 2):
                break
            self.restart()
            self.play(self.choice)
            self.observer.met_chance(self.state)
            if after != NO_ACTION and not self.state.ended():
                self.play(after)
                self.observer.met_chance(self.state)
            self.threatened = self.state.outcome_of(self.player) == LOSS
        return self.threatened

    cdef int beware(self, bint has_route) except -1 nogil:
        """Value the ways to dodge: best to idle, then to walk, and last to change something.

        If it has no route, and some action can lose, others choose among those that change nothing.
        """
        cdef Look here, there
        cdef int trial, index, action
        cdef uint64_t seed
        cdef bint lethal = False
        ration(&self.budget, HURRIED_SHARE)
        self.observer.observe(self.root, &here)
        for trial in range(WARY_TRIALS):
            seed = random_word(&self.rng)
            for index in range(self.menu_size if affords(&self.budget, self.menu_size) else 0):
                action = self.menu[index]
                self.restart_with(seed)
                self.play(action)
                if isnan(self.values[action]):
                    self.observer.observe(self.state, &there)
                    self.values[action] = 0.4 * (here.world == there.world)
                    self.values[action] += 0.1 * (action == self.root.idle_action)
                if self.state.outcome_of(self.player) == LOSS:
                    self.values[action] -= 1
                    lethal |= self.observer.met_chance(self.state)
        for index in range(self.menu_size):
            if self.values[self.menu[index]] >= 0:
                self.values[self.menu[index]] -= self.deaths_after(self.menu[index])
        for index in range(self.menu_size):
            if self.values[self.menu[index]] > self.values[self.choice]:
                self.choice = self.menu[index]
        self.worth, self.confidence = self.values[self.choice], WARY
        if lethal and not has_route:
            self.confidence, self.guarding = 0, True
        return 0

    cdef int deaths_after(self, int action) except -1 nogil:
        """With the best second move, chosen blind. The Survivor's escapes know their luck."""
        cdef int _, index, deaths, fewest = WARY_TRIALS
        for index in range(self.menu_size):
            deaths = 0
            for _ in range(WARY_TRIALS // 2):
                if not affords(&self.budget, 2):
                    return 0
                self.restart()
                self.play(action)
                self.play(self.menu[index])
                deaths += self.state.outcome_of(self.player) == LOSS
                if deaths == fewest:
                    break
            fewest = min(fewest, deaths)
            if not fewest:
                break
        return fewest

    cdef frozenset vetoes(self):
        return self.valued_below(min(0.4, self.worth)) if self.guarding else frozenset()
