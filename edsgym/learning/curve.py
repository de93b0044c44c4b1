"""The learning curve: a point for each hundredth of the budget."""

import math
from typing import Any

from edsgym.learning.rollouts import Ending

POINTS = 100


class Curve:
    """Each point has the steps and CPU seconds so far, and the episodes since the one before."""

    def __init__(self) -> None:
        self.points: list[dict[str, float]] = []

    def add(
        self,
        done: float,
        steps: int,
        seconds: float,
        endings: list[Ending],
        losses: dict[str, float],
    ) -> dict[str, float] | None:
        """A point, if one is due. It then empties `endings`."""
        if done < 1 and self.points and int(done * POINTS) <= int(self.points[-1]["done"] * POINTS):
            return None
        count = len(endings)
        point = {
            "done": done,
            "steps": steps,
            "seconds": seconds,
            "episodes": count,
            "win_rate": sum(each[1] == "win" for each in endings) / count if count else math.nan,
            "score": float(sum(each[0] for each in endings)) / count if count else math.nan,
        }
        self.points.append(point | {f"{name}_loss": value for name, value in losses.items()})
        self.points[-1]["entropy"] = self.points[-1].pop("entropy_loss")
        endings.clear()
        return self.points[-1]

    def summary(self) -> str:
        """The speed so far, and the results of the last five points that had any."""
        last, ended = self.points[-1], [each for each in self.points if each["episodes"]][-5:]
        text = (
            f"{last['steps']:,} steps, {last['steps'] / max(last['seconds'], 1e-9):,.0f} a second"
        )
        if count := sum(each["episodes"] for each in ended):
            wins, score = (
                sum(each[key] * each["episodes"] for each in ended) / count
                for key in ("win_rate", "score")
            )
            text += f", wins {wins:.0%}, score {score:.1f}"
        return text

    @property
    def table(self) -> Any:
        """As a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.points)

    def figure(self, title: str = "") -> Any:
        """As a Matplotlib figure."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(8, 3), layout="constrained")
        ended = [each for each in self.points if each["episodes"]]
        labels = {"win_rate": "Share of episodes won", "score": "Mean score"}
        for axes, (key, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
            axes.plot([each["steps"] / 1e6 for each in ended], [each[key] for each in ended], ".-")
            axes.set(xlabel="Millions of steps", ylabel=label)
        figure.suptitle(title, parse_math=False)
        return figure
