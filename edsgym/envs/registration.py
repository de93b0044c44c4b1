"""The `eds/` ids, and ids for a user's own games."""

import os
import re

import gymnasium as gym

from edsgym.game_names import FOR_TWO, NAMES

_GRID = "edsgym.envs.grid:GridEnv"
_GRID_VECTOR = "edsgym.envs.vector:GridVectorEnv"
_TENNIS = "edsgym.envs.tennis.single:TennisEnv"
_TENNIS_VECTOR = "edsgym.envs.tennis.vector:TennisVectorEnv"


def env_id(name: str) -> str:
    return f"eds/{name}-v0"


def register_all() -> None:
    for name in NAMES:
        _register(name, game=name)
    _register("VGDL")
    for name in FOR_TWO:
        if env_id(name) not in gym.registry:
            gym.register(env_id(name), _GRID, kwargs={"game": name})
    if (name := env_id("Tennis")) not in gym.registry:
        gym.register(name, _TENNIS, vector_entry_point=_TENNIS_VECTOR)
    if env_id("Territory") not in gym.registry:
        gym.register(env_id("Territory"), "edsgym.envs.territory:TerritoryEnv")


def _register(name: str, **kwargs: str) -> None:
    if env_id(name) not in gym.registry:
        gym.register(env_id(name), _GRID, vector_entry_point=_GRID_VECTOR, kwargs=kwargs)


def register_folder(folder: str | os.PathLike[str], namespace: str) -> list[str]:
    """Register each game of a folder laid out as GVGAI's, `zelda.txt` as `namespace/Zelda-v0`.

    Returns the ids. A file is read when its environment is made, so a mistake in one game does not
    keep the others from being used.
    """
    from edsgym import games

    if namespace == "eds" or not re.fullmatch(r"[\w-]+", namespace):
        raise ValueError(f"a namespace is one word, and not 'eds', so {namespace!r} cannot be one")
    files: dict[str, str] = {}
    for name, path in games.in_folder(folder).items():
        word = re.sub(r"\W", "_", name[:1].upper() + name[1:])
        new_id, file = f"{namespace}/{word}-v0", str(path.resolve())
        known = gym.registry[new_id].kwargs.get("game") if new_id in gym.registry else file
        if (other := files.setdefault(new_id, known or "another environment")) != file:
            raise ValueError(f"{new_id} would stand for both {other} and {file}")
    for new_id, file in files.items():
        if new_id not in gym.registry:
            gym.register(new_id, _GRID, vector_entry_point=_GRID_VECTOR, kwargs={"game": file})
    return list(files)
