"""The swarm's selfish phase and negotiation, for any units, targets and scores."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from edsgym._core.territory.engine import settle

Unit = TypeVar("Unit", bound=Hashable)
Target = TypeVar("Target", bound=Hashable)


class Intent(NamedTuple, Generic[Unit, Target]):
    """The target that a unit wants, and whether it needs help to take it."""

    unit: Unit  # where it originated
    target: Target | None  # None if nothing was left that the unit could do
    value: float
    help_factor: float
    calls: bool  # for help, since the unit is too weak for the target


@dataclass(frozen=True)
class Agreement(Generic[Unit, Target]):
    """What a negotiation settled, and how much talk that took."""

    selfish: dict[Unit, Intent[Unit, Target]]  # what each unit wanted
    agreed: dict[Unit, Intent[Unit, Target]]  # what it does: its own intent, or one that it joined
    rounds: int
    reconsiderations: int
    rollbacks: int

    @property
    def targets(self) -> dict[Unit, Target | None]:
        return {unit: intent.target for unit, intent in self.agreed.items()}


def negotiate(
    units: Iterable[Unit],
    targets: Iterable[Target],
    score: Callable[[Unit, Target], float] | ArrayLike,
    *,
    strength: Callable[[Unit], float] = lambda unit: 1,
    need: Callable[[Target], float] = lambda target: 0,
    adequacy: Callable[[Unit], float] | None = None,
    posts: Mapping[Unit, Target] | None = None,
    alarm: float = 1.0,
    unique_targets: bool = True,
    negotiation: bool = True,
) -> Agreement[Unit, Target]:
    """Let each unit choose a target, and then join others that call for help, until consensus.

    Args:
        score: what a target is worth to a unit, or `-math.inf` if it is out of the question; as a
            function, or as a table with a row for each unit. A target can be a (type, place) pair.
        strength, need: a unit weaker than its target's need calls for help, and others may join
            it until together they are strong enough.
        adequacy: the most adequate unit chooses first. By default, the strongest.
        posts: the target that a unit occupies, on which it has first claim.
        alarm: the help factor is 1 + alarm * the share of the need that the caller lacks.
    """
    members, goals = _distinct("unit", units), _distinct("target", targets)
    if callable(score):
        score = [[score(unit, target) for target in goals] for unit in members]
    scores, shape = np.asarray(score, np.float64), (len(members), len(goals))
    if scores.shape != shape and (scores.size or math.prod(shape)):
        raise ValueError(f"the scores must have shape {shape}, not {scores.shape}")
    scores = scores.reshape(shape)
    if np.isnan(scores).any():
        row, column = np.argwhere(np.isnan(scores))[0]
        raise ValueError(f"the score of {goals[column]!r} for {members[row]!r} is not a number")
    strengths = [_amount(f"the strength of {unit!r}", strength(unit)) for unit in members]
    needs = [_amount(f"the need of {target!r}", need(target)) for target in goals]
    ranks = strengths if adequacy is None else list(map(adequacy, members))
    for unit, rank in zip(members, ranks, strict=True):
        if rank != rank:  # NaN would leave the others unsorted too
            raise ValueError(f"the adequacy of {unit!r} is not a number")
    order = sorted(range(len(members)), key=ranks.__getitem__, reverse=True)
    column_of, posts = {target: column for column, target in enumerate(goals)}, posts or {}
    results, *counts = settle(
        scores[order],
        [strengths[row] for row in order],
        needs,
        [column_of.get(posts[members[row]], -1) if members[row] in posts else -1 for row in order],
        _amount("alarm", alarm),
        unique_targets,
        negotiation,
    )
    selfish: dict[Unit, Intent[Unit, Target]] = {}
    leaders: dict[Unit, Unit] = {}
    for row, (column, factor, follows) in zip(order, results, strict=True):
        unit = members[row]
        leaders[unit] = members[order[follows]]
        if column < 0:
            selfish[unit] = Intent(unit, None, -math.inf, factor, False)
        else:
            calls = strengths[row] < needs[column]
            selfish[unit] = Intent(unit, goals[column], float(scores[row, column]), factor, calls)
    return Agreement(
        {unit: selfish[unit] for unit in members},
        {unit: selfish[leaders[unit]] for unit in members},
        *counts,
    )


def _distinct(what: str, items: Iterable[Unit]) -> list[Unit]:
    found: dict[Unit, None] = {}
    for item in items:
        if item in found:
            raise ValueError(f"the {what} {item!r} is listed twice")
        found[item] = None
    return list(found)


def _amount(name: str, value: float | None) -> float:
    if value is None or isinstance(value, str) or not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a number from 0 up, not {value!r}")
    return float(value)
