"""One learner against the scripted styles, which play inside the engine."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.engine import TennisState, step_batch
from edsgym.envs.single import GameEnv
from edsgym.envs.tennis.players import Style
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS
from edsgym.game import Game, Situation
from edsgym.players.base import Player

TennisEnv = functools.partial(GameEnv, "Tennis")  # the name that Minari's data sets of 0.2 hold


class StyleOpponent(Player):
    """A style that plays inside the engine, whose random numbers are part of the match."""

    source: Style
    uses_seed = False

    def memory(self) -> dict[str, Any]:
        return {}

    def act(self, now: Situation, observation: Any = None) -> Any:
        return now.state.scripted_action(self.source.number)

    def move(self, game: Game, state: TennisState, player: int, last_actions: list[Any]) -> None:
        style = self.source.number
        state.run_scripts(None if player else style, style if player else None)


class TennisBatch:
    def __init__(self, count: int) -> None:
        self._states: list[Any] = [None] * count
        self._styles = [0] * count

    def put(self, index: int, game: Game, state: TennisState, opponents: Sequence[Any]) -> bool:
        if not isinstance(opponents[0], StyleOpponent):
            return False
        self._states[index], self._styles[index] = state, opponents[0].source.number
        return True

    def checked(self, actions: Any) -> NDArray[Any]:
        array, count = np.asarray(actions), len(self._states)
        if array.shape == (count,) and array.dtype.kind in "iu":
            if not 0 <= array.min() <= array.max() < DISCRETE_ACTIONS:
                raise ValueError(f"discrete actions are from 0 to {DISCRETE_ACTIONS - 1}")
            return array.astype(np.int64, "C")
        if array.shape != (count, 5) or array.dtype.kind not in "iuf":
            wanted = f"{count} integers or {count} rows of five numbers"
            raise ValueError(f"the actions are {wanted}, not shape {array.shape} of {array.dtype}")
        if not np.isfinite(array).all():
            raise ValueError("actions must be finite")
        return np.ascontiguousarray(array.clip(-1, 1), np.float32)

    def step(self, first: int, last: int, *arrays: NDArray[Any]) -> None:
        part = slice(first, last)
        step_batch(self._states[part], self._styles[part], *(array[part] for array in arrays))
