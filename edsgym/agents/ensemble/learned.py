"""These arbitrators learn which voices to trust: from past games, or within an episode."""

import dataclasses
import json
import math
import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Self

import numpy as np

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.ensemble.arbitrators import Arbitrator, BudgetLeft, weighted
from edsgym.files import StrPath, write_file
from edsgym.players.voice import Voice

FORMAT = 1
FEATURES = (
    "bias", "random", "restless", "ends", "scores", "actions",
    "npc", "portal", "resource", "movable",
)  # fmt: skip
WALK = 20  # the steps of each simulation in `features`
FEATURE_STEPS = 3 * WALK  # the most that `features` takes


def features(view: View) -> list[float]:
    """Measure a game's FEATURES, from three short simulations and its sprites' categories."""
    one, other, idle = view.copy(), view.copy(), view.copy()
    for _ in range(WALK):
        action = view.choice(view.actions)
        one.step(action)
        other.step(action)
        idle.step(view.actions[0] if view.idle_action is None else view.idle_action)
    sprites = view.sprites()
    counts = Counter(category for _, category, _, _ in sprites)
    return [
        1.0,
        float(one.sprites() != other.sprites()),
        float(idle.sprites() != sprites),
        float(one.over),
        float(one.score != view.score),
        math.log(len(view.actions) / 5),
        *(math.log1p(counts[category]) / 2 for category in FEATURES[-4:]),
    ]


