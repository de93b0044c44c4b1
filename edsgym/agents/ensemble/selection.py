"""Selection policies: each turns the voices' opinions into one. Chance comes from the view."""

from collections import Counter
from collections.abc import Callable, Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Opinion

Selection = Callable[[Sequence[Opinion], View], Opinion]


def highest_value(opinions: Sequence[Opinion], view: View) -> Opinion:
    """The opinion with the highest value; equal values are settled at random."""
    best = max(opinion.value for opinion in opinions)
    return view.choice([opinion for opinion in opinions if opinion.value == best])


def diplomatic(opinions: Sequence[Opinion], view: View) -> Opinion:
    """The action that most voices chose; with no single leader, any opinion at random."""
    (leader, votes), *others = Counter(opinion.action for opinion in opinions).most_common(2)
    if others and others[0][1] == votes:
        return at_random(opinions, view)
    return highest_value([opinion for opinion in opinions if opinion.action == leader], view)


def first_plurality(opinions: Sequence[Opinion], view: View) -> Opinion:
    """The action that most voices chose; of several, the one with the lowest number."""
    votes = Counter(opinion.action for opinion in opinions)
    return min(opinions, key=lambda opinion: (-votes[opinion.action], opinion.action))


def most_confident(opinions: Sequence[Opinion], view: View) -> Opinion:
    """The most confident opinion; of several, the first."""
    return max(opinions, key=lambda opinion: opinion.confidence)


def at_random(opinions: Sequence[Opinion], view: View) -> Opinion:
    """Any opinion."""
    return view.choice(opinions)
