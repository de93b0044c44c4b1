"""An arbitrator that learns, within an episode, which voices are doing well."""

import dataclasses
import math
import operator
from collections.abc import Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.arbitrators import Arbitrator, trusted
from edsgym.agents.ensemble.budget import BudgetLeft
from edsgym.players.voice import Voice


@dataclasses.dataclass
class _Arm:
    blame: float = 0  # its part in the last few moves
    pulls: float = 0
    payoff: float = 0

    @property
    def merit(self) -> float:
        return (self.payoff + 0.5) / (self.pulls + 1)


class Bandit(Arbitrator):
    """Moves trust and budget to the voices whose moves are followed by progress.

    Progress is a rise in score, or else a cell never visited. A voice's mean progress scales its
    confidence. Its upper confidence bound (discounted UCB) sets its share of the budget. With
    `seats`, only so many voices are heard, and every `stint` moves those with the highest bounds
    are swapped in.
    """

    BLAME_FADING = 0.6  # in a move
    UNUSED_SEAT = 0.03  # counts as so much of a move that led nowhere
    MEMORY_FADING = 0.995
    EXPLORATION = 0.3

    def __init__(self, seats: int | None = None, stint: int = 20) -> None:
        if operator.index(stint) < 1 or (seats is not None and operator.index(seats) < 1):
            raise ValueError(f"seats and stint must be above zero, not {seats!r} and {stint!r}")
        self.seats, self.stint = seats, stint
        self.reset()

    def reset(self) -> None:
        self._arms: list[_Arm] = []
        self._best_first: list[int] = []
        self._said: dict[int, Opinion] = {}
        self._visited: set[int | None] = set()
        self._score, self._moves = 0.0, 0

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left = BudgetLeft(budget)
        self._arms = self._arms or [_Arm() for _ in voices]
        self._pay(view)
        bounds = self._bounds()
        if self._moves % self.stint == 0:
            self._best_first = sorted(range(len(voices)), key=lambda place: -bounds[place])
        self._moves += 1
        present = self.present(voices, view)
        seated = sorted([place for place in self._best_first if place in present][: self.seats])
        weights = [bounds[place] ** 2 for place in seated]
        opinions = left.share_out([voices[place] for place in seated], view, weights)
        self._said = dict(zip(seated, opinions, strict=False))
        best = max(self._arms[place].merit for place in seated)
        return [trusted(said, self._arms[place].merit / best) for place, said in self._said.items()]

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        super().played(voices, action)
        for place, arm in enumerate(self._arms):
            said = self._said.get(place)
            arm.blame *= self.BLAME_FADING
            if said and said.confidence and said.action == action:
                arm.blame += 1 - self.BLAME_FADING
            elif said:
                arm.pulls += self.UNUSED_SEAT
        self._said = {}

    def _pay(self, view: View) -> None:
        progress = 1 if view.score > self._score else 0.3 * (view.cell not in self._visited)
        self._score = view.score
        self._visited.add(view.cell)
        for arm in self._arms:
            arm.pulls = arm.pulls * self.MEMORY_FADING + arm.blame
            arm.payoff = arm.payoff * self.MEMORY_FADING + arm.blame * progress

    def _bounds(self) -> list[float]:
        spread = math.log(2 + sum(arm.pulls for arm in self._arms))
        return [
            arm.merit + self.EXPLORATION * math.sqrt(spread / (arm.pulls + 1)) for arm in self._arms
        ]

    def __repr__(self) -> str:
        return f"Bandit(seats={self.seats}, stint={self.stint})"
