"""Results between Random, at 0, and Council, at 1, summed up as Agarwal et al. (2021) advise."""

import functools
import json
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from edsgym.benchmark.task import VERSION

RESAMPLES = 2000
MEASURES = {"wins": "won", "score": "score"}  # and their columns


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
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
        """The interquartile mean over games and seeds, with its 95% bootstrap interval.

        Within each game, the seeds and the levels are both resampled.
        """
        games, rng = list(self.normalised(measure).values()), np.random.default_rng(0)
        if not games:
            return Estimate(np.nan, np.nan, np.nan)

        def resampled(values: Any) -> Any:
            seeds, levels = values.shape
            weights = rng.multinomial(levels, np.full(levels, 1 / levels), RESAMPLES) / levels
            drawn = rng.integers(seeds, size=(RESAMPLES, seeds))
            return np.take_along_axis(weights @ values.T, drawn, 1)

        value = stats.trim_mean(np.concatenate([each.mean(1) for each in games]), 0.25)
        draws = stats.trim_mean(np.hstack(list(map(resampled, games))), 0.25, axis=1)
        return Estimate(float(value), *np.quantile(draws, [0.025, 0.975]).tolist())

    def by_game(self) -> pd.DataFrame:
        means = self.table.groupby("game").agg(wins=("won", "mean"), score=("score", "mean"))
        for measure in MEASURES:
            scaled = {game: each.mean() for game, each in self.normalised(measure).items()}
            means[f"normalised {measure}"] = pd.Series(scaled, dtype=float)
        return means

    def __str__(self) -> str:
        games, seeds = self.table.game.nunique(), self.table.training_seed.nunique()
        heading = f"edsgym benchmark {VERSION}, {self.budget}; games: {games}, seeds: {seeds}"
        table = self.by_game().to_string(float_format="{:z.2f}".format, na_rep="-")
        sums = [f"IQM of normalised {name}: {self.iqm(name)}" for name in MEASURES]
        return "\n".join([heading, table, *(line for line in sums if "nan" not in line)])
