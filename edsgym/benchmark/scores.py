"""Results between Random, at 0, and Council, at 1, summed up as Agarwal et al. (2021) advise."""

import functools
import json
from collections.abc import Callable, Iterator
from html import escape
from importlib import resources
from typing import Any

import numpy as np
import pandas as pd

from edsgym.benchmark.splits import VERSION
from edsgym.benchmark.statistics import TRIMMED, Estimate, trimmed_mean

MEASURES = {"wins": "won", "score": "score"}  # and their columns
REFERENCES = ("Random", "Council")


@functools.cache
def reference() -> dict[str, Any]:
    """By game, agent and measure."""
    text = resources.files(__package__).joinpath("reference.json").read_text("utf-8")
    games: dict[str, Any] = json.loads(text)["games"]
    return games


class Scores:
    """One entrant's results. `table` has a row for each test episode, with its `training_seed`.

    Args:
        budget: what the heading says of the entrant.
        scales: Random's and Council's results by game, in a study that is not the benchmark.
        repeats: how many seeds each run stands for, as a planner plays the test only once.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        budget: str = "",
        scales: dict[str, Any] | None = None,
        repeats: int = 1,
    ) -> None:
        self.table, self.budget = table.assign(won=(table.outcome == "win") + 0.0), budget
        self._scales, self._repeats = reference() if scales is None else scales, repeats
        self._title = f"edsgym benchmark {VERSION}" if scales is None else "a study"

    def runs(self, measure: str = "wins") -> dict[str, Any]:
        """For each game, an array with a row for each run and a column for each test episode."""
        if measure not in MEASURES:
            raise ValueError(f"a measure is 'wins' or 'score', not {measure!r}")
        return dict(self._runs[measure])

    @functools.cached_property
    def _runs(self) -> dict[str, dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {measure: {} for measure in MEASURES}
        episode = [name for name in ("level", "run") if name in self.table]
        for game, rows in self.table.groupby("game"):
            ordered = rows.sort_values(["training_seed", *episode])
            shape = rows.training_seed.nunique(), len(rows.drop_duplicates(episode))
            if shape[0] * shape[1] != len(rows):
                raise ValueError(f"in {game}, each seed must have played each test episode once")
            for measure, column in MEASURES.items():
                found[measure][str(game)] = ordered[column].to_numpy(float).reshape(shape)
        return found

    def normalised(self, measure: str = "wins") -> dict[str, Any]:
        """As `runs`, with Random at 0 and Council at 1.

        Where Council is no better than Random, wins stay as they are. The score then has no scale,
        and the game is left out.
        """
        found = {}
        for game, values in self.runs(measure).items():
            scale = self._scales.get(game, {})
            low, high = (scale.get(name, {}).get(measure, np.nan) for name in REFERENCES)
            if high > low or measure == "wins":
                scaled = (values - low) / (high - low) if high > low else values
                found[game] = np.tile(scaled, (self._repeats, 1))
        return found

    def iqm(self, measure: str = "wins") -> Estimate:
        """The interquartile mean over games and seeds, with its 95% interval.

        With one seed the interval is NaN, as nothing shows how much another would differ.
        """
        return trimmed_mean(list(self.normalised(measure).values()), trimmed=TRIMMED)[0]

    def by_game(self) -> pd.DataFrame:
        """Each game's win rate and mean score, as they are and normalised."""
        means = self.table.groupby("game").agg(wins=("won", "mean"), score=("score", "mean"))
        for measure in MEASURES:
            scaled = {game: each.mean() for game, each in self.normalised(measure).items()}
            means[f"normalised {measure}"] = pd.Series(scaled, dtype=float)
        return means

    def __repr__(self) -> str:
        games, seeds = self.table.game.nunique(), self.table.training_seed.nunique()
        return f"<Scores of {self._title}, {self.budget}; {games=}, {seeds=}>"

    def __str__(self) -> str:
        return "\n".join(self._lines(self.by_game().to_string, str))

    def _repr_html_(self) -> str:
        return "".join(self._lines(self.by_game().to_html, lambda text: f"<p>{escape(text)}</p>"))

    def _lines(self, table: Callable[..., str], line: Callable[[str], str]) -> Iterator[str]:
        games, seeds = self.table.game.nunique(), self.table.training_seed.nunique()
        yield line(f"{self._title}, {self.budget}; games: {games}, seeds: {seeds}")
        yield table(float_format="{:z.2f}".format, na_rep="-")
        for name in filter(self.normalised, MEASURES):
            yield line(f"IQM of normalised {name}: {self.iqm(name)}")
