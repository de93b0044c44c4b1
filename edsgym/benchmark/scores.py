"""Results between Random, at 0, and Council, at 1, summed up as Agarwal et al. (2021) advise."""

import functools
import json
from collections.abc import Callable, Iterator
from html import escape
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from edsgym.benchmark.task import VERSION

RESAMPLES = 2000
TRIMMED = 0.25  # at each end
MEASURES = {"wins": "won", "score": "score"}  # and their columns


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.low):
            return f"{self.value:z.2f} (an interval needs two seeds or more)"
        return f"{self.value:z.2f} ({self.low:z.2f} to {self.high:z.2f})"


@functools.cache
def reference() -> dict[str, Any]:
    """By game, agent and measure."""
    text = resources.files(__package__).joinpath("reference.json").read_text("utf-8")
    games: dict[str, Any] = json.loads(text)["games"]
    return games


class Scores:
    """`table` has a row for each test episode, with its `training_seed`."""

    def __init__(self, table: pd.DataFrame, budget: str = "") -> None:
        self.table, self.budget = table.assign(won=(table.outcome == "win") + 0.0), budget

    def normalised(self, measure: str = "wins") -> dict[str, Any]:
        """For each game, an array with a row for each training seed and a column for each level.

        Where Random outscores Council, the score has no scale, and the game is left out.
        """
        if measure not in MEASURES:
            raise ValueError(f"a measure is 'wins' or 'score', not {measure!r}")
        found = {}
        for game, rows in self.table.groupby("game"):
            low, high = (reference()[str(game)][name][measure] for name in ("Random", "Council"))
            if high > low:
                values = rows.pivot(
                    index="training_seed", columns="level", values=MEASURES[measure]
                )
                found[str(game)] = (values.to_numpy() - low) / (high - low)
        return found

    def iqm(self, measure: str = "wins") -> Estimate:
        """The interquartile mean over games and seeds, with its 95% interval.

        With one seed the interval is NaN, as nothing shows how much another would differ.
        """
        if not (games := list(self.normalised(measure).values())):
            return Estimate(np.nan, np.nan, np.nan)
        runs = [each.mean(1) for each in games]
        value = float(stats.trim_mean(np.concatenate(runs), TRIMMED))
        if min(map(len, runs)) < 2:
            return Estimate(value, np.nan, np.nan)
        reach = float(np.hypot(_reach_of_seeds(runs), _reach_of_levels(games)))
        return Estimate(value, value - reach, value + reach)

    def by_game(self) -> pd.DataFrame:
        means = self.table.groupby("game").agg(wins=("won", "mean"), score=("score", "mean"))
        for measure in MEASURES:
            scaled = {game: each.mean() for game, each in self.normalised(measure).items()}
            means[f"normalised {measure}"] = pd.Series(scaled, dtype=float)
        return means

    def __repr__(self) -> str:
        games, seeds = self.table.game.nunique(), self.table.training_seed.nunique()
        return f"<Scores of edsgym benchmark {VERSION}, {self.budget}; {games=}, {seeds=}>"

    def __str__(self) -> str:
        return "\n".join(self._lines(self.by_game().to_string, str))

    def _repr_html_(self) -> str:
        return "".join(self._lines(self.by_game().to_html, lambda text: f"<p>{escape(text)}</p>"))

    def _lines(self, table: Callable[..., str], line: Callable[[str], str]) -> Iterator[str]:
        games, seeds = self.table.game.nunique(), self.table.training_seed.nunique()
        yield line(f"edsgym benchmark {VERSION}, {self.budget}; games: {games}, seeds: {seeds}")
        yield table(float_format="{:z.2f}".format, na_rep="-")
        for name in filter(self.normalised, MEASURES):
            yield line(f"IQM of normalised {name}: {self.iqm(name)}")


def _reach_of_seeds(runs: list[Any]) -> float:
    """Tukey and McLaughlin's error of a trimmed mean, by game, with Welch's degrees of freedom.

    A bootstrap of three seeds would give too narrow an interval.
    """
    ordered = np.sort(np.concatenate(runs))
    kept = ordered[(cut := int(TRIMMED * len(ordered))) : len(ordered) - cut]
    counts = np.array(list(map(len, runs)))
    parts = counts * [each.clip(kept[0], kept[-1]).var(ddof=1) for each in runs] / len(kept) ** 2
    if not (variance := parts.sum()):
        return 0.0
    freedom = 1 / ((parts / variance) ** 2 / (counts - 1)).sum()
    return float(stats.t.ppf(0.975, freedom) * np.sqrt(variance))


def _reach_of_levels(games: list[Any]) -> float:
    """By a bootstrap of each game's levels, which all its seeds share."""
    rng, means = np.random.default_rng(0), []
    for values in games:
        levels = values.shape[1]
        weights = rng.multinomial(levels, np.full(levels, 1 / levels), RESAMPLES) / levels
        means.append(weights @ values.T)
    return float(stats.norm.ppf(0.975) * stats.trim_mean(np.hstack(means), TRIMMED, axis=1).std())
