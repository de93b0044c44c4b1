"""Several voices as one."""

from collections.abc import Iterable

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.arbitrators import Arbitrator, Central
from edsgym.agents.ensemble.selection import Selection, highest_value
from edsgym.agents.ensemble.vetoes import admissible, standing_vetoes
from edsgym.players import Playable, as_voice
from edsgym.players.voice import Voice, takes_part


class Ensemble(Voice):
    """The `arbitrator` shares the budget among the voices, and `select` picks an opinion.

    `select` is shown no vetoed action, and no voice that abstains unless all do.
    """

    def __init__(
        self,
        voices: Iterable[Playable],
        select: Selection = highest_value,
        arbitrator: Arbitrator | None = None,
        name: str = "Ensemble",
    ) -> None:
        if isinstance(voices, str) or not isinstance(voices, Iterable):
            raise TypeError(
                f"give the voices as a list, as in Ensemble([one, other]), not {voices!r}"
            )
        self.voices = [as_voice(voice) for voice in voices]
        if not self.voices:
            raise ValueError("an ensemble needs at least one voice")
        if len(set(map(id, self.voices))) < len(self.voices):
            raise ValueError("a voice has a memory, so it can be in an ensemble only once")
        if not callable(select):
            raise TypeError(f"select is a function such as highest_value, not {select!r}")
        if not isinstance(arbitrator, Arbitrator | None):
            raise TypeError(f"arbitrator is an object such as Central(), not {arbitrator!r}")
        self.select, self.arbitrator, self._name = select, arbitrator or Central(), name

    @property
    def name(self) -> str:
        return self._name

    @property
    def plans_turns(self) -> bool:
        """Whether a voice wants a turn's whole budget at its first decision."""
        return any(getattr(voice, "plans_turns", False) for voice in self.voices)

    def takes_part(self, view: View) -> bool:
        """Whether any of its voices does."""
        return any(takes_part(voice, view) for voice in self.voices)

    def opinion(self, view: View, budget: Budget) -> Opinion:
        heard = tuple(self.arbitrator.gather(self.voices, view, budget))
        vetoes = standing_vetoes(heard, view)
        ballot = admissible(heard, vetoes, view)
        chosen = self.select(tuple(ballot.values()), view)
        if not isinstance(chosen, Opinion):
            raise TypeError(f"a selection policy returns an Opinion, not {chosen!r}")
        taken = _place_of(chosen, ballot)
        steps = sum(opinion.steps for opinion in heard)
        # A veto or a policy may have put another action in the place of the voice's own.
        line = chosen.line if chosen.line[:1] == (chosen.action,) else (chosen.action,)
        return Opinion(
            chosen.action, chosen.value, chosen.values, self.name, steps, heard, taken,
            chosen.confidence, vetoes, chosen.visits, line,
        )  # fmt: skip

    def played(self, action: int | None) -> None:
        self.arbitrator.played(self.voices, action)

    def reset(self) -> None:
        self.arbitrator.reset()
        for voice in self.voices:
            voice.reset()

    def __repr__(self) -> str:
        select = getattr(self.select, "__name__", self.select)
        return f"Ensemble({self.voices}, {select}, {self.arbitrator})"


def _place_of(chosen: Opinion, ballot: dict[int, Opinion]) -> int | None:
    """A policy may return one of the opinions, or its own in the name of a voice that agrees."""
    itself = (place for place, opinion in ballot.items() if opinion is chosen)
    agreeing = (
        place
        for place, opinion in ballot.items()
        if (opinion.voice, opinion.action) == (chosen.voice, chosen.action)
    )
    return next(itself, next(agreeing, None))
