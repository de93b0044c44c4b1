"""Arbitrators: each decides which voices are heard on a move, and with how much of the budget."""

import dataclasses
from collections.abc import Sequence
from time import thread_time

from edsgym._core.search.opinion import Budget, Opinion
from edsgym._core.search.view import View
from edsgym.agents.voice import Voice, consult


class Arbitrator:
    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        """The opinions to select from on this move."""
        raise NotImplementedError

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        for voice in voices:
            voice.played(action)

    def reset(self) -> None:
        """Forget the episode."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Central(Arbitrator):
    """Hears every voice on every move, each with an equal share of the budget."""

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        started = thread_time()
        opinions = []
        for heard, voice in enumerate(voices):
            share = 1 / len(voices)
            if budget.ms is not None:  # a share of what is left, so that overruns do not add up
                share = (1 - (thread_time() - started) * 1000 / budget.ms) / (len(voices) - heard)
            opinions.append(consult(voice, view, budget.part(share)))
        return opinions


class Asynchronous(Arbitrator):
    """Hears one voice a move, with the whole budget, and idles until all have spoken.

    Each voice plans on the state as it will be after the remaining idle moves. If idling looks
    fatal, or is not possible, the first voice's move is played at once.
    """

    TRIALS = 5

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._heard: list[Opinion] = []

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        started = thread_time()
        future, steps = self._after_idling(view, len(voices) - len(self._heard) - 1)
        if budget.steps is not None:
            budget = Budget(steps=max(1, budget.steps - steps))
        elif budget.ms is not None:
            budget = budget.part(1 - (thread_time() - started) * 1000 / budget.ms)
        if future is None:
            self._heard = []
            return [consult(voices[0], view, budget)]
        latest = consult(voices[len(self._heard)], future, budget)
        if len(self._heard) + 1 < len(voices):
            assert view.idle_action is not None
            self._heard.append(dataclasses.replace(latest, steps=0))  # paid for on this move
            return [Opinion(view.idle_action, voice="waiting", steps=latest.steps + steps)]
        opinions, self._heard = [*self._heard, latest], []
        return [opinion for opinion in opinions if opinion.action in view.actions]

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        if action is None:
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
