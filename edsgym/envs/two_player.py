"""A grid game for two as a PettingZoo environment, from its name or its file."""

from typing import Any

from edsgym import envs
from edsgym.envs.grid import GridGame


def parallel_env(game: Any, level: Any = None, **settings: Any) -> Any:
    return envs.parallel_env(GridGame, game=game, level=level, **settings)


def env(game: Any, level: Any = None, **settings: Any) -> Any:
    return envs.aec_env(GridGame, game=game, level=level, **settings)
