"""The learning curve: a point for each hundredth of the budget."""

import math
from typing import Any

from edsgym.learning.rollouts import Ending

POINTS, TESTS = 100, 10


class Curve:
    """Each point has the steps and CPU seconds so far, and the episodes since the one before.

    With held-out levels, every tenth point also has `test_win_rate` and `test_score`. With several
    games, `win_rate` is the mean over them, `score` is NaN, and each has columns of its own, such
    as `Zelda/score`.
    """

    def __init__(self) -> None:
        self.points: list[dict[str, float]] = []

    def is_due(self, done: float, parts: int = POINTS) -> bool:
        """Whether the share of the budget that is `done` has reached another of so many parts."""
        last = self.points[-1]["done"] if self.points else 0 if parts == TESTS else -1
        return done >= 1 or int(done * parts) > int(last * parts)

    def add(
        self,
        progress: dict[str, float],
        endings: dict[str, list[Ending]],
        tests: dict[str, list[Ending]],
        losses: dict[str, float],
    ) -> dict[str, float]:
        """Add a point from each game's episodes."""
        point = progress | {"episodes": sum(map(len, endings.values()))}
        point |= _results(endings, "") | (_results(tests, "test_") if tests else {})
        point |= {f"{name}_loss": value for name, value in losses.items()}
        point["entropy"] = point.pop("entropy_loss")
        self.points.append(point)
        return point

    def summary(self) -> str:
        """The speed so far, the results of the last five points that had any, and the last test."""
        last = self.points[-1]
        ended = [each for each in self.points if not math.isnan(each["win_rate"])][-5:]
        text = (
            f"{last['steps']:,} steps, {last['steps'] / max(last['seconds'], 1e-9):,.0f} a second"
        )
        if count := sum(each["episodes"] for each in ended):
            text += _worded(*(
                sum(each[key] * each["episodes"] for each in ended) / count
                for key in ("win_rate", "score")
            ))  # fmt: skip
        for each in self._with("test_win_rate")[-1:]:
            text += f"; held out{_worded(each['test_win_rate'], each['test_score'])}"
        return text

    def _with(self, key: str) -> list[dict[str, float]]:
        return [each for each in self.points if not math.isnan(each.get(key, math.nan))]

    @property
    def table(self) -> Any:
        """As a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.points)

    def figure(self, title: str = "") -> Any:
        """As a Matplotlib figure."""
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter

        games = [key[:-6] for key in (self.points or [{}])[-1] if key.endswith("/score")]
        figure = Figure(figsize=(8, 3 if not games else 1 + 2 * len(games)), layout="constrained")
        labels = {"win_rate": "Episodes won", "score": "Mean score"}
        rows = figure.subplots(len(games) or 1, 2, squeeze=False, sharex=True)
        for game, row in zip(games or [""], rows, strict=True):
            for axes, (measure, label) in zip(row, labels.items(), strict=True):
                for kind, name in [("", "training"), ("test_", "held out")]:
                    if points := self._with(key := f"{game and game + '/'}{kind}{measure}"):
                        steps = [each["steps"] / 1e6 for each in points]
                        axes.plot(steps, [each[key] for each in points], ".-", label=name)
                axes.set_ylabel(label)
                axes.set_title(game, parse_math=False)
            row[0].set_ylim(-0.04, 1.04)
            row[0].yaxis.set_major_formatter(PercentFormatter(1))
        for axes in rows[-1]:
            axes.set_xlabel("Millions of steps")
        if len(rows[0][0].lines) > 1:
            rows[0][0].legend()
        figure.suptitle(title, parse_math=False)
        return figure


def _results(endings: dict[str, list[Ending]], kind: str) -> dict[str, float]:
    """Every game counts equally in the share of wins."""
    own = {
        game: {
            "win_rate": _mean([outcome == "win" for _, outcome in each]),
            "score": _mean([score for score, _ in each]),
        }
        for game, each in endings.items()
    }
    if len(own) == 1:
        return {kind + key: value for each in own.values() for key, value in each.items()}
    found = {"win_rate": _mean([each["win_rate"] for each in own.values()]), "score": math.nan}
    return {kind + key: value for key, value in found.items()} | {
        f"{game}/{kind}{key}": value for game, each in own.items() for key, value in each.items()
    }


def _mean(values: list[Any]) -> float:
    return float(sum(values)) / len(values) if values else math.nan


def _worded(wins: float, score: float) -> str:
    return f", wins {wins:.0%}" + ("" if math.isnan(score) else f", score {score:.1f}")
