"""A small model that tells, from a quick look at a game, how likely each voice is to win it."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Self

import numpy as np

from edsgym._core.model import View
from edsgym.files import StrPath, write_file

FORMAT = 1
FEATURES = (
    "bias", "random", "restless", "ends", "scores", "actions",
    "npc", "portal", "resource", "movable",
)  # fmt: skip
WALK = 20
LOOKING_STEPS = 3 * WALK  # the most that `features` takes


def features(view: View) -> list[float]:
    """What three short simulations and the sprites' categories show, in the order of FEATURES."""
    one, other, idler = view.copy(), view.copy(), view.copy()
    for _ in range(WALK):
        action = view.choice(view.actions)
        one.step(action)
        other.step(action)
        idler.step(view.actions[0] if view.idle_action is None else view.idle_action)
    sprites = view.sprites()
    census = Counter(category for _, category, _, _ in sprites)
    return [
        1.0,
        float(one.sprites() != other.sprites()),
        float(idler.sprites() != sprites),
        float(one.over),
        float(one.score != view.score),
        math.log(len(view.actions) / 5),
        *(math.log1p(census[category]) / 2 for category in FEATURES[-4:]),
    ]


def _logistic(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@dataclass(frozen=True)
class Appraiser:
    """A logistic regression for each voice, by its name."""

    weights: Mapping[str, tuple[float, ...]]

    def chances(self, voices: Sequence[str], seen: Sequence[float]) -> list[float]:
        if unknown := [name for name in voices if name not in self.weights]:
            known = ", ".join(self.weights)
            raise ValueError(f"the appraiser knows {known}, but not {unknown[0]}; train another")
        logits = np.array([self.weights[name] for name in voices]) @ seen
        return [max(float(chance), 1e-6) for chance in _logistic(logits)]

    @classmethod
    def fit(cls, games: Mapping[str, Sequence[tuple[Sequence[float], bool]]]) -> Self:
        """From each voice's games, as (features, won), by Newton's method with a ridge."""
        fitted = {}
        for name, played in games.items():
            seen, won = (np.array(column, float) for column in zip(*played, strict=True))
            weights, ridge = np.zeros(len(FEATURES)), np.eye(len(FEATURES))
            for _ in range(30):
                chances = _logistic(seen @ weights)
                curvature = seen.T * (chances * (1 - chances)) @ seen + ridge
                weights += np.linalg.solve(curvature, seen.T @ (won - chances) - weights)
            fitted[name] = tuple(weights.round(3).tolist())
        return cls(fitted)

    def save(self, path: StrPath) -> None:
        saved = {"format": FORMAT, "features": FEATURES, "weights": dict(self.weights)}
        write_file(path, json.dumps(saved, indent=1).encode() + b"\n")

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """By default, the one that was trained on the 28 built-in games."""
        shipped = resources.files(__package__) / "appraiser.json"
        file = shipped if path is None else Path(path).expanduser()
        try:
            saved = json.loads(file.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError(
                    f"its format is {saved['format']!r}, and this version reads {FORMAT}"
                )
            weights = {name: tuple(map(float, row)) for name, row in saved["weights"].items()}
            if any(
                len(row) != len(FEATURES) or not np.isfinite(row).all() for row in weights.values()
            ):
                raise ValueError(f"each voice needs {len(FEATURES)} finite weights")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"{file} is not an appraiser that can be read: {error}") from error
        return cls(weights)
