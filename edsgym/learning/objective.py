"""What a learner is rewarded for, with a horizon and a scale of points that fit the game."""

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.network.inference import add_advantages
from edsgym.train_config import Config

SHORTEST_HORIZON, LONGEST_HORIZON = 1 / 0.015, 1000  # steps, as in discount = 1 - 1 / horizon
HORIZON_TO_LENGTH = 0.5
SHORT_LAMBDA, LONG_SHARE = 0.85, 0.5
SHORTEST_TRACE, TRACE_TO_HORIZON = 20, 0.12  # steps, as in lambda = 1 - 1 / trace
EPISODES_REMEMBERED, ROLLOUTS_REMEMBERED = 200, 200
STRETCH = 4
RETURN = 1.0


@dataclasses.dataclass
class Average:
    """The mean of all values so far, and later of about the latest `span`."""

    span: int
    count: int = 0
    mean: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.mean += (value - self.mean) / min(self.count, self.span)


class Objective:
    """The horizon follows the length of the episodes that matter: the wins, or under "score" all.

    Under "score", points are weighted so that a discounted sum of them is about 1 in size.
    """

    def __init__(self, name: str, config: Config) -> None:
        self.name, self.config = name, config
        self._averages = {key: Average(EPISODES_REMEMBERED) for key in ("length", "win's length")}
        self._averages |= {key: Average(ROLLOUTS_REMEMBERED) for key in ("gain", "size", "square")}

    def note_ending(self, outcome: str, steps: int) -> None:
        self._averages["length"].add(steps)
        if outcome == "win" and self.name == "win":
            self._averages["win's length"].add(steps)

    def note_gains(self, gains: NDArray[Any]) -> None:
        """The points of each step of a rollout."""
        if self.name == "score":
            gains = gains.astype(np.float64)
            for key, values in [("gain", gains), ("size", abs(gains)), ("square", gains**2)]:
                self._averages[key].add(float(values.mean()))

    @property
    def horizon(self) -> float:
        if self.config.discount is not None:
            return min(1 / max(1 - self.config.discount, 1e-9), LONGEST_HORIZON)
        length = self._averages["win's length"].mean or self._averages["length"].mean
        return min(max(HORIZON_TO_LENGTH * length, SHORTEST_HORIZON), LONGEST_HORIZON)

    @property
    def discount(self) -> float:
        return 1 - 1 / self.horizon if self.config.discount is None else self.config.discount

    def estimate(self, records: NDArray[Any]) -> None:
        """Give a rollout its advantages and the targets of its values.

        A mean of a short and a long trace credits late rewards with less variance than one trace.
        """
        self.note_gains(records["gain"])
        long = 1 - 1 / max(TRACE_TO_HORIZON * self.horizon, SHORTEST_TRACE)
        traces = [(SHORT_LAMBDA, 1 - LONG_SHARE), (long, LONG_SHARE)]
        given = self.config.trace_decay
        for gae_lambda, share in traces if given is None else [(given, 1)]:
            add_advantages(records, self.discount, gae_lambda, self.score_weight, share)
        records["target"] = records["value"] + records["advantage"]

    @property
    def stretch(self) -> int:
        """How many times as long a game's part of a rollout is, so that it can hold a long trace."""
        return int(min(max(self.horizon / 125, 1), STRETCH))

    @property
    def score_weight(self) -> float:
        if self.name == "win":
            return self.config.score_weight
        gain, size, square = (self._averages[key].mean for key in ("gain", "size", "square"))
        if not square:
            return 1.0
        steps = min(self.horizon, self._averages["length"].mean or math.inf)
        # Where points are rare, the scale is that of one prize, and not of their small mean.
        return RETURN / max(math.sqrt(square * steps / 2 + (gain * steps) ** 2), square / size)

    def state(self) -> dict[str, list[float]]:
        return {key: [each.count, each.mean] for key, each in self._averages.items()}

    def restore(self, saved: dict[str, list[float]]) -> None:
        for key, (count, mean) in saved.items():
            self._averages[key].count, self._averages[key].mean = int(count), float(mean)
