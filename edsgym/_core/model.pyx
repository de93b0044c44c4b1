"""The forward model's defaults: one player, and no map."""

from libc.stdint cimport uint64_t

import operator


cdef class Model:
    """What planners search. A compiled world subclasses it, from `model.pxd`.

    It has the members of `edsgym.State` for a game of turns, except `observe`. So a subclass that
    adds that one can be its world's state too.
    """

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
        self.ignores_seeds = True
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

    cdef Model for_all_players(self):
        return self.clone()

    cdef Model for_player(self, int player):
        return self

    cdef bint is_certain(self) except -1:
        cdef Model copy = self.clone()
        copy.reseed(0)
        return copy.ignores_seeds and not self.conceals

    cdef int standings(self, double* scores, Outcome* outcomes) except -1 nogil:
        cdef int player
        for player in range(self.player_count):
            scores[player], outcomes[player] = self.score_of(player), self.outcome_of(player)
        return 0

    cdef int guess_as(self, int player, uint64_t seed) except -1 nogil:
        return self.reseed(seed)

    cdef uint64_t knowledge(self) except? 0 nogil:
        return self.digest()

    def key(self):
        """Return a number that is equal where moves and random numbers give the same future."""
        return self.digest()

    def apply(self, action, /):
        """Play the mover's action."""
        if not 0 <= operator.index(action) < self.action_count:
            raise ValueError(f"the actions are 0 to {self.action_count - 1}, not {action}")
        self.advance(action)

    def legal_actions(self, player):
        """List the mover's legal actions. Any other player has none."""
        return listed_actions(self) if player in self.movers else ()

    def copy(self, seed=None):
        """Copy it exactly; or with `seed`, with other random numbers."""
        cdef Model copy = self.clone()
        if seed is not None:
            copy.reseed(seed_word(seed))
        return copy

    def seen_by(self, player, seed=None):
        """Copy it for a player to plan on."""
        return self.copy(seed)

    @property
    def tick(self):
        return self.steps_taken()

    @property
    def over(self):
        return self.ended()

    @property
    def movers(self):
        return () if self.ended() else (self.mover(),)

    @property
    def scores(self):
        return tuple([self.score_of(player) for player in range(self.player_count)])

    @property
    def outcomes(self):
        return tuple([outcome_name(self.outcome_of(player)) for player in range(self.player_count)])

    @property
    def turn_length(self):
        return self.turn_length()

    @property
    def is_quiet(self):
        return self.stops() > 0

    def __eq__(self, other):
        return self.key() == other.key() if type(other) is type(self) else NotImplemented

    def __hash__(self):
        return hash(self.key())

    def __deepcopy__(self, memo):
        clone = self.copy()
        clone.context = self.context  # which never changes
        return clone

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


cdef tuple listed_actions(Model model):
    cdef bytearray room = bytearray(model.action_count * sizeof(int))
    cdef int* actions = <int*><char*>room
    return model._listed(tuple([actions[index] for index in range(model.legal(actions))]))


def reseed(Model model not None, seed):
    """Give a state other random numbers, in place."""
    model.reseed(seed_word(seed))


include "view.pxi"
include "component.pxi"
include "comparing.pxi"
include "copying.pxi"
include "python_model.pxi"
include "all_players_model.pxi"
include "actors.pxi"
