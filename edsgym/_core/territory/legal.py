"""The legal actions of a Territory player, which are far too many to store."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Action = tuple[int, ...]


@dataclass(frozen=True)
class LegalActions(Sequence[Action]):
    """Lists every combination of the allowed `choices` for each entry of an action, in order.

    An action is made when it is asked for. There are at most about 3e12, so `len` can count them.
    """

    choices: tuple[tuple[int, ...], ...]

    def __len__(self) -> int:
        return math.prod(map(len, self.choices))

    def __getitem__(self, index: Any) -> Any:
        try:
            place = range(len(self))[index]
        except IndexError:
            raise IndexError(f"there are {len(self):,} legal actions, so no {index:,}") from None
        if isinstance(place, range):
            return [self[each] for each in place]
        action = []
        for options in reversed(self.choices):
            place, digit = divmod(place, len(options))
            action.append(options[digit])
        return tuple(reversed(action))

    def __iter__(self) -> Iterator[Action]:
        return itertools.product(*self.choices)

    def __contains__(self, action: Any) -> bool:
        if np.shape(action) != (len(self.choices),):
            return False
        return all(entry in options for entry, options in zip(action, self.choices, strict=True))

    def count(self, value: Any) -> int:
        return int(value in self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        if value in self:
            place = 0
            for entry, options in zip(value, self.choices, strict=True):
                place = place * len(options) + options.index(entry)
            if place in range(len(self))[start:stop]:
                return place
        raise ValueError(f"{value!r} is not among the legal actions")
