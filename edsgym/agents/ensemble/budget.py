"""Sharing one move's budget among voices that are heard one after another."""

from collections.abc import Sequence

from edsgym._core.clock import budget_clock
from edsgym._core.model import View
from edsgym._core.opinion import CERTAIN, Budget, Opinion
from edsgym.players.voice import Voice, consult


class BudgetLeft:
    """What is left of a move's budget."""

    def __init__(self, budget: Budget) -> None:
        self.clock = budget_clock()
        self.budget, self.steps, self.started = budget, 0, self.clock()

    def offer(self, fraction: float = 1) -> Budget:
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
