"""Many games of Territory against compiled opponents, stepped and observed by one call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import Commander, State, step_batch
from edsgym.players.base import Player
from edsgym.players.script import ScriptPlayer

if TYPE_CHECKING:
    from edsgym.envs.territory.game import TerritoryGame


class TerritoryBatch:
    def __init__(self, game: "TerritoryGame", count: int, player: int) -> None:
        self._game, self._player = game, player
        self._states: list[Any] = [None] * count
        self._opponents: list[Any] = [None] * count
        self._masks: list[Any] = [None] * count
        self._figures = np.empty((count, 3), np.int64)

    def put(self, index: int, game: Any, state: State, opponents: Sequence[Player]) -> bool:
        self._states[index] = state
        self._opponents[index] = [_commander(each) or each.compiled(game) for each in opponents]
        return all(self._opponents[index])

    def checked(self, actions: Any) -> NDArray[np.int64]:
        if len(actions) != len(self._states):
            raise ValueError(f"expected {len(self._states)} actions, not {len(actions)}")
        return self._game.sample.check_actions(actions, len(self._states))

    def step(self, first: int, last: int, *arrays: Any) -> None:
        part = slice(first, last)
        actions, resting, seen, *outputs = arrays
        games = self._states[part], self._opponents[part], self._player
        self._masks[part] = step_batch(
            *games, actions[part], resting[part], self._figures[part],
            {name: array[part] for name, array in seen.items()},
            *(array[part] for array in outputs),
        )  # fmt: skip

    def infos(self) -> dict[str, NDArray[Any]]:
        infos = dict(zip(("points", "territory", "power"), self._figures.T.copy(), strict=True))
        return infos | {"action_mask": np.fromiter(self._masks, object, len(self._masks))}


def _commander(opponent: Player) -> Commander | None:
    """A subclass may have an `act` of its own."""
    is_compiled = getattr(type(opponent.source), "act", None) is Commander.act
    return opponent.source if is_compiled and type(opponent) is ScriptPlayer else None
