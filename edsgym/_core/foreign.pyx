"""A forward model over a game written in Python."""

cimport cython
from libc.stdint cimport uint64_t

from edsgym._core.model cimport DRAW, LOSS, UNDECIDED, WIN, Model, Outcome, Place


cdef struct Standing:
    double score
    int tick
    Outcome outcome
    Place place


cdef enum:
    CELLS = 1 << 16


@cython.auto_pickle(False)
cdef class ForeignModel(Model):
    """Wraps a game with `fork(seed)`, `play(action)`, and `standing()`.

    That gives (score, tick, outcome, position), the last as a number of 32 bits. Forks are dear,
    so copies share one game until one of them is stepped.
    """

    cdef object game
    cdef bint shared
    cdef uint64_t seed
    cdef Standing standing

    def __cinit__(self, game, int action_count):
        if action_count < 1:
            raise ValueError("a game needs at least one action")
        self.game, self.shared = game, True
        self.action_count, self.cell_count = action_count, CELLS
        self.read()

    cdef int read(self) except -1:
        score, tick, outcome, position = self.game.standing()
        outcome = {None: UNDECIDED, "win": WIN, "loss": LOSS, "draw": DRAW}[outcome]
        self.standing.score, self.standing.tick, self.standing.outcome = score, tick, outcome
        self.standing.place.x, self.standing.place.y = divmod(position, <int>CELLS)
        self.standing.place.cell = self.standing.place.y
        return 0

    cdef Model twin(self):
        self.shared = True
        return ForeignModel(self.game, self.action_count)

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, ForeignModel) and other.action_count == self.action_count

    cdef int load(self, Model source) except -1 nogil:
        with gil:
            self.game, self.standing = (<ForeignModel>source).game, (<ForeignModel>source).standing
            self.shared = (<ForeignModel>source).shared = True
        return 0

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.seed, self.shared = seed, True
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if self.standing.outcome == UNDECIDED:
            with gil:
                if self.shared:
                    self.game, self.shared = self.game.fork(self.seed), False
                self.game.play(action)
                self.read()
        return 0

    cdef int steps_taken(self) noexcept nogil:
        return self.standing.tick

    cdef bint ended(self) noexcept nogil:
        return self.standing.outcome != UNDECIDED

    cdef double score_of(self, int player) noexcept nogil:
        return self.standing.score

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return self.standing.outcome

    cdef Place place_of(self, int player) noexcept nogil:
        return self.standing.place
