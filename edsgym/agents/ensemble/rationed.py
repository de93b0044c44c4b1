"""Holding a voice to a part of its budget."""

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.players import Playable, as_voice
from edsgym.players.voice import Voice


class Rationed(Voice):
    """The voice gets that `fraction` of each budget, as one with slower code would."""

    def __init__(self, voice: Playable, fraction: float) -> None:
        if not (isinstance(fraction, int | float) and 0 < fraction <= 1):
            raise ValueError(f"a fraction is above 0 and at most 1, unlike {fraction!r}")
        self.voice: Voice = as_voice(voice)
        self.fraction: float = fraction

    @property
    def name(self) -> str:
        return self.voice.name

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self.voice.opinion(view, budget.part(self.fraction))

    def played(self, action: int | None) -> None:
        self.voice.played(action)

    def reset(self) -> None:
        self.voice.reset()

    def __repr__(self) -> str:
        return f"Rationed({self.voice!r}, {self.fraction!r})"
