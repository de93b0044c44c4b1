"""Games by their ids and names. Nothing is imported until it is asked for."""

import functools
import importlib
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.envs.registration import load_env_creator

from edsgym.game_names import BUILT_IN, FOR_ONE, FOR_TWO

if TYPE_CHECKING:
    from edsgym.game import Game

# A saved tournament names one of these keys, or a class that is loaded already, and never a module.
WORLDS = {
    "grid": "edsgym.envs.grid:GridGame",
    "territory": "edsgym.envs.territory:TerritoryGame",
    "tennis": "edsgym.envs.tennis:TennisGame",
    "openspiel": "edsgym.envs.openspiel:OpenSpielGame",
}
ENTRY_POINTS = "edsgym.games"
_SINGLE, _VECTOR = "edsgym.envs.single:GameEnv", "edsgym.envs.vector:VectorGameEnv"
_resolve: Callable[[str], Any] = load_env_creator  # from "module:name"
# The keywords of `gym.register` that are not an environment's settings.
_OF_SPEC = (
    "max_episode_steps", "additional_wrappers", "reward_threshold", "nondeterministic",
    "order_enforce", "disable_env_checker",
)  # fmt: skip
# An environment's own settings. The first two are left to a game that has settings so named.
SHARED_NAMES = ("reward", "max_episode_steps")
_OF_ENV = (*SHARED_NAMES, "opponent", "player", "render_mode")


def env_id(name: str) -> str:
    return f"eds/{name}-v0"


def register(id: str, game: "str | Callable[..., Game]", /, **settings: Any) -> None:
    """Give a `Game` class, or its "module:Class", an id such as "mine/ConnectFour-v0".

    The settings are the game's, its environments', and `gym.register`'s, such as
    `max_episode_steps`.
    """
    if not (isinstance(game, str) or callable(game)):
        raise TypeError(f"register the class of a game, and not {game!r}")
    names = [name for name in _OF_SPEC if name in settings and not takes_setting(game, name)]
    spec = {name: settings.pop(name) for name in names}
    if not isinstance(game, str):
        module, name = getattr(game, "__module__", ""), getattr(game, "__qualname__", "")
        importable = module not in ("__main__", "<run_path>")
        if importable and getattr(sys.modules.get(module), name, None) is game:
            game = f"{module}:{name}"  # which JSON can hold
    if id in ids():
        del gym.registry[id]  # as when a notebook's cell is run again
    vector = None if spec.get("additional_wrappers") else _VECTOR  # Gymnasium's own can wrap
    kwargs = {"game_type": game, **settings}
    gym.register(id, _SINGLE, vector_entry_point=vector, kwargs=kwargs, **spec)


def register_built_in() -> None:
    for name in (*FOR_ONE, "VGDL", *FOR_TWO, "Territory", "Tennis"):
        if env_id(name) not in gym.registry:
            kwargs = {"game_type": WORLDS.get(name.lower(), WORLDS["grid"])}
            kwargs |= {"game": name} if name in BUILT_IN else {}
            gym.register(env_id(name), _SINGLE, vector_entry_point=_VECTOR, kwargs=kwargs)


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
        register(new_id, WORLDS["grid"], game=file)
    return list(files)


@functools.cache
def register_installed() -> None:
    """Register the games that installed packages list as entry points, each under its name."""
    from importlib import metadata

    for entry in metadata.entry_points(group=ENTRY_POINTS):
        if entry.name not in gym.registry:
            register(entry.name, entry.value)


def ids() -> list[str]:
    """The ids of edsgym's games, whose entry point is `GameEnv` or its name."""
    ours = _SINGLE, getattr(sys.modules.get("edsgym.envs.single"), "GameEnv", _SINGLE)
    return [id for id, spec in gym.registry.items() if spec.entry_point in ours]


