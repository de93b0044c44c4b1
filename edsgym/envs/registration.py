"""The `eds/` ids."""

import gymnasium as gym

from edsgym import games

_GRID = "edsgym.envs.grid:GridEnv"
_GRID_VECTOR = "edsgym.envs.vector:GridVectorEnv"
_TENNIS = "edsgym.envs.tennis.single:TennisEnv"
_TENNIS_VECTOR = "edsgym.envs.tennis.vector:TennisVectorEnv"


def env_id(name: str) -> str:
    return f"eds/{name}-v0"


def register_all() -> None:
    for name in games.NAMES:
        _register(name, game=name)
    _register("VGDL")
    if (name := env_id("Tennis")) not in gym.registry:
        gym.register(name, _TENNIS, vector_entry_point=_TENNIS_VECTOR)
    if env_id("Territory") not in gym.registry:
        gym.register(env_id("Territory"), "edsgym.envs.territory:TerritoryEnv")


def _register(name: str, **kwargs: str) -> None:
    if env_id(name) not in gym.registry:
        gym.register(env_id(name), _GRID, vector_entry_point=_GRID_VECTOR, kwargs=kwargs)
