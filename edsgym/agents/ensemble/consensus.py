"""Selection by every voice's value for every action, on one scale."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Opinion

Normaliser = Callable[[Mapping[int, float]], dict[int, float]]


def by_rank(values: Mapping[int, float]) -> dict[int, float]:
    """1 for the best action, 1/2 for the next, and so on. One extreme value cannot skew it."""
    return {
        action: 1 / (1 + sum(other > value for other in values.values()))
        for action, value in values.items()
    }


def by_range(values: Mapping[int, float]) -> dict[int, float]:
    """From 0 for the worst action to 1 for the best, in proportion."""
    finite = [value for value in values.values() if math.isfinite(value)]
    low, high = min(finite, default=0), max(finite, default=0)
    return {
        action: float(value >= high)
        if low == high
        else min(max((value - low) / (high - low), 0), 1)
        for action, value in values.items()
    }


class Consensus:
    """The action with the most support: its normalised values, each times the voice's confidence.

    A voice that gives no `values` supports its own action alone.
    """

    def __init__(self, normalise: Normaliser = by_rank) -> None:
        if not callable(normalise):
            raise TypeError(f"normalise is a function such as by_rank, not {normalise!r}")
        self.normalise = normalise

    def __call__(self, opinions: Sequence[Opinion], view: View) -> Opinion:
        support: dict[int, float] = defaultdict(float)
        trust = sum(opinion.confidence for opinion in opinions)
        # Equal support goes to the action that a more confident voice chose.
        ranked = sorted(opinions, key=lambda opinion: -opinion.confidence)
        for opinion in ranked:
            support[opinion.action] += 0
        for opinion in ranked:
            weight = opinion.confidence / trust if trust else 1 / len(opinions)
            values = opinion.values_among(view.actions) or {opinion.action: 1}
            for action, value in self.normalise(values).items():
                support[action] += weight * value
        action = max(support, key=support.__getitem__)
        leader = next((opinion for opinion in ranked if opinion.action == action), ranked[0])
        return dataclasses.replace(
            leader, action=action, value=support[action], values=dict(support)
        )

    def __repr__(self) -> str:
        return f"Consensus({getattr(self.normalise, '__name__', self.normalise)})"
