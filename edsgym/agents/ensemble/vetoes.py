"""What comes before selection: vetoes are upheld, and voices that abstain stand aside."""

import dataclasses
from collections.abc import Sequence

from edsgym._core.model import View
from edsgym._core.opinion import Opinion


def standing_vetoes(opinions: Sequence[Opinion], view: View) -> frozenset[int]:
    """All the voices' vetoes, or none if together they would leave no action."""
    vetoes = frozenset[int]().union(*(opinion.vetoes for opinion in opinions))
    return frozenset() if vetoes and vetoes.issuperset(view.actions) else vetoes


def admissible(
    opinions: Sequence[Opinion], vetoes: frozenset[int], view: View
) -> dict[int, Opinion]:
    """The opinions to select from, by their places among those heard."""
    allowed = {
        place: amended
        for place, opinion in enumerate(opinions)
        if (amended := _without(opinion, vetoes, view) if vetoes else opinion)
    }
    if not allowed:
        action = view.choice([action for action in view.actions if action not in vetoes])
        return {0: Opinion(action, confidence=0)}
    return {place: opinion for place, opinion in allowed.items() if opinion.confidence} or allowed


def _without(opinion: Opinion, vetoes: frozenset[int], view: View) -> Opinion | None:
    """A voice whose action is vetoed falls back on the best other that it valued."""
    values = opinion.values_among(set(view.actions) - vetoes)
    if opinion.action not in vetoes:
        return dataclasses.replace(opinion, values=values)
    if not values:
        return None
    action = max(values, key=values.__getitem__)
    return dataclasses.replace(opinion, action=action, value=values[action], values=values)
