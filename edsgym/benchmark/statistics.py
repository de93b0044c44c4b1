"""Intervals and tests in which the training seeds are the replicates.

Each function takes, for each game, an array with a row for each seed and a column for each test
episode. A bootstrap of three or five seeds gives intervals that are too narrow, so none is used.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

TRIMMED = 0.25  # at each end, for the interquartile mean
Runs = Sequence[NDArray[np.float64]]


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.low):
            return f"{self.value:z.2f} (an interval needs two seeds or more, and results that vary)"
        return f"{self.value:z.2f} ({self.low:z.2f} to {self.high:z.2f})"


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def trimmed_mean(first: Runs, second: Runs = (), trimmed: float = 0) -> tuple[Estimate, float]:
    """The first's mean over games and seeds, less any second's, and the p-value of its being 0.

    It is Yuen's t-test, stratified by game, with Satterthwaite's degrees of freedom. The seeds
    share their test episodes, so what those add is estimated as in a two-way analysis of variance.
    """
    if not first:
        return UNKNOWN, np.nan
    sides = [_Side(first, trimmed), *([_Side(second, trimmed)] if second else [])]
    signed = list(zip((1, -1), sides, strict=False))
    value = sum(sign * side.value for sign, side in signed)
    if min(len(each) for each in (*first, *second)) < 2:
        return Estimate(value, np.nan, np.nan), np.nan
    parts = [part for side in sides for part in side.of_seeds]
    of_episodes = 0.0
    for game, runs in enumerate(first):
        if (count := runs.shape[1]) > 1:
            columns = sum(sign * side.weights[game] @ side.games[game] for sign, side in signed)
            # The noise of single runs is in the seeds' variance already.
            counted = sum(side.noise(game) for side in sides)
            of_episodes += (np.var(columns, ddof=1) - counted) / count
    episodes = sum(runs.shape[1] for runs in first)
    parts.append((max(of_episodes, 0), max(episodes - len(first), 1)))
    variances, freedoms = np.transpose(parts)
    if (variance := variances.sum()) <= 1e-24 * max(1, value**2):
        # With no spread the t-test would be certain, even from one episode; the sign test is not.
        p_value = 2.0 ** (1 - episodes) if abs(value) > 1e-9 else 1.0
        return Estimate(value, np.nan, np.nan), p_value
    freedom, error = 1 / ((variances / variance) ** 2 / freedoms).sum(), np.sqrt(variance)
    reach = float(special.stdtrit(freedom, 0.975) * error)
    p_value = float(2 * special.stdtr(freedom, -abs(value) / error))
    return Estimate(value, value - reach, value + reach), p_value


class _Side:
    """One entrant's trimmed mean, each run's weight in it, and the variance that its seeds add."""

    def __init__(self, games: Runs, trimmed: float) -> None:
        self.games, means = games, [each.mean(1) for each in games]
        ordered = np.sort(pooled := np.concatenate(means))
        kept = ordered[(cut := int(trimmed * len(ordered))) : len(ordered) - cut]
        self.value = float(kept.mean())
        shares = (pooled[:, None] == kept).mean(1) / (pooled[:, None] == pooled).sum(1)  # of ties
        self.weights = np.split(shares, np.cumsum(list(map(len, means)))[:-1])
        self.of_seeds = []
        for runs, weights in zip(means, self.weights, strict=True):
            if len(runs) > 1:
                squares = np.var(runs.clip(kept[0], kept[-1])) * len(runs)
                inside = max(weights.sum() * len(kept), 2)
                yuens = squares * inside / (inside - 1) / len(kept) ** 2
                # Where games lie far apart, clipping hides the spread even of runs that are kept.
                least = weights.sum() ** 2 * np.var(runs, ddof=1) / len(runs)
                self.of_seeds.append((max(yuens, least), inside - 1))

    def noise(self, game: int) -> float:
        """The variance of a weighted column that is due to neither the seed nor the episode."""
        runs = self.games[game]
        residuals = runs - runs.mean(0) - runs.mean(1, keepdims=True) + runs.mean()
        freedom = (runs.shape[0] - 1) * (runs.shape[1] - 1)
        return float((residuals**2).sum() / freedom * (self.weights[game] ** 2).sum())


def improvement(first: Runs, second: Runs) -> Estimate:
    """The chance that a run of the first beats one of the second, in a game drawn at random.

    A tie counts half. The interval is Newcombe's (2006, method 5), with a continuity correction.
    """
    if not first:
        return UNKNOWN
    leads = [a.mean(1)[:, None] - b.mean(1) for a, b in zip(first, second, strict=True)]
    value = float(np.mean([(np.sign(each.round(12)).mean() + 1) / 2 for each in leads]))
    sizes = np.array([each.shape for each in leads])
    pairs, others = sizes.prod(1), sizes.mean(1) - 1
    correction = 0.5 / pairs.sum()

    def beyond(chance: float) -> float:
        shared = others * ((1 - chance) / (2 - chance) + chance / (1 + chance))
        variance = np.mean(chance * (1 - chance) * (1 + shared) / pairs) / len(leads)
        return float(abs(chance - value) - correction - 1.96 * np.sqrt(variance))

    low, high = (optimize.brentq(beyond, end, value) if beyond(end) > 0 else end for end in (0, 1))
    return Estimate(value, float(low), float(high))
