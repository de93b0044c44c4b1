"""One voice in one environment: what it last saw and said, and when it must forget."""

import random

from edsgym._core.model import Model
from edsgym._core.search.opinion import Budget, Opinion
from edsgym._core.search.view import View
from edsgym.agents.voice import Voice, consult


class Mind:
    def __init__(self, voice: Voice, budget: Budget, chance: random.Random) -> None:
        self.voice, self.budget, self.chance = voice, budget, chance
        self.opinion: Opinion | None = None
        self._timeline: int | None = None
        self._tick = 0

    def choose(self, model: Model, timeline: int, share: float = 1) -> int:
        """One action of the forward model, for a share of the budget.

        `timeline` is a number that changes when the environment is reset or restored.
        """
        view = View(model, self.chance.getrandbits(64))
        if view.over:  # a vector environment ignores this action, and resets
            return view.actions[0]
        if timeline != self._timeline:
            self.voice.reset()
        elif view.tick != self._tick:
            last = self.opinion if view.tick == self._tick + 1 else None
            self.voice.played(last.action if last else None)
        self._timeline, self._tick, self.opinion = timeline, view.tick, None
        self.opinion = consult(self.voice, view, self.budget.part(share))
        return self.opinion.action
