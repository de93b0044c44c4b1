"""Arbitrators that judge the voices by an appraiser."""

import dataclasses
from collections.abc import Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.appraiser import LOOKING_STEPS, Appraiser, features
from edsgym.agents.ensemble.arbitrators import Arbitrator, trusted
from edsgym.agents.ensemble.budget import BudgetLeft
from edsgym.players.voice import Voice


class Learned(Arbitrator):
    """Gives each voice budget and trust in proportion to its chance of winning the game alone."""

    def __init__(self, appraiser: Appraiser | None = None) -> None:
        if not isinstance(appraiser, Appraiser | None):
            raise TypeError(f"give an Appraiser, as from Appraiser.load(path), not {appraiser!r}")
        self.appraiser = appraiser or Appraiser.load()
        self.reset()

    def reset(self) -> None:
        self._seen: list[float] = []

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left, looking = BudgetLeft(budget), 0
        if not self._seen:
            self._seen = features(view)
            left.steps = looking = LOOKING_STEPS
        voices = list(self.present(voices, view).values())
        chances = self.appraiser.chances([voice.name for voice in voices], self._seen)
        first, *others = self._hear(voices, chances, view, left)
        return [dataclasses.replace(first, steps=first.steps + looking), *others]

    def _hear(
        self, voices: Sequence[Voice], chances: list[float], view: View, left: BudgetLeft
    ) -> list[Opinion]:
        opinions = zip(left.share_out(voices, view, chances), chances, strict=False)
        return [trusted(opinion, chance / max(chances)) for opinion, chance in opinions]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.appraiser!r})"


class Portfolio(Learned):
    """Gives the whole episode to the one voice that is likeliest to win it."""

    def _hear(
        self, voices: Sequence[Voice], chances: list[float], view: View, left: BudgetLeft
    ) -> list[Opinion]:
        return left.hear([voices[chances.index(max(chances))]], view, [1])
