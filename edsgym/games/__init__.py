"""The built-in games: the ensemble paper's 28, and four for two players, with five levels each."""

import functools
import importlib
import os
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from edsgym.game_names import DECEPTIVE as DECEPTIVE
from edsgym.game_names import FOR_TWO as FOR_TWO
from edsgym.game_names import NAMES as NAMES
from edsgym.vgdl import Game, load_game, parse_level
from edsgym.vgdl.errors import unknown
from edsgym.vgdl.files import StrPath

LEVEL_COUNT = 5


def load(name: str) -> Game:
    """A built-in game by its name, in any letter case."""
    for known in NAMES + FOR_TWO:
        if known.lower() == str(name).lower():
            return _load(known)
    raise ValueError(unknown("game", str(name), NAMES + FOR_TWO))


def find(game: Game | StrPath) -> Game:
    """A game from a built-in one's name, or from the path of a VGDL file."""
    if isinstance(game, Game):
        return game
    if not isinstance(game, str | os.PathLike):
        raise TypeError(f"a game is a name, the path of a file or a vgdl.Game, not {game!r}")
    if isinstance(game, os.PathLike) or not game.isalpha():
        return load_game(game)
    is_built_in = game.lower() in map(str.lower, NAMES + FOR_TWO)
    return load(game) if is_built_in or not os.path.isfile(game) else load_game(game)


def in_folder(folder: StrPath) -> dict[str, Path]:
    """A folder's game files by name: those with a `_lvl0.txt` beside them, as in GVGAI."""
    folder = Path(folder).expanduser()
    paths = (
        first.with_name(first.name.removesuffix("_lvl0.txt") + ".txt")
        for first in sorted(folder.glob("*_lvl0.txt"))
    )
    if found := {path.stem: path for path in paths if path.is_file()}:
        return found
    raise ValueError(f"{folder} has no game, such as zelda.txt with zelda_lvl0.txt beside it")


def select(names: Iterable[Game | StrPath] | None, folder: StrPath | None = None) -> list[Game]:
    """The named games, built in or else in `folder`. With no names, the paper's or the folder's."""
    if isinstance(names, str):
        names = [names]
    if folder is None:
        return [find(name) for name in (NAMES if names is None else names)]
    paths = in_folder(folder)
    by_lower_case = {name.lower(): path for name, path in paths.items()}
    chosen = []
    for name in map(str, paths if names is None else names):
        if name.lower() not in by_lower_case:
            raise ValueError(f"{folder}: {unknown('game', name, paths)}")
        chosen.append(load_game(paths.get(name, by_lower_case[name.lower()])))
    return chosen


@functools.cache
def _load(name: str) -> Game:
    module = importlib.import_module(f"{__name__}.{name.lower()}")
    folder = resources.files(__name__) / "levels"
    files = [folder / f"{name.lower()}_{index}.txt" for index in range(LEVEL_COUNT)]
    levels = [parse_level(file.read_text(encoding="utf-8"), file.name) for file in files]
    return Game(module.RULES, name, levels, module.__doc__ or "")