def _logistic(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@dataclasses.dataclass(frozen=True)
class Appraiser:
    """Tells, from a quick look at a game, how likely each voice is to win it.

    It holds the `weights` of a logistic regression for each voice, by its name.
    """

    weights: Mapping[str, tuple[float, ...]]

    def chances(self, voices: Sequence[str], seen: Sequence[float]) -> list[float]:
        """Predict each named voice's chance of winning a game whose features are `seen`."""
        if unknown := [name for name in voices if name not in self.weights]:
            known = ", ".join(self.weights)
            raise ValueError(f"the appraiser knows {known}, but not {unknown[0]}; train another")
        logits = np.array([self.weights[name] for name in voices]) @ seen
        return [max(float(chance), 1e-6) for chance in _logistic(logits)]

    @classmethod
    def fit(cls, games: Mapping[str, Sequence[tuple[Sequence[float], bool]]]) -> Self:
        """Fit it to each voice's games, as (features, won), by Newton's method with a ridge."""
        fitted = {}
        for name, played in games.items():
            seen, won = (np.array(column, float) for column in zip(*played, strict=True))
            weights, ridge = np.zeros(len(FEATURES)), np.eye(len(FEATURES))
            for _ in range(30):
                chances = _logistic(seen @ weights)
                curvature = seen.T * (chances * (1 - chances)) @ seen + ridge
                weights += np.linalg.solve(curvature, seen.T @ (won - chances) - weights)
            fitted[name] = tuple(weights.round(3).tolist())
        return cls(fitted)

    def save(self, path: StrPath) -> None:
        """Write it as JSON, for `load`."""
        saved = {"format": FORMAT, "features": FEATURES, "weights": dict(self.weights)}
        write_file(path, json.dumps(saved, indent=1).encode() + b"\n")

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Read a saved appraiser; by default, the one that was trained on the 28 built-in games."""
        shipped = resources.files(__package__) / "appraiser.json"
        file = shipped if path is None else Path(path).expanduser()
        try:
            saved = json.loads(file.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError(
                    f"its format is {saved['format']!r}, and this version reads {FORMAT}"
                )
            weights = {name: tuple(map(float, row)) for name, row in saved["weights"].items()}
            if any(
                len(row) != len(FEATURES) or not np.isfinite(row).all() for row in weights.values()
            ):
                raise ValueError(f"each voice needs {len(FEATURES)} finite weights")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"{file} is not an appraiser that can be read: {error}") from error
        return cls(weights)


class Learned(Arbitrator):
    """Gives each voice budget and trust in proportion to its chance of winning the game alone."""

    def __init__(self, appraiser: Appraiser | None = None) -> None:
        if not isinstance(appraiser, Appraiser | None):
            raise TypeError(f"give an Appraiser, as from Appraiser.load(path), not {appraiser!r}")
        self.appraiser = appraiser or Appraiser.load()
        self.reset()

    def reset(self) -> None:
        self._features: list[float] = []

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left, feature_steps = BudgetLeft(budget), 0
        if not self._features:
            self._features = features(view)
            left.steps = feature_steps = FEATURE_STEPS
        voices = list(self.present(voices, view).values())
        chances = self.appraiser.chances([voice.name for voice in voices], self._features)
        first, *others = self._hear(voices, chances, view, left)
        return [dataclasses.replace(first, steps=first.steps + feature_steps), *others]

    def _hear(
        self, voices: Sequence[Voice], chances: list[float], view: View, left: BudgetLeft
    ) -> list[Opinion]:
        opinions = zip(left.share_out(voices, view, chances), chances, strict=False)
        return [weighted(opinion, chance / max(chances)) for opinion, chance in opinions]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.appraiser!r})"


class Portfolio(Learned):
    """Gives the whole episode to the one voice that is likeliest to win it."""

    def _hear(
        self, voices: Sequence[Voice], chances: list[float], view: View, left: BudgetLeft
    ) -> list[Opinion]:
        return left.hear([voices[chances.index(max(chances))]], view, [1])


@dataclasses.dataclass
class _Arm:
    """Holds what a `Bandit` has learnt of one voice."""

    eligibility: float = 0  # its part in the last few moves, by which it is credited
    pulls: float = 0
    reward: float = 0

    @property
    def mean_reward(self) -> float:
        return (self.reward + 0.5) / (self.pulls + 1)


class Bandit(Arbitrator):
    """Moves trust and budget to the voices whose moves are followed by progress.

    Progress is a rise in score, or else a cell never visited. A voice's mean progress scales its
    confidence. Its upper confidence bound (discounted UCB) sets its share of the budget. With
    `seats`, only so many voices are heard, and every `stint` moves those with the highest bounds
    are swapped in.
    """

    ELIGIBILITY_DECAY = 0.6  # in a move
    UNFOLLOWED_PULL = 0.03  # an opinion that is not followed counts as so much of a fruitless move
    DISCOUNT = 0.995  # of past pulls and rewards, in a move
    EXPLORATION = 0.3

    def __init__(self, seats: int | None = None, stint: int = 20) -> None:
        if operator.index(stint) < 1 or (seats is not None and operator.index(seats) < 1):
            raise ValueError(f"seats and stint must be above zero, not {seats!r} and {stint!r}")
        self.seats, self.stint = seats, stint
        self.reset()

    def reset(self) -> None:
        self._arms: list[_Arm] = []
        self._best_first: list[int] = []
        self._opinions: dict[int, Opinion] = {}
        self._visited: set[int | None] = set()
        self._score, self._moves = 0.0, 0

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        left = BudgetLeft(budget)
        self._arms = self._arms or [_Arm() for _ in voices]
        self._credit_progress(view)
        bounds = self._bounds()
        if self._moves % self.stint == 0:
            self._best_first = sorted(range(len(voices)), key=lambda index: -bounds[index])
        self._moves += 1
        present = self.present(voices, view)
        heard = sorted([index for index in self._best_first if index in present][: self.seats])
        weights = [bounds[index] ** 2 for index in heard]
        opinions = left.share_out([voices[index] for index in heard], view, weights)
        self._opinions = dict(zip(heard, opinions, strict=False))
        best = max(self._arms[index].mean_reward for index in heard)
        return [
            weighted(opinion, self._arms[index].mean_reward / best)
            for index, opinion in self._opinions.items()
        ]

    def played(self, voices: Sequence[Voice], action: int | None) -> None:
        super().played(voices, action)
        for index, arm in enumerate(self._arms):
            opinion = self._opinions.get(index)
            arm.eligibility *= self.ELIGIBILITY_DECAY
            if opinion and opinion.confidence and opinion.action == action:
                arm.eligibility += 1 - self.ELIGIBILITY_DECAY
            elif opinion:
                arm.pulls += self.UNFOLLOWED_PULL
        self._opinions = {}

    def _credit_progress(self, view: View) -> None:
        progress = 1 if view.score > self._score else 0.3 * (view.cell not in self._visited)
        self._score = view.score
        self._visited.add(view.cell)
        for arm in self._arms:
            arm.pulls = arm.pulls * self.DISCOUNT + arm.eligibility
            arm.reward = arm.reward * self.DISCOUNT + arm.eligibility * progress

    def _bounds(self) -> list[float]:
        log_pulls = math.log(2 + sum(arm.pulls for arm in self._arms))
        return [
            arm.mean_reward + self.EXPLORATION * math.sqrt(log_pulls / (arm.pulls + 1))
            for arm in self._arms
        ]

    def __repr__(self) -> str:
        return f"Bandit(seats={self.seats}, stint={self.stint})"
