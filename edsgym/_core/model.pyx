"""The forward model's defaults: one player, and no map."""

from libc.stdint cimport uint64_t


cdef class Model:
    """What planners search. A compiled world subclasses it, from `model.pxd`."""

    def __cinit__(self):
        self.player_count, self.cell_count, self.idle_action = 1, 1, NO_ACTION

    cdef Model clone(self):
        raise NotImplementedError("this forward model cannot be copied")

    cdef bint accepts(self, Model other) noexcept:
        return False

    cdef int load(self, Model source) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        return 0

    cdef int advance(self, int action) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int advance_among(self, int action, Actor others) except -1 nogil:
        cdef int player = self.mover()
        self.advance(action)
        return let_others_move(self, player, others)

    cdef int legal(self, int* actions) except -1 nogil:
        cdef int action
        for action in range(self.action_count):
            actions[action] = action
        return self.action_count

    cdef int mover(self) noexcept nogil:
        return 0

    cdef int steps_taken(self) noexcept nogil:
        return 0

    cdef bint ended(self) noexcept nogil:
        return False

    cdef double score_of(self, int player) noexcept nogil:
        return 0

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        return UNDECIDED

    cdef uint64_t digest(self) except? 0 nogil:
        with gil:
            raise NotImplementedError("this forward model has no key")

    cdef Facing facing_of(self, int player) noexcept nogil:
        return Facing(0, 0)

    cdef Place place_of(self, int player) noexcept nogil:
        return Place(0, 0, 0)

    cdef Condition condition_of(self, int player) noexcept nogil:
        return Condition(0, 0, 0, 0, NULL)

    cdef int crowding(self) noexcept nogil:
        return 0

    cdef int touches(self, const Touch** found) noexcept nogil:
        return 0

    cdef int population(self, int kind) noexcept nogil:
        return 0

    cdef Category category_of(self, int kind) noexcept nogil:
        return UNSEEN

    cdef int sightings(self, int kind, Sighting* found) noexcept nogil:
        return 0

    cdef int changes(self, Buffer* found) except -1 nogil:
        return 0

    cdef int turn_length(self) noexcept nogil:
        return 1

    cdef int advise(self, int policy, int* actions) except -1 nogil:
        with gil:
            raise NotImplementedError("this forward model has no default policy")

    cdef int obey(self, int policy, Actor others) except -1 nogil:
        cdef int[LONGEST_TURN] actions
        cdef int index, count = self.turn_length()
        self.advise(policy, actions)
        for index in range(count):
            if others is None:
                self.advance(actions[index])
            else:
                self.advance_among(actions[index], others)
        return 0

    cdef int stops(self) noexcept nogil:
        return 1

    cdef int decision_kind(self) noexcept nogil:
        return UNIQUE

    cdef int suppose(self, int player, int policy) except -1 nogil:
        return 0

    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil:
        return 0

    def key(self):
        """A number that is equal where the same moves and luck give the same future."""
        return self.digest()

    @property
    def state(self):
        """The `edsgym.State` that this model stands for."""
        return self

    def _listed(self, numbers):
        """The actions with these numbers, as a view lists them."""
        return numbers

    def observed(self, game, player):
        """The player's observation."""
        return game.observe(self.state, player)


def reseed(Model model not None, seed):
    """Give a state other random numbers, in place."""
    model.reseed(seed_word(seed))


include "view.pxi"
include "component.pxi"
include "python_model.pxi"
include "actors.pxi"
