"""Round robins: each against each, and ratings."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special, stats

from edsgym.tournament.ranking import with_forfeits

ELO = 400 / math.log(10)  # points to a unit of log odds
PRIOR = 700 / ELO  # a rating's standard deviation before any game; it keeps a clean sweep finite


def head_to_head(table: pd.DataFrame) -> pd.DataFrame:
    """The share of games that each row's agent won against each column's."""
    return (with_forfeits(table).points == 1).groupby([table.agent, table.rival]).mean().unstack()


def ratings(table: pd.DataFrame) -> pd.DataFrame:
    """Bradley and Terry's model on Elo's scale, around a mean of 0, with Laplace's 95% intervals.

    A row gives its agent a point for a win and half for a draw, and the rival the rest. Every
    pairing is played from both sides, so where both can win or lose, that evens out to a draw.
    """
    table = with_forfeits(table[table.agent != table.rival])
    if table.empty:
        raise ValueError("ratings need a game between two different agents")
    names = sorted({*table.agent.unique(), *table.rival.unique()})
    grouped = table.points.groupby([table.agent, table.rival])
    own, played = (
        each.unstack().reindex(index=names, columns=names).fillna(0).to_numpy(float)
        for each in (grouped.sum(), grouped.size())
    )
    points, games = own + (played - own).T, played + played.T

    def slope(strengths: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The gradient of the negative log posterior, with its curvature."""
        chances = special.expit(strengths[:, None] - strengths)
        weights = games * chances * (1 - chances)
        curvature = np.diag(weights.sum(1) + PRIOR**-2) - weights
        return (games * chances - points).sum(1) + strengths / PRIOR**2, curvature

    strengths = optimize.root(slope, np.zeros(len(names)), jac=True, method="lm").x
    centring = np.eye(len(names)) - 1 / len(names)
    variances = np.diag(centring @ np.linalg.inv(slope(strengths)[1]) @ centring)
    rating, reach = ELO * centring @ strengths, ELO * stats.norm.ppf(0.975) * np.sqrt(variances)
    found = {"rating": rating, "low": rating - reach, "high": rating + reach}
    rated = pd.DataFrame(
        found | {"played": games.sum(1).astype(int)}, pd.Index(names, name="agent")
    )
    return rated.sort_values("rating", ascending=False)
