"""A voice that stands for another."""

from edsgym._core.model import View
from edsgym.players import Playable, as_voice
from edsgym.players.voice import Voice, takes_part


class Wrapped(Voice):
    """Passes everything on to its `voice`, but for the `opinion` that a subclass gives."""

    def __init__(self, voice: Playable) -> None:
        self.voice: Voice = as_voice(voice)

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
