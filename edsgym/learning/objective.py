"""What a learner is rewarded for, with a horizon and a scale of points that fit the game."""

import math
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.network.inference import add_advantages
from edsgym.train_config import Config

# In steps, as in discount = 1 - 1 / horizon. Haste does a win no harm, but it can cost points.
SHORTEST_HORIZONS = {"win": 1 / 0.015, "score": 400}
LONGEST_HORIZON = 1000  # with no discount at all, a learner puts everything off
HORIZON_TO_LENGTH = 0.5
QUICK_WINS = 0.2  # a quantile; the mean would grow with dawdling, which a long horizon permits
SHORT_LAMBDA = 0.85
SHORTEST_TRACE, TRACE_TO_HORIZON = 20, 0.12  # of the long one, as in lambda = 1 - 1 / trace
HORIZON_TO_STRETCH, LONGEST_STRETCH = 125, 4
REMEMBERED = 200  # episodes, and rollouts


class Objective:
    """The horizon follows the length of the quicker wins, or else that of all episodes.

    Under "score", points are weighted so that a discounted sum of them is about 1 in size.
    """

    def __init__(self, name: str, config: Config) -> None:
        self.name, self.config = name, config
        keys = "lengths", "wins", "gains", "sizes", "squares"
        self._latest = {key: deque[float](maxlen=REMEMBERED) for key in keys}
        self._fit()

    def note_ending(self, outcome: str, steps: int) -> None:
        self._latest["lengths"].append(steps)
        if outcome == "win" and self.name == "win":
            self._latest["wins"].append(steps)

    def note_gains(self, gains: NDArray[Any]) -> None:
        """Take in the points of each step of a rollout, and fit the horizon and the scale anew."""
        if self.name == "score":
            gains = gains.astype(np.float64)
            for key, values in [("gains", gains), ("sizes", abs(gains)), ("squares", gains**2)]:
                self._latest[key].append(float(values.mean()))
        self._fit()

    def _fit(self) -> None:
        mean = {key: sum(each) / max(len(each), 1) for key, each in self._latest.items()}
        wins, given = sorted(self._latest["wins"]), self.config.discount
        length = wins[int(QUICK_WINS * len(wins))] if wins else mean["lengths"]
        horizon = max(HORIZON_TO_LENGTH * length, SHORTEST_HORIZONS[self.name])
        self.horizon = min(horizon if given is None else 1 / max(1 - given, 1e-9), LONGEST_HORIZON)
        self.discount = 1 - 1 / self.horizon if given is None else given
        self.score_weight = self.config.score_weight if self.name == "win" else 1.0
        if mean["squares"]:
            steps = min(self.horizon, mean["lengths"] or math.inf)
            size = math.sqrt(mean["squares"] * steps / 2 + (mean["gains"] * steps) ** 2)
            # Where points are rare, the scale is that of one prize, and not of their small mean.
            self.score_weight = 1 / max(size, mean["squares"] / mean["sizes"])

    @property
    def stretch(self) -> int:
        """How many times as long as usual a game is played at a time, to hold the long trace."""
        return int(min(max(self.horizon / HORIZON_TO_STRETCH, 1), LONGEST_STRETCH))

    @property
    def has_long_wins(self) -> bool:
        """Whether a stretch in which nothing happens may well be part of a good episode."""
        return self.stretch > 1 and (self.name == "score" or bool(self._latest["wins"]))

    def estimate(self, records: NDArray[Any]) -> None:
        """Give a rollout its advantages and the targets of its values.

        The mean of a short and a long trace credits late rewards with less variance than one trace.
        """
        self.note_gains(records["gain"])
        long = 1 - 1 / max(TRACE_TO_HORIZON * self.horizon, SHORTEST_TRACE)
        given = self.config.trace_decay
        for gae_lambda in (lambdas := [SHORT_LAMBDA, long] if given is None else [given]):
            add_advantages(records, self.discount, gae_lambda, self.score_weight, 1 / len(lambdas))
        records["target"] = records["value"] + records["advantage"]

    def state(self) -> dict[str, list[float]]:
        return {key: list(each) for key, each in self._latest.items()}

    def restore(self, saved: dict[str, list[float]]) -> None:
        for key, values in saved.items():
            self._latest[key] = deque(map(float, values), REMEMBERED)
        self._fit()
