"""The forward model of a state that is written in Python, for a search that plays every seat."""

cimport cython
from libc.stdint cimport uint64_t

from edsgym._core.rng cimport random_word, scramble

import io
import pickle
import pkgutil
from types import FunctionType, ModuleType


class _Contents(pickle.Pickler):
    """Writes out what an object holds, to be compared and never read back."""

    def persistent_id(self, part):
        return id(part) if isinstance(part, (type, FunctionType, ModuleType)) else None


cdef bytes contents_of(object thing):
    file = io.BytesIO()
    _Contents(file).dump(thing)
    return file.getvalue()


cdef uint64_t digest_observation(object seen) except? 0:
    cdef uint64_t digest = 0
    if isinstance(seen, (dict, list, tuple)):
        for part in seen.values() if isinstance(seen, dict) else seen:
            digest = scramble(digest + digest_observation(part))
        return digest
    return digest_key(seen.tobytes() if hasattr(seen, "tobytes") else seen)


cdef Model all_players_model(object state, int first, int player_count, int action_count):
    """Of those who move at once in `state`, the player `first` chooses first."""
    cdef AllPlayersModel model = AllPlayersModel()
    plain = pkgutil.resolve_name("edsgym.state:State").seen_by, Model.seen_by
    model.game_state, model.shared, model.first = state, True, first
    model.player_count, model.action_count = player_count, action_count
    model.conceals = model.has_secrets = type(state).seen_by not in plain
    model.read()
    return model


@cython.final
cdef class AllPlayersModel(Model):
    """Those who move at once choose one at a time, and see nothing until all have chosen.

    A step reads only who moves next. All else is read on request, so scores come by `standings`.
    """

    cdef object game_state
    cdef tuple waiting, chosen  # the movers, and the actions of those who have had their turn
    cdef bint shared, has_secrets, finished
    cdef int first, chooser, ticks
    cdef uint64_t rng

    cdef int read(self) except -1:
        self.waiting, self.chosen = tuple(self.game_state.movers), ()
        self.finished, self.ticks = not self.waiting, self.game_state.tick
        if len(self.waiting) > 1:
            self.conceals = True
            if self.first in self.waiting:
                self.waiting = (self.first, *[each for each in self.waiting if each != self.first])
        return 0 if self.finished else self.call_next()

    cdef int call_next(self) except -1:
        cdef int player = self.waiting[len(self.chosen)]
        if not 0 <= player < self.player_count:
            raise GameError(f"the movers are {self.waiting}, of {self.player_count} players")
        self.chooser = player
        return 0

    cdef Model clone(self):
        cdef AllPlayersModel copy = AllPlayersModel()
        copy.player_count, copy.action_count = self.player_count, self.action_count
        copy.take(self)
        return copy

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, AllPlayersModel) and (
            (other.action_count, other.player_count) == (self.action_count, self.player_count)
        )

    cdef int load(self, Model source) except -1 nogil:
        with gil:
            self.take(<AllPlayersModel>source)
        return 0

    cdef void take(self, AllPlayersModel source) noexcept:
        self.game_state, self.shared, source.shared = source.game_state, True, True
        self.waiting, self.chosen, self.finished = source.waiting, source.chosen, source.finished
        self.first, self.chooser, self.ticks = source.first, source.chooser, source.ticks
        self.has_secrets, self.conceals = source.has_secrets, self.conceals or source.conceals

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        self.rng, self.shared = seed, True
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if not self.finished:
            with gil:
                self.apply(action)
        return 0

    cdef int apply(self, int action) except -1:
        self.chosen += (action,)
        if len(self.chosen) < len(self.waiting):
            return self.call_next()
        if self.shared:
            self.game_state, self.shared = self.game_state.copy(random_word(&self.rng) >> 1), False
        if len(self.chosen) == 1:
            self.game_state.apply(action)
        else:
            by_player = dict(zip(self.waiting, self.chosen))
            self.game_state.apply(*[by_player[player] for player in self.game_state.movers])
        return self.read()

    cdef int legal(self, int* actions) except -1 nogil:
        with gil:
            return read_legal(self.game_state, self.chooser, self.action_count, actions)

    cdef int mover(self) noexcept nogil:
        return self.chooser

    cdef int steps_taken(self) noexcept nogil:
        return self.ticks

    cdef bint ended(self) noexcept nogil:
        return self.finished

    cdef uint64_t digest(self) except? 0 nogil:
        cdef uint64_t digest
        with gil:
            digest = digest_key(self.game_state.key())
            if self.player_count == 1:  # `Plannable` may be given a position that leaves much out
                digest ^= scramble(digest_observation(self.game_state.observe(0)) + 1)
        return digest

    cdef Model for_player(self, int player):
        self.shared = True
        return PythonModel(self.game_state, player, self.player_count, self.action_count)

    cdef bint is_certain(self) except -1:
        """A state has no chance if a seed leaves no trace in its copy."""
        if self.conceals:
            return False
        one, other = self.game_state.copy(1), self.game_state.copy(2)
        try:
            return contents_of(one) == contents_of(other)
        except (pickle.PicklingError, TypeError, RuntimeError):
            return False

    cdef int standings(self, double* scores, Outcome* outcomes) except -1 nogil:
        cdef int player
        with gil:
            points, names = self.game_state.scores, self.game_state.outcomes
            for player in range(self.player_count):
                scores[player], outcomes[player] = points[player], outcome_named(names[player])
        return 0

    cdef int guess_as(self, int player, uint64_t seed) except -1 nogil:
        if not self.has_secrets:
            return self.reseed(seed)
        with gil:
            if self.game_state.outcomes[player]:  # one who is out has no view to keep
                return self.reseed(seed)
            self.game_state, self.shared = self.game_state.seen_by(player, seed >> 1), False
            return self.read()

    cdef uint64_t knowledge(self) except? 0 nogil:
        if not self.has_secrets:
            return self.digest()
        with gil:
            return digest_observation(self.game_state.observe(self.chooser))

    @property
    def state(self):
        return self.game_state.copy(random_word(&self.rng) >> 1)

    def observed(self, game, player):
        """Without the copy that `state` makes."""
        return game.observe(self.game_state, player)
