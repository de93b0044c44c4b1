"""A voice as a player. It is shown views of the forward model."""

from typing import Any

import numpy as np

from edsgym._core.model import Model, View
from edsgym._core.opinion import Opinion
from edsgym.game import Situation
from edsgym.players.base import Player
from edsgym.players.uniform import any_of
from edsgym.players.voice import Voice, consult

_WHOLE = (int, np.integer, type(None))


class VoicePlayer(Player):
    """Asks its voice for each decision of a move, and tells it what was really played."""

    source: Voice
    acts_when_over = True
    _opinion: Opinion | None = None  # on the last decision
    _tick: int | None = None  # of the last search
    _returned: Any = None
    _legal: tuple[int, ...] = ()
    _parts: tuple[Opinion, ...] = ()  # of the last move
    _planned: tuple[int, ...] = ()  # the rest of a turn that the voice has planned whole

    def as_voice(self) -> Voice:
        return self.source

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        if len(parts := self._parts) < 2 or not whole_move:
            return self._opinion
        line, steps = tuple(each.action for each in parts), sum(each.steps for each in parts)
        return Opinion(line[0], voice=self.name, steps=steps, heard=parts, line=line)

    def reset(self) -> None:
        self._tick, self._planned = None, ()

    def act(self, now: Situation, observation: Any = None) -> Any:
        game, state, player, _, played = now
        if not game.engine_part.plannable and self.source.name == "Random":  # needs no model
            if (mask := game.action_mask(state, player)) is not None:
                return self.rng.choice(mask.nonzero()[0].tolist())
            return any_of(game.action_space, self.rng.getrandbits(64))
        self._parts = self._planned = ()
        if not isinstance(played, _WHOLE):  # known only if it is the one proposed
            proposed = self._opinion and np.array_equal(played, self._returned)
            played = self._opinion.action if self._opinion and proposed else None

        def choose(model: Model, share: float) -> int:
            nonlocal played
            view, voice = View(model, self.rng.getrandbits(64), game), self.source
            actions, tick = view.actions, view.tick
            if view.over:  # a vector environment ignores this action, and resets
                return actions[0]
            if self._planned and self._planned[0] in actions:
                action, self._planned = self._planned[0], self._planned[1:]
                return action
            if self._tick is None:
                voice.reset()
            elif tick != self._tick:
                known = played in self._legal and tick == self._tick + 1
                voice.played(int(played) if known else None)
            self._tick, self._legal, self._opinion = tick, actions, None
            assert self.budget is not None
            if whole_turns := share < 1 and getattr(voice, "plans_turns", False):
                share = 0 if self._parts else 1  # the first decision takes all
            self._opinion = opinion = consult(voice, view, self.budget.part(share))
            self._planned = opinion.line[1:] if whole_turns else ()
            self._parts += (opinion,)
            played = opinion.action  # within a move of several parts
            return played

        action = game.checked(game.engine_part.search(state, player, choose))
        self._returned = game.env_part.in_space(state, player, action)
        return action
