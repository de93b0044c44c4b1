"""A study's figures: each game's held-out curves, and the interquartile means."""

import itertools
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from scipy import stats

from edsgym.benchmark.folder import budget_text
from edsgym.benchmark.scores import MEASURES
from edsgym.tournament.plots import as_labels, new_figure, room_for, two_panels

if TYPE_CHECKING:
    from edsgym.benchmark.study import Study

_PANELS = {
    "wins": ("test_win_rate", "Test episodes won"),
    "score": ("test_score", "Mean test score"),
}


def _colours(study: "Study") -> dict[str, Any]:
    return dict(zip(study, itertools.cycle(mpl.color_sequences["tab10"]), strict=False))


def curves(study: "Study", game: str) -> Figure:
    """A learner's curve ends in a dot for each seed's test. A planner is a dashed line."""
    figure, keys = new_figure(9.5 + room_for(study.record["entrants"]), 3.4), {}
    points, colours = study.curves[study.curves.game == game], _colours(study)
    for axes, (measure, (column, label)) in zip(
        figure.subplots(1, 2), _PANELS.items(), strict=True
    ):
        learners = list(filter(study.learns, study))
        for name, colour in colours.items():
            if (runs := study[name].runs(measure).get(game)) is None:
                continue
            if name not in learners:
                keys[name] = axes.axhline(runs.mean(), color=colour, linestyle="--", linewidth=1.2)
                continue
            place = 1.04 + 0.035 * learners.index(name)  # apart, so that none hides another
            axes.plot(np.full(len(runs), place), runs.mean(1), ".", color=colour)
            has_curve = _draw(axes, points[points.agent == name], column, runs.mean(1), colour)
            keys[name] = Line2D(
                [], [], color=colour, marker=".", linestyle="-" if has_curve else ""
            )
        for (name, known), style in zip(study.scales[game].items(), (":", "-."), strict=False):
            if name not in study:
                keys[name] = axes.axhline(known[measure], color="0.4", linestyle=style, linewidth=1)
        axes.set(xlabel=f"Share of {budget_text(study.record)}", ylabel=label)
        axes.set(xlim=(0, 1.06 + 0.035 * len(learners)), xticks=np.linspace(0, 1, 5))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set(ylim=(-0.04, 1.04))
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(keys.values(), as_labels(keys), loc="outside right center", frameon=False)
    figure.suptitle(as_labels([game])[0], fontweight="bold")
    return figure


def _draw(axes: Axes, points: pd.DataFrame, column: str, final: Any, colour: Any) -> bool:
    """The mean over the seeds with Student's interval, and a faint line for each seed."""
    tested = points.dropna(subset=column)
    seeds = [rows[rows.done < 1] for _, rows in tested.groupby("training_seed")]
    if len(seeds) != len(final):
        return False
    lines = [([*n.done, 1], [*n[column], end]) for n, end in zip(seeds, final, strict=True)]
    shares = np.linspace(max(done[0] for done, _ in lines), 1, 101)
    values = np.array([np.interp(shares, *line) for line in lines])
    axes.plot(shares, values.T, color=colour, linewidth=0.5, alpha=0.4)
    axes.plot(shares, mean := values.mean(0), color=colour, linewidth=2)
    if len(values) > 1:
        reach = stats.t.ppf(0.975, len(values) - 1) * values.std(0, ddof=1) / np.sqrt(len(values))
        limits = axes.dataLim.frozen()  # a wide band is cut off, and does not flatten the curves
        axes.fill_between(shares, mean - reach, mean + reach, color=colour, alpha=0.1, linewidth=0)
        axes.dataLim.set(limits)
    return True


def iqm(study: "Study") -> Figure:
    figure, *panels = two_panels("Interquartile mean, with 95% interval", list(study))
    for axes, measure in zip(panels, MEASURES, strict=True):
        rows = study.iqm(measure)
        reach, colours = (rows.high - rows.value).fillna(0), list(_colours(study).values())
        axes.barh(range(len(rows)), rows.value.fillna(0), xerr=reach, color=colours, capsize=2)
        for end in (0, 1):
            axes.axvline(end, color="0.4", linewidth=0.8, linestyle=":")
        axes.set(xlabel=f"Normalised {measure} (Random 0, Council 1)")
    return figure
