"""Switching a voice off while it has nothing to add."""

import operator

from edsgym._core.model import View
from edsgym._core.opinion import ABSTAINING, Budget, Opinion
from edsgym.agents.ensemble.wrapped import Wrapped
from edsgym.players import Playable
from edsgym.players.voice import consult


class Occasional(Wrapped):
    """Each time that the voice abstains or is overruled, it sits out for twice as many moves.

    Meanwhile it abstains at no cost. It never sits out for more than `longest` moves.
    """

    def __init__(self, voice: Playable, longest: int = 15) -> None:
        if operator.index(longest) < 0:
            raise ValueError(f"longest must be a whole number from 0 up, not {longest!r}")
        super().__init__(voice)
        self.longest = longest
        self._said: Opinion | None = None
        self._rest = self._waiting = 0

    def opinion(self, view: View, budget: Budget) -> Opinion:
        if self._waiting:
            self._waiting -= 1
            return Opinion(view.choice(view.actions), voice=self.name, confidence=ABSTAINING)
        self._said = consult(self.voice, view, budget)
        return self._said

    def played(self, action: int | None) -> None:
        super().played(action)
        said, self._said = self._said, None
        if said:
            heeded = said.confidence and said.action == action
            self._waiting = self._rest = 0 if heeded else min(2 * self._rest + 1, self.longest)

    def reset(self) -> None:
        super().reset()
        self._said, self._rest, self._waiting = None, 0, 0

    def __repr__(self) -> str:
        return f"Occasional({self.voice!r}, longest={self.longest})"
