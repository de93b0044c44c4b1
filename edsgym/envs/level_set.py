"""The levels that an environment draws from, compiled on first use, under one observation shape."""

import numbers
import os
from collections.abc import Iterable
from typing import Any

from edsgym import games
from edsgym._core.grid.planes import Planes
from edsgym.envs.planes import Layout
from edsgym.vgdl import Game, Level, State
from edsgym.vgdl.files import StrPath
from edsgym.vgdl.game import LevelChoice
from edsgym.vgdl.levels import MAX_LEVEL_SIDE

Levels = LevelChoice | Iterable[LevelChoice]


class LevelSet:
    def __init__(
        self, game: Game | StrPath | None, level: Levels, size: tuple[int, int] | None = None
    ) -> None:
        if game is None:
            raise TypeError('give the VGDL file, as in gym.make("eds/VGDL-v0", game="zelda.txt")')
        self.game = games.find(game)
        choices = as_list(level)
        self.levels = [self.game.level(choice) for choice in choices]
        if size is None:
            by_index = any(isinstance(choice, numbers.Integral) for choice in choices)
            own = [one for one in self.game.levels if by_index or isinstance(one, Level)]
            covered = [*self.levels, *map(self.game.level, own)]
            size = max(one.height for one in covered), max(one.width for one in covered)
        elif not (len(size) == 2 and all(side in range(1, MAX_LEVEL_SIDE + 1) for side in size)):
            raise ValueError(f"size is (rows, columns), each up to {MAX_LEVEL_SIDE}, not {size!r}")
        self.size = (int(size[0]), int(size[1]))
        self.layout = Layout(self.game, self.size)
        self._openings: dict[Level, tuple[State, Planes]] = {}
        for one in self.levels:
            self.opening(one)

    def opening(self, level: Level) -> tuple[State, Planes]:
        """The level's first state, which must not be stepped, and its observer."""
        if found := self._openings.get(level):
            return found
        if level.height > self.size[0] or level.width > self.size[1]:
            cause = f"its {level.height} rows and {level.width} columns do not fit observations"
            cure = "pass it as `level=` or give a larger `size=` when making the environment"
            raise level.error(None, f"{cause} of {self.size}; {cure}")
        state = self.game.start(level)
        found = state, Planes(state.board, self.layout)
        if level in self.levels:  # others come and go, and would pile up
            self._openings[level] = found
        return found

    def draw(self, ticket: int) -> tuple[int, int]:
        """The level's place in `levels`, and a seed in GVGAI's range, for 64 random bits."""
        return ((ticket >> 32) * len(self.levels)) >> 32, ((ticket + 2**31) % 2**32) - 2**31

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_openings": {}}


def as_list(level: Levels) -> list[LevelChoice]:
    if isinstance(level, str | os.PathLike) or not isinstance(level, Iterable):
        return [level]
    if not (choices := list(level)):
        raise ValueError("the list of levels is empty")
    return choices
