"""Approximate matching: which cases speak to a situation, and how strongly.

Copying the single nearest case is hardly better than ignoring the situation, so a decision is drawn
from a neighbourhood. It holds more cases, and yet narrows, as the case base grows.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.engine import nearest
from edsgym.agents.cases.graph import LOCK, Bucket, Case, CaseBase, case_base
from edsgym.agents.cases.situations import Situation, swapped
from edsgym.envs.tennis import Order

# What a metre counts for: in the player's x and y, the opponent's, and the ball's.
FEATURE_WEIGHTS = np.array([0.7, 0.7, 0.7, 0.7, 1, 1], np.float32)
SHARPNESS = 2.0  # the farthest neighbour has exp(-SHARPNESS) of the weight of an exact match
FAMILIARITY = 4  # extra weight for each time that a case was seen against this opponent
PRIOR_CASES = 60  # a prior has the say of this many exact matches

_MIRROR = np.array([-1, 1, -1, 1, -1, 1], np.float32)


def neighbours_wanted(observations: int) -> int:
    return max(3, round(0.25 * observations**0.8))


class Group(NamedTuple):
    """The neighbours from one bucket."""

    bucket: Bucket
    places: NDArray[np.int64]
    squared: NDArray[np.float32]  # distances
    weights: NDArray[np.float64]
    mirrored: bool


class Retrieval:
    """The neighbours of a situation, each with the probability that it is drawn."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups
        weights = np.concatenate([group.weights for group in groups] or [np.zeros(0)])
        self.probabilities: NDArray[np.float64] = weights / (weights.sum() or 1)

    def __len__(self) -> int:
        return len(self.probabilities)

    @property
    def actions(self) -> NDArray[np.float64]:
        """A row for each neighbour: its destination's x and y, and its target's."""
        return np.concatenate(
            [
                group.bucket.actions[:, group.places].T * (_MIRROR[:4] if group.mirrored else 1)
                for group in self.groups
            ]
            or [np.zeros((0, 4))]
        )

    def locate(self, index: int) -> tuple[Group, int]:
        """A neighbour's group, and its index there."""
        for group in self.groups:
            if index < len(group.places):
                return group, index
            index -= len(group.places)
        raise IndexError("there is no such neighbour")

    def case(self, index: int) -> Case:
        """A neighbour, turned over if it matched in the mirror."""
        group, index = self.locate(index)
        case = group.bucket.case(group.places[index])
        if not group.mirrored:
            return case
        order = Order(*[spot and (-spot[0], spot[1]) for spot in case.order])
        return case._replace(situation=tuple((case.situation * _MIRROR).tolist()), order=order)


def retrieve(
    cases: CaseBase,
    bucket: str,
    situation: Situation,
    *,
    opponent: str = "",
    beta: float = 0.0,
    mirror: bool = False,
    prior: CaseBase | None = None,
) -> Retrieval:
    """The options are those of `CaseBased`."""
    query = np.array(situation, np.float32)
    if query.shape != FEATURE_WEIGHTS.shape or not math.hypot(*situation) < 1000:
        raise ValueError(f"a situation is six finite numbers, in metres, not {situation!r}")
    queries = [(bucket, query, False)]
    if mirror:
        queries.append((swapped(bucket, "deuce", "ad"), query * _MIRROR, True))
    with LOCK:
        groups = [group for each in queries if (group := _neighbours(cases, *each))]
        for edges, places, _, weights, _ in groups:
            if opponent in edges.counts_against:
                against = edges.tally(edges.counts_against, opponent)[places]
                weights *= 1 + FAMILIARITY * against / edges.counts[places]
            if beta and opponent in edges.values_against:
                weights *= np.exp(beta * edges.tally(edges.values_against, opponent)[places])
        if prior is not None and (group := _neighbours(prior, bucket, query, False)):
            groups.append(group._replace(weights=group.weights * PRIOR_CASES / group.weights.sum()))
    return Retrieval(groups)


def _neighbours(
    cases: CaseBase, name: str, query: NDArray[np.float32], mirrored: bool
) -> Group | None:
    bucket = case_base(cases).bucket(name)
    if not bucket.size:
        return None
    counts, wanted = bucket.counts[: bucket.size], neighbours_wanted(bucket.observations)
    places, squared = nearest(bucket.situations, counts, query, FEATURE_WEIGHTS, wanted)
    weights = counts[places] * np.exp(squared * (-SHARPNESS / (squared.max() + 0.1)))
    return Group(bucket, places, squared, weights / 2 if mirrored else weights, mirrored)


def similarity(squared_distance: float) -> float:
    """1 for an exact match, and 0.5 at about 3.5 m."""
    return math.exp(-squared_distance / 18)
