"""A voice as a player. It is shown views of the forward model."""

from typing import Any

import numpy as np

from edsgym._core.model import Model, View
from edsgym._core.opinion import Opinion
from edsgym.game import Situation
from edsgym.players.base import Player
from edsgym.players.uniform import any_of
from edsgym.players.voice import Voice, consult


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
        if not now.game.engine_part.plannable and self.source.name == "Random":  # needs no model
            if (mask := now.game.action_mask(now.state, now.player)) is not None:
                return self.rng.choice(mask.nonzero()[0].tolist())
            return any_of(now.game.action_space, self.rng.getrandbits(64))
        played, self._parts, self._planned = now.last_action, (), ()
        if not isinstance(played, int | np.integer | None):  # known only if it is the one proposed
            proposed = self._opinion and np.array_equal(played, self._returned)
            played = self._opinion.action if self._opinion and proposed else None

        def choose(model: Model, share: float) -> int:
            nonlocal played
            view = View(model, self.rng.getrandbits(64), now.game)
            if view.over:  # a vector environment ignores this action, and resets
                return view.actions[0]
            if self._planned and self._planned[0] in view.actions:
                action, self._planned = self._planned[0], self._planned[1:]
                return action
            if self._tick is None:
                self.source.reset()
            elif view.tick != self._tick:
                known = played in self._legal and view.tick == self._tick + 1
                self.source.played(int(played) if known else None)
            self._tick, self._legal, self._opinion = view.tick, view.actions, None
            assert self.budget is not None
            if whole_turns := share < 1 and getattr(self.source, "plans_turns", False):
                share = 0 if self._parts else 1  # the first decision takes all
            self._opinion = consult(self.source, view, self.budget.part(share))
            self._planned = self._opinion.line[1:] if whole_turns else ()
            self._parts += (self._opinion,)
            played = self._opinion.action  # within a move of several parts
            return played

        action = now.game.checked(now.game.engine_part.search(now.state, now.player, choose))
        self._returned = now.game.env_part.in_space(now.state, now.player, action)
        return action
