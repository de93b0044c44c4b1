"""Many grid games, stepped, reset and observed by one compiled call."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.grid.engine import Slots
from edsgym.parts import Episodes, is_as_compiled
from edsgym.players.uniform import Uniform
from edsgym.vgdl import Action

if TYPE_CHECKING:
    from edsgym.envs.grid.game import GridGame

Indices = NDArray[np.int64]


class GridBatch:
    def __init__(self, game: "GridGame", episodes: Episodes, player: int) -> None:
        self._games, self._player = [game] * len(episodes.steps), player
        self._slots = Slots(game.forms[player], len(game.actions), player, episodes, self._checked)
        self.step: Callable[[Any, Any, bool], Any] = self._slots.step
        self.played = self._slots.played
        self.updates = game.observation == "planes" and game.radius is None
        self._resets = is_as_compiled(game, "new_state", "draw_start")

    def put(self, index: int, env: Any, resets: bool) -> bool:
        game, state, actor = env.game, env.game_state, None
        for opponent in env.opponents.values():
            if (actor := opponent.compiled(game)) is None:
                return False
            # Any other opponent must hear of a new episode.
            resets = resets and type(opponent) is Uniform and opponent.generator is env.np_random
        (lost, cut_loss), (won, cut_win) = env.ending("loss"), env.ending("win")
        if cut_loss or cut_win:
            return False
        openings = game.openings(self._player) if resets and self._resets else None
        self._games[index] = game
        self._slots.put(
            index, state, game.planes(state, self._player), actor, game.actions, env.pays_score,
            (lost, won), openings, openings and env.np_random.bit_generator,
        )  # fmt: skip
        return True

    def _checked(self, actions: Any) -> tuple[Indices, Indices | None]:
        """The player's actions, and the opponents' if those are given too."""
        if self._games[0].players > 1 and np.shape(actions) == (len(self._games), 2):
            own, replies = zip(*actions, strict=True)
            return self._indices(own), self._indices(replies)
        return self._indices(actions), None

    def _indices(self, actions: Any) -> Indices:
        games = self._games
        if isinstance(actions, list | tuple) or (array := np.asarray(actions)).dtype.kind == "U":
            fits = getattr(actions, "ndim", 1) and len(actions) == len(games)
            array = np.asarray(list(map(_index, games, actions)) if fits else actions)
        if array.shape != (len(games),) or array.dtype.kind not in "iu":
            given = f"shape {array.shape} of {array.dtype}"
            raise ValueError(f"expected {len(games)} whole numbers as actions, not {given}")
        indices = array.astype(np.int64, "C")
        if indices.view(np.uint64).max() >= len(games[0].actions):  # negative numbers wrap round
            for game, index in zip(games, array.tolist(), strict=True):
                game.checked(index)
        return indices


def _index(game: "GridGame", action: Any) -> Any:
    is_named = isinstance(action, Action | str)
    return game.env_part.in_space(None, 0, game.checked(action)) if is_named else action
