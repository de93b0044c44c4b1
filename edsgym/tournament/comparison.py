"""Whether two agents really differ: a paired test on the seeds that both have met."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from edsgym.tournament.ranking import with_forfeits

MEASURES = ("wins", "score")


class Comparison(NamedTuple):
    """The first agent's mean less the second's, with its 95% interval. Wins are a fraction."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    pairs: int


def side_by_side(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A column for each agent, and a row for each seed of each level."""
    if measure not in MEASURES:
        raise ValueError(f"the measure is 'wins' or 'score', not {measure!r}")
    table = with_forfeits(table)
    table = table.assign(wins=(table.points == 1).astype(float))
    return table.pivot(index=["game", "level", "run", "seed"], columns="agent", values=measure)


def compare(columns: pd.DataFrame, first: str, second: str, measure: str) -> Comparison | None:
    """A paired t-test. None if they share no seed."""
    both = columns.reindex(columns=[first, second]).dropna().to_numpy()
    if not (count := len(both)):
        return None
    differences = both[:, 0] - both[:, 1]
    if np.ptp(differences) <= 1e-9 * np.abs(differences).max():
        return _unanimous(differences, measure)
    test = stats.ttest_1samp(differences, 0)
    low, high = map(float, test.confidence_interval())
    if measure == "wins":
        low, high = max(low, -1), min(high, 1)
    return Comparison(float(differences.mean()), (low, high), float(test.pvalue), count)


def _unanimous(differences: NDArray[np.float64], measure: str) -> Comparison:
    """With no spread the t-test would be certain, even from two games; the sign test is not."""
    count, difference = len(differences), float(differences[0])
    sign_test = stats.binomtest(count, count)
    others = 1 - float(sign_test.proportion_ci().low)  # the share that may yet come out otherwise
    interval = (-math.inf, math.inf)  # scores have no bound
    if measure == "wins":
        interval = difference - others * (1 + difference), difference + others * (1 - difference)
    return Comparison(difference, interval, float(sign_test.pvalue) if difference else 1.0, count)


def neighbours(table: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """Each agent's wins against the next's. `differ` allows for the number of tests."""
    columns = side_by_side(table, "wins")
    found = pd.DataFrame(
        [
            (first, second, each.difference, *each.interval, each.p_value, each.pairs)
            for first, second in itertools.pairwise(order)
            if (each := compare(columns, first, second, "wins"))
        ],
        columns=["agent", "next", "difference", "low", "high", "p_value", "pairs"],
    )
    adjusted = stats.false_discovery_control(found.p_value.to_numpy(float))
    return found.assign(differ=np.asarray(adjusted) < 0.05)
