"""Many grid games, stepped and observed by one compiled call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.grid.engine import Slots
from edsgym.vgdl import Action, State

if TYPE_CHECKING:
    from edsgym.envs.grid.game import GridGame


class GridBatch:
    def __init__(self, game: "GridGame", count: int, player: int) -> None:
        self._game, self._count, self._player = game, count, player
        self._slots = Slots(count, game.forms[player], game.actions, player)
        self.step = self._slots.step

    def put(self, index: int, game: "GridGame", state: State, opponents: Sequence[Any]) -> bool:
        opponent = opponents[0].compiled(game) if opponents else None
        if opponents and opponent is None:
            return False
        self._slots.put(index, state, game.planes(state, self._player), opponent)
        return True

    def checked(self, actions: Any) -> NDArray[np.int64]:
        if self._game.players > 1:
            self._slots.replies = None
            if np.shape(actions) == (self._count, 2):  # the opponents' actions are given too
                actions, replies = zip(*actions, strict=True)
                self._slots.replies = self._indices(replies)
        return self._indices(actions)

    def _indices(self, actions: Any) -> NDArray[np.int64]:
        game = self._game
        if isinstance(actions, list | tuple) or (array := np.asarray(actions)).dtype.kind == "U":
            array = np.asarray([self._index(action) for action in actions])
        if array.shape != (self._count,) or array.dtype.kind not in "iu":
            given = f"shape {array.shape} of {array.dtype}"
            raise ValueError(f"expected {self._count} whole numbers as actions, not {given}")
        indices = array.astype(np.int64, "C")
        if not self._slots.admits(indices):
            for index in array.tolist():
                game.checked(index)
        return indices

    def _index(self, action: Any) -> Any:
        is_named = isinstance(action, Action | str)
        return (
            self._game.env_part.in_space(None, 0, self._game.checked(action))
            if is_named
            else action
        )
