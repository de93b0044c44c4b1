"""Random draws that are the same on every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """All draws come from `random()`, the only method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        # `Random` drops the sign, so negative seeds get the odd numbers.
        self._random = random.Random(2 * seed if seed >= 0 else -2 * seed - 1).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())
