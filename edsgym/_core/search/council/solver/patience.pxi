"""How long the Solver may stand and think."""

from edsgym._core.model cimport NO_ACTION, Model
from edsgym._core.search.council.parameters cimport Parameters


cdef class Patience:
    """Sets a deadline for thinking, from the time for which the probe found idling to be safe."""

    cdef bint may_wait  # idling is safe for long enough to stand and think
    cdef int deadline  # the tick on which it must stop thinking
    cdef int waited  # ticks for which it has stood to think, in this episode
    cdef bint futile  # standing to think has been in vain

    cdef const Parameters* params
    cdef Model root  # the Solver's
    cdef Observer observer
    cdef Probe probe
    cdef int now
    cdef int progress_at  # the tick of the probe, or of the last step along a route
    cdef double score
    cdef int scored_at
    cdef int active_at  # the last tick on which the score changed, or it had time to think
    cdef bint is_stalled  # the other voices have long failed to score, so it has nothing to lose

    def __cinit__(self, Model root not None, Probe probe not None):
        self.params, self.observer = probe.params, probe.observer
        self.root, self.probe = root, probe

    cdef inline int ticks_left(self) noexcept nogil:
        return self.deadline - self.now

    cdef inline int safe_ticks(self) noexcept nogil:
        return self.probe.safe_until - self.now

    cdef inline bint is_hurried(self) noexcept nogil:
        cdef int safe = self.probe.safe_until - self.probe.start.steps_taken()
        if self.root.idle_action == NO_ACTION:
            return False
        return safe <= self.params.solver_safe_ticks or self.observer.momentum and not self.may_wait

    cdef void note_move(self, bint is_working) noexcept nogil:
        """Take note of a new root, and of whether the Solver has a search or a route."""
        cdef double score = self.root.score_of(self.observer.player)
        self.now = self.root.steps_taken()
        self.scored_at = self.now if score > self.score else self.scored_at
        if score != self.score or is_working and self.may_wait:
            self.score, self.active_at = score, self.now

    cdef void note_new_probe(self) noexcept nogil:
        self.is_stalled = self.now > self.active_at + self.params.solver_stall_ticks
        self.futile &= not self.is_stalled
        self.progress_at = self.now

    cdef bint starts_waiting(self) noexcept nogil:
        """Allow waiting, and say so, at the moment when the probe shows it to be safe."""
        if self.may_wait or self.futile or self.safe_ticks() <= self.params.solver_safe_ticks:
            return False
        self.may_wait, self.deadline = True, self.now
        return True

    cdef void set_deadline(self, bint is_first_try) noexcept nogil:
        """Set the deadline once the probe is done."""
        self.deadline = self.now + self.thinking_ticks(is_first_try)
        self.may_wait = self.deadline > self.now

    cdef void resume_at(self, int tick) noexcept nogil:
        """Allow more thought after a lead-in, if the level stands still."""
        self.deadline = tick + (self.thinking_ticks(False) if self.probe.is_still() else 0)

    cdef int thinking_ticks(self, bint is_first_try) noexcept nogil:
        """Where time is short it still risks a little, on its first try."""
        cdef const Parameters* params = self.params
        cdef int ticks = 0, whole = <int>(params.solver_thinking_share * self.probe.safe_until)
        if self.may_wait:
            ticks = self.safe_ticks() // params.solver_safe_divisor
        elif is_first_try and self.observer.sees_pieces(self.root):
            ticks = self.safe_ticks() // params.solver_hurried_puzzle_divisor
        elif is_first_try:
            ticks = self.safe_ticks() // params.solver_hurried_divisor
        ticks = min(ticks, whole - self.waited)
        if self.futile or ticks < 0:
            return 0
        if self.root.guesses_others:
            return min(ticks, params.solver_longest_contested_wait) if is_first_try else 0
        return ticks if self.probe.is_still() else min(ticks, params.solver_longest_moving_wait)

    cdef int chance_deadline(self) noexcept nogil:
        """Return the deadline where chance matters, as such a game is seldom a puzzle."""
        cdef int safe = self.probe.safe_until - self.progress_at
        cdef int ticks = safe // self.params.solver_chance_divisor
        if not (self.is_stalled or self.observer.sees_pieces(self.root)):
            ticks = min(ticks, self.params.solver_longest_chance_wait)
        return self.progress_at + ticks

    cdef void allow_repair(self) noexcept nogil:
        if not self.futile:
            self.deadline = max(self.deadline, self.now + self.params.solver_repair_ticks)

    cdef void note_progress(self) noexcept nogil:
        """Put the deadline off, since a route that works shows the game to be a puzzle."""
        if self.may_wait:
            self.progress_at = self.now
            self.deadline = max(self.deadline, self.chance_deadline())
