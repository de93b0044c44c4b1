"""The Survivor, which vetoes risky actions."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, Touch
from edsgym._core.rng cimport random_below, random_word


cdef enum:
    ESCAPES = 3  # searches for one, in each future
    ESCAPE_EFFORT = 3  # moves that a search may try, for each move of the escape


cdef struct Tally:
    int action
    int killed  # in trials of one step
    double trapped  # in deep trials
    bint loses_later  # what it sets going loses the game


cdef class Survivor(Specialist):
    """Survivor(*, depth=10, tolerance=0.02, opponents=None, **parameters)\n--\n
    Estimates each action's risk, and vetoes those that exceed the least by `tolerance`.

    The risk is the share of sampled futures in which no way is found to live for `depth` moves.
    An action's value is its chance to survive. The voice abstains from the choice itself.
    """

    cdef StatePool pool
    cdef Buffer tallies
    cdef int effort, deaths
    cdef int pace  # the longest step that the avatar has been seen to take, in pixels
    cdef int hold_ticks, held_ticks  # for each move of an escape: at most, and now

    PARAMETERS = tuning.parameters_of("survivor")

    def __init__(self, *, opponents=None, **parameters):
        self.specialise("survivor", parameters, opponents, ("depth", "tolerance"))

    def __dealloc__(self):
        free(self.tallies.data)

    cdef int forget(self) except -1:
        self.pool, self.pace, self.usual_steps = StatePool(), 0, 0
        return 0

    cdef frozenset vetoes(self):
        return self.valued_below(self.worth - self.params.survivor_tolerance)

    cdef int search(self) except -1 nogil:
        cdef int index, rounds = 0, count = self.legal_count
        require(&self.tallies, count * sizeof(Tally))
        cdef Tally* tallies = <Tally*>self.tallies.data
        for index in range(count):
            tallies[index] = Tally(self.legal_actions[index], 0, 0, False)
        self.confidence = self.deaths = 0
        self.hold_ticks = self.affordable_hold()
        while count > 1 and (rounds < self.params.survivor_calm_rounds or self.deaths):
            if not self.try_each(tallies, count):
                break
            rounds += 1
            for index in range(count if rounds == 1 else 0):
                tallies[index].loses_later = self.loses_later(tallies[index].action)
            self.conclude(tallies, count, rounds)
        if self.deaths:
            self.note_steps()
        return 0

    cdef int affordable_hold(self) noexcept nogil:
        """Return the ticks that the avatar takes to cross a cell, as far as the budget allows."""
        cdef int ticks = self.root.cell_size // self.pace if self.pace else 1
        cdef double escapes = self.params.survivor_least_escapes * self.legal_count
        cdef double affordable = self.expected_steps() / (escapes * self.params.survivor_depth)
        return <int>max(1, min(ticks, self.params.survivor_longest_hold, affordable))

    cdef bint try_each(self, Tally* tallies, int count) except -1 nogil:
        """Play one round, in which all actions get the same seeds. Return False if cut short."""
        cdef int trial, index
        cdef uint64_t seed
        for trial in range(1 + self.params.survivor_quick_trials):
            seed = random_word(&self.rng)
            for index in range(count):
                if not affords(&self.budget, 1):
                    return False
                self.restart_with(seed)
                self.play(tallies[index].action)
                self.note_pace()
                if trial:
                    tallies[index].killed += self.is_dead()
                else:
                    tallies[index].trapped += self.risk_after(tallies[index].action)
        return True

    cdef bint loses_later(self, int action) except -1 nogil:
        """Say whether it sets going something that loses the game from afar, unlike idling."""
        cdef uint64_t seed = random_word(&self.rng)
        cdef int idle = self.root.idle_action
        if idle in (NO_ACTION, action) or self.root.guesses_others:
            return False
        if not self.loses_from_afar(action, seed):
            return False
        return not self.loses_from_afar(idle, seed) and affords(&self.budget, 1)

    cdef bint loses_from_afar(self, int action, uint64_t seed) except -1 nogil:
        """Say whether the game is lost, untouched, after the action. A mere walk is not watched."""
        cdef const Touch* touches = NULL
        cdef int index, ticks = self.params.survivor_watch_ticks
        self.restart_with(seed)
        while self.depth < ticks and affords(&self.budget, 1) and not self.state.ended():
            self.play(self.root.idle_action if self.depth else action)
            if self.depth == 1 and self.distance_gone() and not self.state.touches(&touches):
                break
        for index in range(self.state.touches(&touches)):
            if not touches[index].fired:
                return False
        return self.state.outcome_of(self.player) == LOSS

    cdef inline int distance_gone(self) noexcept nogil:
        return pixels_between(self.root.place_of(self.player), self.state.place_of(self.player))

    cdef inline void note_pace(self) noexcept nogil:
        cdef int distance = self.distance_gone()
        if distance <= self.root.cell_size:
            self.pace = max(self.pace, distance)

    cdef double risk_after(self, int action) except -1 nogil:
        """Return the risk in this future. A slow avatar holds each move, to look further ahead."""
        self.pool.put(1, self.state)
        self.held_ticks = self.hold_ticks
        cdef double far = self.try_escapes(action)
        if not far or self.hold_ticks == 1:
            return far
        self.held_ticks = 1
        return max(self.try_escapes(action), far * self.params.survivor_held_risk_weight)

    cdef double try_escapes(self, int action) except -1 nogil:
        """Return the risk after a few short searches, so that no dead end takes all the effort."""
        cdef int _
        for _ in range(ESCAPES):
            self.pool.get(1, self.state)
            self.effort = ESCAPE_EFFORT * self.params.survivor_depth
            if self.escapes(1, action):
                return 0
            if self.effort > 0:
                return 1
        return self.params.survivor_unknown_risk

    cdef inline bint is_dead(self) noexcept nogil:
        cdef bint dead = self.state.outcome_of(self.player) == LOSS
        self.deaths += dead
        return dead

    cdef bint escapes(self, int depth, int last_action) except -1 nogil:
        """Search depth first for a way to live on, with a leaning to keep going straight."""
        if self.state.ended() or depth >= self.params.survivor_depth:
            return not self.is_dead()
        cdef int _, index, action, count = self.list_options()
        cdef int first = random_below(&self.rng, count)
        if random_word(&self.rng) & 1:
            for index in range(count):
                first = index if self.options[index] == last_action else first
        self.pool.put(depth, self.state)
        for index in range(count):
            if self.effort <= 0 or not affords(&self.budget, 1):
                return False
            if index:
                self.pool.get(depth, self.state)
                self.list_options()
            action = self.options[(first + index) % count]
            self.effort -= 1
            for _ in range(self.held_ticks):
                if affords(&self.budget, 1) and not self.state.ended():
                    self.play(action)
            if self.escapes(depth + 1, action):
                return True
        return False

    cdef void conclude(self, const Tally* tallies, int count, int rounds) noexcept nogil:
        cdef int index
        cdef double risk, quick_trials = self.params.survivor_quick_trials
        for index in range(count):
            risk = max(tallies[index].trapped, tallies[index].killed / quick_trials) / rounds
            risk = max(risk, self.params.survivor_delayed_risk * tallies[index].loses_later)
            self.values[tallies[index].action] = 1 - risk
        for index in range(count):
            if self.values[tallies[index].action] > self.values[self.choice]:
                self.choice = tallies[index].action
        self.worth = self.values[self.choice]
