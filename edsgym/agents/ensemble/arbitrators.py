"""Arbitrators: each decides which voices are heard on a move, and with how much of the budget."""

import dataclasses
import numbers
from collections.abc import Iterable, Sequence

from edsgym._core.model import View
from edsgym._core.opinion import CERTAIN, Budget, Opinion
from edsgym.agents.ensemble.budget import BudgetLeft
from edsgym.players.voice import Voice, consult, takes_part


class Arbitrator:
    """Shares an ensemble's budget among its voices. A subclass needs only `gather`."""

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        """The opinions to select from on this move."""
        raise NotImplementedError

    def present(self, voices: Sequence[Voice], view: View) -> dict[int, Voice]:
        """The voices that take part in this move, by their places. If none does, all of them."""
        willing = {place: voice for place, voice in enumerate(voices) if takes_part(voice, view)}
        return willing or dict(enumerate(voices))

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        """Tell the voices which action was really played."""
        for voice in voices:
            voice.played(action)

    def reset(self) -> None:
        """Forget the episode."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def trusted(opinion: Opinion, trust: float) -> Opinion:
    """Scale its confidence, unless it is certain."""
    if opinion.confidence == CERTAIN:
        return opinion
    return dataclasses.replace(opinion, confidence=opinion.confidence * trust)


class InTurn(Arbitrator):
    """Hears the voices in order, and no more of them once one is certain.

    Each is offered its fraction, in `offers`, of the budget that those before it have left.
    """

    def __init__(self, offers: Iterable[float]) -> None:
        self.offers = tuple(offers)
        if not all(isinstance(offer, numbers.Real) and 0 < offer <= 1 for offer in self.offers):
            raise ValueError(f"each offer is above 0 and at most 1, unlike {self.offers}")

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        if len(voices) != len(self.offers):
            raise ValueError(f"{self!r} needs an offer for each of the {len(voices)} voices")
        present = self.present(voices, view)
        offers = [self.offers[place] for place in present]
        return BudgetLeft(budget).hear(list(present.values()), view, offers)

    def __repr__(self) -> str:
        return f"InTurn({list(self.offers)})"


class Central(Arbitrator):
    """Hears every voice on every move, each with an equal share of the budget."""

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        voices = list(self.present(voices, view).values())
        if budget.ms is None:
            return [consult(voice, view, budget.part(1 / len(voices))) for voice in voices]
        left = BudgetLeft(budget)  # a share of what is left, so that overruns do not add up
        return [
            consult(voice, view, left.offer(1 / (len(voices) - heard)))
            for heard, voice in enumerate(voices)
        ]


class Asynchronous(Arbitrator):
    """Hears one voice a move, with the whole budget, and idles until all have spoken.

    Each voice plans on the state as it will be after the remaining idle moves. If idling looks
    fatal, or is not possible, the first voice's move is played at once.
    """

    TRIALS = 5

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._heard: dict[int, Opinion] = {}

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left, present = BudgetLeft(budget), self.present(voices, view)
        first, *_ = present
        speaker, *waiting = [place for place in present if place not in self._heard] or [first]
        future, steps = self._after_idling(view, len(waiting))
        left.steps = steps
        budget = left.offer()
        if future is None:
            self._heard = {}
            return [consult(voices[first], view, budget)]
        latest = consult(voices[speaker], future, budget)
        if waiting:
            assert view.idle_action is not None
            self._idle = view.idle_action
            self._heard[speaker] = dataclasses.replace(latest, steps=0)  # paid for on this move
            return [Opinion(view.idle_action, voice="waiting", steps=latest.steps + steps)]
        opinions, self._heard = (self._heard | {speaker: latest}).values(), {}
        return [opinion for opinion in opinions if opinion.action in view.actions]

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        if action is None or (self._heard and action != self._idle):  # their plans are void
            self.reset()
        if not self._heard:  # the voices have planned as if the idle moves were already made
            super().played(voices, action)

    def _after_idling(self, view: View, moves: int) -> tuple[View | None, int]:
        """The state after so many idle moves, unless that is unsafe, and the steps spent."""
        steps = 0
        for _ in range(moves):
            if view.idle_action is None or view.idle_action not in view.actions:
                return None, steps
            for _ in range(self.TRIALS):
                trial = view.copy()
                trial.step(view.idle_action)
                steps += 1
                if trial.over:
                    return None, steps
            view = trial
        return view, steps
