"""The grid games: a VGDL game with its settings, its planes, and its compiled batch."""

import functools

from edsgym.envs.grid.game import GridGame
from edsgym.envs.single import GameEnv

__all__ = ["GridGame"]

GridEnv = functools.partial(GameEnv, GridGame)  # the name that Minari's data sets of 0.2 hold
