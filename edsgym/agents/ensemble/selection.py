"""Selection policies turn the voices' opinions into one. Random choices come from the view."""

import dataclasses
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Opinion

Selection = Callable[[Sequence[Opinion], View], Opinion]
Normaliser = Callable[[Mapping[int, float]], dict[int, float]]


def highest_value(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Select the opinion with the highest value; equal values are settled at random."""
    best = max(opinion.value for opinion in opinions)
    return view.choice([opinion for opinion in opinions if opinion.value == best])


def diplomatic(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Select the action that most voices chose; with no single leader, any opinion at random."""
    (leader, votes), *others = Counter(opinion.action for opinion in opinions).most_common(2)
    if others and others[0][1] == votes:
        return at_random(opinions, view)
    return highest_value([opinion for opinion in opinions if opinion.action == leader], view)


def first_plurality(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Select the action that most voices chose; of several, the one with the lowest number."""
    votes = Counter(opinion.action for opinion in opinions)
    return min(opinions, key=lambda opinion: (-votes[opinion.action], opinion.action))


def most_confident(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Select the most confident opinion; of several, the first."""
    return max(opinions, key=lambda opinion: opinion.confidence)


def at_random(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Select one of the opinions at random."""
    return view.choice(opinions)


def by_rank(values: Mapping[int, float]) -> dict[int, float]:
    """Give 1 to the best action, 1/2 to the next, and so on. One extreme value cannot skew it."""
    return {
        action: 1 / (1 + sum(other > value for other in values.values()))
        for action, value in values.items()
    }


def by_range(values: Mapping[int, float]) -> dict[int, float]:
    """Scale the values in proportion, from 0 for the worst action to 1 for the best."""
    finite = [value for value in values.values() if math.isfinite(value)]
    low, high = min(finite, default=0), max(finite, default=0)
    return {
        action: float(value >= high)
        if low == high
        else min(max((value - low) / (high - low), 0), 1)
        for action, value in values.items()
    }


class Consensus:
    """Selects the action with the most support from all the voices.

    A voice's support is its normalised value for the action, times its confidence. A voice that
    gives no `values` supports its own action alone.
    """

    def __init__(self, normalise: Normaliser = by_rank) -> None:
        if not callable(normalise):
            raise TypeError(f"normalise is a function such as by_rank, not {normalise!r}")
        self.normalise = normalise

    def __call__(self, opinions: Sequence[Opinion], view: View) -> Opinion:
        support: dict[int, float] = defaultdict(float)
        total = sum(opinion.confidence for opinion in opinions)
        # Equal support goes to the action that a more confident voice chose.
        ranked = sorted(opinions, key=lambda opinion: -opinion.confidence)
        for opinion in ranked:
            support[opinion.action] += 0
        for opinion in ranked:
            weight = opinion.confidence / total if total else 1 / len(opinions)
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
