"""The ensemble paper's figures, from `ranking.by_game` and `ranking.ranking`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

WINS, SCORES = "#2a6fb0", "#d98a2b"
LONGEST = 60  # characters of a name
_WHISKERS: dict[str, Any] = {"ecolor": "0.15", "capsize": 2}


def as_labels(names: Iterable[object]) -> list[str]:
    """Between dollar signs, matplotlib would read a user's name as mathematics."""
    texts = (
        text if len(text) <= LONGEST else f"{text[: LONGEST - 21]}…{text[-20:]}"
        for text in map(str, names)
    )
    return [text.replace("$", r"\$") for text in texts]


def room_for(names: Iterable[object]) -> float:
    """The inches that these names need beyond what short ones do."""
    return 0.09 * max(0, min(max(map(len, map(str, names))), LONGEST) - 12)


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def _win_bars(axes: Axes, rows: pd.DataFrame) -> None:
    errors = [rows.win_rate - rows.low, rows.high - rows.win_rate]
    axes.barh(range(len(rows)), rows.win_rate, xerr=errors, color=WINS, **_WHISKERS)
    axes.set(xlim=(0, 1.01), xlabel="Episodes won, with 95% interval")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def two_panels(title: str, agents: Sequence[object]) -> tuple[Figure, Axes, Axes]:
    figure = new_figure(8 + room_for(agents), 1.2 + 0.28 * len(agents))
    left, right = figure.subplots(1, 2, sharey=True)
    left.set_yticks(range(len(agents)), as_labels(agents))
    left.invert_yaxis()
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(as_labels([title])[0], fontweight="bold")
    return figure, left, right


def ranking_bars(ranked: pd.DataFrame) -> Figure:
    figure, left, right = two_panels("Ranking over all games", list(ranked.index))
    left.bar_label(left.barh(range(len(ranked)), ranked.points, color="0.45"), padding=2)
    left.set(xlabel="Formula-1 points", xmargin=0.12)
    _win_bars(right, ranked)
    return figure


def game_bars(by_game: pd.DataFrame, game: str, agents: Sequence[str]) -> Figure:
    """Wins and mean score for each agent in one game, as in figures 3 to 5."""
    rows = by_game.loc[[game]].droplevel("game")
    rows = rows.loc[[agent for agent in agents if agent in rows.index]]
    figure, left, right = two_panels(game, list(rows.index))
    _win_bars(left, rows)
    reach = (rows.score_high - rows.score).fillna(0)
    bars = right.barh(range(len(rows)), rows.score.fillna(0), xerr=reach, color=SCORES, **_WHISKERS)
    labels = rows.score.map("{:.1f}".format).replace("nan", "failed")
    right.bar_label(bars, list(labels), padding=3)
    right.axvline(0, color="0.3", linewidth=0.8)
    right.use_sticky_edges = False
    right.set(xlabel="Mean score, with 95% interval", xmargin=0.3)
    right.locator_params(axis="x", nbins=5)
    return figure


def _grid(by_game: pd.DataFrame, column: str, agents: Sequence[str]) -> pd.DataFrame:
    """Games by agents, the most often won game first."""
    order = by_game.win_rate.groupby("game").mean().sort_values(ascending=False, kind="stable")
    return by_game[column].unstack("agent").loc[order.index, list(agents)]


def _heatmap(shades: pd.DataFrame, labels: pd.DataFrame, title: str, colours: str) -> Figure:
    games, agents = shades.shape
    slanted = 0.7 * room_for(shades.columns)
    width = max(6, 2 + 0.6 * agents) + max(slanted, room_for(shades.index))
    figure = new_figure(width, 2 + 0.28 * games + slanted)
    axes = figure.subplots()
    axes.imshow(shades, cmap=colours, vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(agents), as_labels(shades.columns), rotation=40, ha="right")
    axes.set_yticks(range(games), as_labels(shades.index))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.suptitle(title, fontweight="bold")
    for (row, column), shade in np.ndenumerate(shades.to_numpy()):
        if not np.isnan(shade):
            label, colour = str(labels.iat[row, column]), "white" if shade > 0.6 else "black"
            axes.text(column, row, label, ha="center", va="center", color=colour, fontsize=8)
    return figure


def win_heatmap(by_game: pd.DataFrame, agents: Sequence[str]) -> Figure:
    """Figure 1."""
    rates = _grid(by_game, "win_rate", agents)
    return _heatmap(rates, (100 * rates).map("{:.0f}".format), "Episodes won, in percent", "Blues")


def score_heatmap(by_game: pd.DataFrame, agents: Sequence[str]) -> Figure:
    """Figure 2: each game is shaded from its lowest mean score to its highest."""
    scores = _grid(by_game, "score", agents)
    low, high = scores.min(axis=1), scores.max(axis=1)
    shades = 1 + scores.sub(high, axis=0).div((high - low).round(9).replace(0, 1), axis=0)
    labels = scores.map(lambda score: f"{score:.0f}" if abs(score) >= 100 else f"{score:.1f}")
    return _heatmap(shades, labels, "Mean score (darkest: the best in that game)", "Oranges")
