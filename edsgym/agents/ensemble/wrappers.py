"""These voices wrap another voice, to change when it is heard or how much budget it gets."""

import operator

from edsgym._core.model import View
from edsgym._core.opinion import ABSTAINING, Budget, Opinion
from edsgym.players import Playable, voice_of
from edsgym.players.voice import Voice, consult, takes_part


class VoiceWrapper(Voice):
    """Passes everything on to its `voice`, except the `opinion` that a subclass gives."""

    def __init__(self, voice: Playable) -> None:
        self.voice: Voice = voice_of(voice)

    @property
    def name(self) -> str:
        return self.voice.name

    @property
    def plans_turns(self) -> bool:
        return getattr(self.voice, "plans_turns", False)

    def takes_part(self, view: View) -> bool:
        return takes_part(self.voice, view)

    def played(self, action: int | None) -> None:
        self.voice.played(action)

    def reset(self) -> None:
        self.voice.reset()


class Occasional(VoiceWrapper):
    """Switches a voice off while it has nothing to add.

    Each time that the voice abstains or is overruled, it sits out for twice as many moves, up to
    `longest`. Meanwhile it abstains at no cost.
    """

    def __init__(self, voice: Playable, longest: int = 15) -> None:
        if operator.index(longest) < 0:
            raise ValueError(f"longest must be a whole number from 0 up, not {longest!r}")
        super().__init__(voice)
        self.longest = longest
        self._last_opinion: Opinion | None = None
        self._pause = self._moves_to_skip = 0

    def opinion(self, view: View, budget: Budget) -> Opinion:
        if self._moves_to_skip:
            self._moves_to_skip -= 1
            return Opinion(view.choice(view.actions), voice=self.name, confidence=ABSTAINING)
        self._last_opinion = consult(self.voice, view, budget)
        return self._last_opinion

    def played(self, action: int | None) -> None:
        super().played(action)
        opinion, self._last_opinion = self._last_opinion, None
        if opinion:
            followed = opinion.confidence and opinion.action == action
            self._pause = 0 if followed else min(2 * self._pause + 1, self.longest)
            self._moves_to_skip = self._pause

    def reset(self) -> None:
        super().reset()
        self._last_opinion, self._pause, self._moves_to_skip = None, 0, 0

    def __repr__(self) -> str:
        return f"Occasional({self.voice!r}, longest={self.longest})"


class Rationed(VoiceWrapper):
    """Holds a voice to a `fraction` of each budget, as if its code were slower."""

    def __init__(self, voice: Playable, fraction: float) -> None:
        if not (isinstance(fraction, int | float) and 0 < fraction <= 1):
            raise ValueError(f"a fraction is above 0 and at most 1, unlike {fraction!r}")
        super().__init__(voice)
        self.fraction: float = fraction

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self.voice.opinion(view, budget.part(self.fraction))

    def __repr__(self) -> str:
        return f"Rationed({self.voice!r}, {self.fraction!r})"