def game_type_of(game: Any) -> "tuple[Callable[..., Game], dict[str, Any]]":
    """What makes a game, and its settings, from anything that `make_game` takes."""
    from edsgym.game import Game

    if isinstance(game, Game):
        return game.varied, game.settings
    if callable(game):
        return game, {}
    if isinstance(game, str):
        if game.startswith("openspiel:"):
            return _resolve(WORLDS["openspiel"]), {"game": game.partition(":")[2]}
        if match := re.fullmatch(r"(.+\.py):(\w+)", game):
            from edsgym.scripts import object_in

            found = object_in(match[1], match[2])  # a class, or a game with a generator
            return (found, {}) if callable(found) else game_type_of(found)
        if id := _id_for(game):
            settings = dict(gym.registry[id].kwargs)
            make, usual = game_type_of(inner := settings.pop("game_type"))
            for name in _OF_ENV:
                if name in settings and not takes_setting(inner, name):
                    del settings[name]
            return make, usual | settings
        if re.fullmatch(r"[\w.]+:\w+", game):
            return _resolve(game), {}
        if re.fullmatch(r"[\w:-]+/[\w-]+-v[0-9]+", game) and not os.path.exists(game):
            raise ValueError(f"no edsgym game has the id {game}; `edsgym list` shows them")
        if game.endswith(".py"):
            raise ValueError(f"name the game's class too, as in {game}:MyGame")
    return _resolve(WORLDS["grid"]), {"game": game}


def env_settings(game: Any) -> dict[str, Any]:
    """What an id has registered for its environments, beyond the settings of its game."""
    if not (isinstance(game, str) and (id := _id_for(game))):
        return {}
    spec = gym.registry[id]
    inner = spec.kwargs["game_type"]
    settings = env_settings(inner)
    for name, value in spec.kwargs.items():
        if name in _OF_ENV and not (name in SHARED_NAMES and takes_setting(inner, name)):
            settings[name] = value
    for name in ("max_episode_steps", "additional_wrappers"):
        if value := getattr(spec, name):
            settings[name] = value
    return settings


def expect_bare(game: Any) -> None:
    """Refuse an id with a time limit or wrappers, where only its game would be played."""
    if changes := sorted(env_settings(game).keys() & {"max_episode_steps", "additional_wrappers"}):
        raise ValueError(
            f"{game} is registered with {' and '.join(changes)}, which only environments apply; "
            f"to play the game without, name its class or give edsgym.make_game({game!r})"
        )


def takes_setting(game: Any, name: str) -> bool:
    import inspect

    make, usual = game_type_of(game)
    return name in usual or name in inspect.signature(make).parameters


def make_game(game: Any, /, **settings: Any) -> "Game":
    """A game from an id, a name, "file.py:Class", a VGDL file, a class, or another game.

    One of OpenSpiel's is named as in "openspiel:hex(board_size=7)".

    It has an id's settings, but for those that only an environment takes, such as `opponent`.
    """
    from edsgym.game import Game

    if isinstance(game, Game) and not settings:
        return game
    make, usual = game_type_of(game)
    if not isinstance(made := make(**usual | settings), Game):
        raise ValueError(f"{game!r} is not an edsgym.Game")
    return made


def select(names: Any, folder: str | os.PathLike[str] | None = None) -> "list[Game]":
    """The named games. By default, the ensemble paper's 28, or those in `folder`."""
    from edsgym import games

    if names is not None and (isinstance(names, str) or not isinstance(names, Iterable)):
        names = [names]
    if names is not None and not folder:
        for name in (names := list(names)):
            expect_bare(name)
            if seats := " and ".join(sorted(env_settings(name).keys() & {"opponent", "player"})):
                cause = "commands and tournaments fill the seats themselves"
                warnings.warn(f"{name}'s {seats} will not be used: {cause}", stacklevel=2)
    return list(map(make_game, games.select(names, folder) if folder or names is None else names))


def saved_world(name: str) -> "type[Game] | None":
    """The class that a tournament's settings name, if it is built in, installed or loaded."""
    from edsgym.game import Game

    def below(cls: Any) -> Iterator[type[Game]]:
        for each in reversed(cls.__subclasses__()):  # the latest definition first
            yield from [each, *below(each)]

    register_installed()
    for reference in (WORLDS.get(name), *(gym.registry[id].kwargs["game_type"] for id in ids())):
        if isinstance(reference, str) and (name in WORLDS or reference.endswith(f":{name}")):
            found: type[Game] = _resolve(reference)
            return found
    return next((each for each in below(Game) if each.__name__ == name), None)


def _id_for(name: str) -> str | None:
    """An id, or the name in one, in any letter case. Ours come first."""
    if match := re.fullmatch(r"([\w.]+):([\w-]+/[\w-]+-v[0-9]+)", name):  # as Gymnasium reads it
        importlib.import_module(match[1])
        name = match[2]
    name = name.removeprefix("edsgym:")
    for attempt in (None, register_installed):
        if attempt and "." not in name:
            attempt()
        if name in (known := ids()):
            return name
        for id in known:
            if name.lower() in (id.lower(), gym.registry[id].name.lower()):
                return id
    return None
