"""`Ensemble` makes one voice of several: it hears them, upholds their vetoes, and selects."""

import dataclasses
from collections.abc import Iterable, Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.arbitrators import Arbitrator, Central
from edsgym.agents.ensemble.selection import Selection, highest_value
from edsgym.players import Playable, voice_of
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
        self.voices = [voice_of(voice) for voice in voices]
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
        """An ensemble takes part in a move if any of its voices does."""
        return any(takes_part(voice, view) for voice in self.voices)

    def opinion(self, view: View, budget: Budget) -> Opinion:
        heard = tuple(self.arbitrator.gather(self.voices, view, budget))
        vetoes = _upheld_vetoes(heard, view)
        candidates = _admissible(heard, vetoes, view)
        chosen = self.select(tuple(candidates.values()), view)
        if not isinstance(chosen, Opinion):
            raise TypeError(f"a selection policy returns an Opinion, not {chosen!r}")
        taken = _index_of(chosen, candidates)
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


def _index_of(chosen: Opinion, candidates: dict[int, Opinion]) -> int | None:
    """Find whose opinion was chosen. A policy may give its own, in an agreeing voice's name."""
    itself = (index for index, opinion in candidates.items() if opinion is chosen)
    agreeing = (
        index
        for index, opinion in candidates.items()
        if (opinion.voice, opinion.action) == (chosen.voice, chosen.action)
    )
    return next(itself, next(agreeing, None))


def _upheld_vetoes(opinions: Sequence[Opinion], view: View) -> frozenset[int]:
    """Uphold all the voices' vetoes, or none if together they would leave no action."""
    vetoes = frozenset[int]().union(*(opinion.vetoes for opinion in opinions))
    return frozenset() if vetoes and vetoes.issuperset(view.actions) else vetoes


def _admissible(
    opinions: Sequence[Opinion], vetoes: frozenset[int], view: View
) -> dict[int, Opinion]:
    """Find the opinions to select from, by their indices among those heard.

    Voices that abstain are left out, unless all do.
    """
    allowed = {
        index: amended
        for index, opinion in enumerate(opinions)
        if (amended := _without_vetoed(opinion, vetoes, view) if vetoes else opinion)
    }
    if not allowed:
        action = view.choice([action for action in view.actions if action not in vetoes])
        return {0: Opinion(action, confidence=0)}
    return {index: opinion for index, opinion in allowed.items() if opinion.confidence} or allowed


def _without_vetoed(opinion: Opinion, vetoes: frozenset[int], view: View) -> Opinion | None:
    """A voice whose action is vetoed falls back on the best other that it valued."""
    values = opinion.values_among(set(view.actions) - vetoes)
    if opinion.action not in vetoes:
        return dataclasses.replace(opinion, values=values)
    if not values:
        return None
    action = max(values, key=values.__getitem__)
    return dataclasses.replace(opinion, action=action, value=values[action], values=values)
