"""Arbitrators decide which voices are heard on a move, and with how much of the budget."""

import dataclasses
import numbers
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Event

from edsgym._core.clock import budget_clock
from edsgym._core.model import View
from edsgym._core.opinion import CERTAIN, Budget, Opinion
from edsgym._core.search.planners import HALTS
from edsgym.players.voice import Voice, consult, takes_part


class BudgetLeft:
    """Tracks what is left of a move's budget while voices are heard one after another."""

    def __init__(self, budget: Budget) -> None:
        self.clock = budget_clock()
        self.budget, self.steps, self.started = budget, 0, self.clock()

    def offer(self, fraction: float = 1) -> Budget:
        """Return that fraction of what is left."""
        if self.budget.ms is not None:
            left = 1 - (self.clock() - self.started) * 1000 / self.budget.ms
            return self.budget.part(fraction * left)
        assert self.budget.steps is not None
        return Budget(steps=max(1, self.budget.steps - self.steps)).part(fraction)

    def share_out(
        self, voices: Sequence[Voice], view: View, weights: Sequence[float]
    ) -> list[Opinion]:
        """Hear each voice for its weight's share of what is left."""
        offers = [weight / sum(weights[index:]) for index, weight in enumerate(weights)]
        return self.hear(voices, view, offers)

    def hear(self, voices: Sequence[Voice], view: View, offers: Sequence[float]) -> list[Opinion]:
        """Offer each voice its fraction of what is left, until one is certain."""
        opinions = []
        for voice, fraction in zip(voices, offers, strict=True):
            opinions.append(consult(voice, view, self.offer(fraction)))
            self.steps += opinions[-1].steps
            if opinions[-1].confidence == CERTAIN:
                break
        return opinions


class Arbitrator:
    """Shares an ensemble's budget among its voices. A subclass needs only `gather`."""

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        """Hear some or all of the voices, and return the opinions to select from on this move."""
        raise NotImplementedError

    def present(self, voices: Sequence[Voice], view: View) -> dict[int, Voice]:
        """Return the voices that take part in this move, by index; or all, if none does."""
        taking_part = {
            index: voice for index, voice in enumerate(voices) if takes_part(voice, view)
        }
        return taking_part or dict(enumerate(voices))

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        """Tell the voices which action was really played."""
        for voice in voices:
            voice.played(action)

    def reset(self) -> None:
        """Forget the episode."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def weighted(opinion: Opinion, weight: float) -> Opinion:
    """Scale an opinion's confidence by the weight, unless it is certain."""
    if opinion.confidence == CERTAIN:
        return opinion
    return dataclasses.replace(opinion, confidence=opinion.confidence * weight)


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
        offers = [self.offers[index] for index in present]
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

    TRIALS = 5  # of each idle move, none of which may end the game

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._heard: dict[int, Opinion] = {}

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left, present = BudgetLeft(budget), self.present(voices, view)
        first, *_ = present
        speaker, *waiting = [index for index in present if index not in self._heard] or [first]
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
        if action is None or (self._heard and action != self._idle):  # their plans no longer hold
            self.reset()
        if not self._heard:  # the voices have planned as if the idle moves were already made
            super().played(voices, action)

    def _after_idling(self, view: View, moves: int) -> tuple[View | None, int]:
        """Return the view after so many idle moves, or None if unsafe, and the steps spent."""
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


class Parallel(Arbitrator):
    """Hears all voices at once, each with the whole budget.

    Compiled voices search without the GIL, so with a core for each a move takes as long as one
    voice does. A budget of steps gives the same moves as it would on one thread.
    """

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        voices, halt = list(self.present(voices, view).values()), Event()
        views = [view.copy() for _ in voices]  # drawn here, in a fixed order
        halts = (*HALTS.get(), halt)  # an ensemble around this one may stop it too
        context = copy_context()  # a new thread starts with none of the caller's
        context.run(HALTS.set, halts)

        def hear(voice: Voice, view: View) -> Opinion:
            return context.copy().run(consult, voice, view, budget)

        with ThreadPoolExecutor(len(voices)) as pool:
            try:
                return list(pool.map(hear, voices, views))
            finally:
                halt.set()
