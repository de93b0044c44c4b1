"""The swarm paper's figures 2 and 3: how each kind of player grows, turn by turn."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

_MEASURES = ("Victory points", "Territory (cells)", "Army power (soldiers)")


def curves(
    histories: Mapping[str, ArrayLike],
    title: str = "",
    opponents: Mapping[str, ArrayLike] | None = None,
) -> Figure:
    """The mean of each name's rows from `swarm.history`, with a 95% band if it has ten or more.

    `opponents` has the rows of whoever played against each name, which are drawn dotted.
    """
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(_MEASURES))
    lines = []
    for name, rows in histories.items():
        table = np.ma.masked_invalid(np.array(rows, float, ndmin=3))
        if table.shape[2:] != (len(_MEASURES),):
            raise ValueError(f"{name} needs three measures for each turn, as `history` gives them")
        mean, turns = table.mean(0), np.arange(table.shape[1])
        for measure, axes in enumerate(panels):
            (line,) = axes.plot(turns, mean[:, measure])
            if opponents:
                against = np.array(opponents[name], float, ndmin=3).mean(0)[:, measure]
                axes.plot(turns, against, ":", color=line.get_color(), linewidth=1.2)
            if len(table) >= 10:
                error = 1.96 * (table.std(0, ddof=1) / np.sqrt(table.count(0)))[:, measure]
                low, high = mean[:, measure] - error, mean[:, measure] + error
                axes.fill_between(turns, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
        lines.append(line)
    for axes, name in zip(panels, _MEASURES, strict=True):
        axes.set(title=name, xlabel="Turn", ylim=(0, None), xmargin=0)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    # Between dollar signs, matplotlib would read a user's name as mathematics.
    names = [name.replace("$", r"\$") for name in histories]
    if opponents:
        lines.append(Line2D([], [], linestyle=":", color="0.3"))
        names.append("its opponent")
    figure.legend(lines, names, loc="outside right center", frameon=False)
    if title:
        figure.suptitle(title, fontweight="bold", parse_math=False)
    return figure
