"""Holding a voice to a part of its budget."""

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.wrapped import Wrapped
from edsgym.players import Playable


class Rationed(Wrapped):
    """The voice gets that `fraction` of each budget, as one with slower code would."""

    def __init__(self, voice: Playable, fraction: float) -> None:
        if not (isinstance(fraction, int | float) and 0 < fraction <= 1):
            raise ValueError(f"a fraction is above 0 and at most 1, unlike {fraction!r}")
        super().__init__(voice)
        self.fraction: float = fraction

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self.voice.opinion(view, budget.part(self.fraction))

    def __repr__(self) -> str:
        return f"Rationed({self.voice!r}, {self.fraction!r})"
