"""Figures: shot maps, and the case behind a decision."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from edsgym.render.tennis.camera import LINES, NET_POST

if TYPE_CHECKING:
    from edsgym.agents.cases import Decision
    from edsgym.envs.tennis.matches import Record

BLUE, ORANGE, GREY, RED = "#2a6fb0", "#d98a2b", "0.45", "#c0392b"
MOST_SHOTS = 1500  # on one court; of more, an even sample is drawn


def _court(axes: Axes, title: str) -> None:
    for line in LINES:
        axes.plot(*zip(*line, strict=True), color="0.65", linewidth=1, zorder=0)
    axes.plot([-NET_POST, NET_POST], [0, 0], color="0.2", linewidth=2, zorder=0)
    axes.set(xlim=(-7, 7), ylim=(-16.5, 15.5), aspect="equal")
    axes.set_title(title, fontsize=11, parse_math=False)
    axes.set_axis_off()


def shot_maps(records: Mapping[str, "Record"], player: int = 0) -> Figure:
    """For each name, a court: where the player hit from, and where those shots landed."""
    panels = {}
    for name, record in records.items():
        shots = [shot for shot in record.shots if shot.player == player and shot.fate != "net"]
        panels[name] = record.share(player), [(s.number, *s.origin, *s.landing) for s in shots]
    return charts(panels)


def charts(players: Mapping[str, tuple[float, Sequence[Sequence[float]]]]) -> Figure:
    """The same from each player's share of points and rows of (number, x, y, landing x and y)."""
    if not players:
        raise ValueError("there are no players to draw")
    rows, columns = math.ceil(len(players) / 4), min(len(players), 4)
    figure = Figure(figsize=(max(2.3 * columns, 4.8), 0.8 + 6.6 * rows), layout="constrained")
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[32, 9] * rows)
    for place, (name, (share, listed)) in enumerate(players.items()):
        row, column = divmod(place, columns)
        rally, box = (figure.add_subplot(grid[2 * row + part, column]) for part in (0, 1))
        _court(rally, f"{name}\n{share:.0%} of points won")
        _court(box, "where its serves land")
        box.set(ylim=(-0.5, 8.5))
        shots = np.reshape(listed, (-1, 5))[:: 1 + len(listed) // MOST_SHOTS]
        serves, left = shots[:, 0] == 1, shots[:, 1] < 0
        box.scatter(shots[serves, 3], shots[serves, 4], s=9, color=GREY, alpha=0.5, linewidths=0)
        for label, colour, (_, x, y, to_x, to_y) in (
            ("hit from the left", BLUE, shots[~serves & left].T),
            ("hit from the right", ORANGE, shots[~serves & ~left].T),
        ):
            rally.scatter(to_x, to_y, s=9, color=colour, alpha=0.6, linewidths=0, label=label)
            rally.scatter(x, y, s=12, color=colour, alpha=0.5, linewidths=0.7, marker="+")
    figure.legend(
        *rally.get_legend_handles_labels(),
        title="Rally shots are hit at + and land at \N{BULLET}",
        loc="outside lower center",
        ncols=2,
        frameon=False,
        markerscale=2,
    )
    return figure


def explain(decision: "Decision | None") -> Figure:
    """The situation, with what its neighbours did, beside the one case that was drawn."""
    if decision is None:
        raise ValueError("the avatar has made no decision yet")
    case, found = decision.case, decision.retrieval
    if case is None or found is None:
        raise ValueError("no case applied, so this decision was the grinder's")
    figure = Figure(figsize=(6.4, 6.2), layout="constrained")
    now, then = figure.subplots(1, 2)
    _court(now, f"Now ({decision.point})\n{len(found)} cases are like it")
    times = "once" if case.seen == 1 else f"{case.seen} times"
    _court(then, f"The case that was drawn\nseen {times}, similarity {decision.similarity:.2f}")
    options = found.actions[:, 2:] if case.order.target else found.actions[:, :2]
    sizes = 4 + 50 * found.probabilities / found.probabilities.max()
    label = "what those cases did (larger is likelier)"
    now.scatter(*options.T, s=sizes, color=BLUE, alpha=0.35, linewidths=0, label=label)
    third = "server's goal" if case.bucket.startswith("receive") else "where the ball lands"
    for axes, situation, (destination, target) in (
        (now, decision.situation, decision.order),
        (then, case.situation, case.order),
    ):
        own, opponent, ball = np.reshape(situation, (3, 2))
        if not case.bucket.startswith("serve"):
            axes.scatter(*own, s=110, color=BLUE, label="player")
            axes.scatter(*opponent, s=110, color=RED, marker="s", label="opponent")
            axes.scatter(*ball, s=60, color="#d4e640", edgecolors="0.2", label=third)
        if destination:
            axes.scatter(*destination, s=90, color=ORANGE, marker="D", label="chosen position")
        if target:
            axes.scatter(*target, s=130, color=ORANGE, marker="X", label="chosen target")
    if case.bucket.startswith("return "):
        run = {"towards": "running towards", "away": "running away from", "still": "not running to"}
        figure.suptitle(
            f"The opponent is {run[case.bucket.split()[1]]} the ball's side", fontsize=11
        )
    figure.legend(
        *now.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    return figure
