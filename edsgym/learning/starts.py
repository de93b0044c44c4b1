"""Some episodes begin part of the way through a game that was won (Salimans and Chen, 2018)."""

from collections.abc import Hashable
from typing import Any

import numpy as np

KEPT_WINS = 200


class Starts:
    def __init__(self, share: float, rng: np.random.Generator) -> None:
        self.share, self.rng = share, rng
        self._wins: dict[Hashable, list[Any]] = {}

    def add_win(self, states: list[Any], by: str, whole: bool) -> None:
        """Only the latest of a level is kept, so that easy levels do not crowd out the others."""
        if states:
            self._wins[getattr(states[0], "level_name", None), by, whole] = states
            if len(self._wins) > KEPT_WINS:
                del self._wins[next(iter(self._wins))]

    def draw(self) -> Any:
        """A state with new random numbers, or None for a usual start."""
        if not self._wins or self.rng.random() >= self.share:
            return None
        word = int(self.rng.bit_generator.random_raw())
        states = list(self._wins.values())[word % len(self._wins)]
        return states[(word >> 32) % len(states)].copy(word)
