"""The built-in games: the ensemble paper's 28, eight more, and four for two; five levels each."""

import functools
import importlib
import os
import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from edsgym.files import StrPath
from edsgym.game_names import BUILT_IN as BUILT_IN
from edsgym.game_names import DECEPTIVE as DECEPTIVE
from edsgym.game_names import EXTRA as EXTRA
from edsgym.game_names import EXTRA_DECEPTIVE as EXTRA_DECEPTIVE
from edsgym.game_names import FOR_ONE as FOR_ONE
from edsgym.game_names import FOR_TWO as FOR_TWO
from edsgym.game_names import NAMES as NAMES
from edsgym.games.generated import Generated as Generated
from edsgym.games.generated import from_name
from edsgym.vgdl import Game, load_game, parse_level
from edsgym.vgdl.errors import unknown
from edsgym.vgdl.game import levels_beside

LEVEL_COUNT = 5
_GVGAI_NAMES = {"realsokoban": "sokoban"}
_LEVEL_FILE = r"(.+)(?i:_lvl[0-9]{1,9}\.txt)"


def load(name: str) -> Game:
    """A built-in game by its name, in any letter case. GVGAI's name for it also serves."""
    wanted = str(name).lower()
    for known in BUILT_IN:
        if known.lower() == _GVGAI_NAMES.get(wanted, wanted):
            return _load(known)
    raise ValueError(unknown("game", str(name), BUILT_IN))


def find(game: Game | StrPath) -> Game:
    """A game from a built-in one's name, or from the path of a VGDL file."""
    if isinstance(game, Game):
        return game
    if not isinstance(game, str | os.PathLike):
        raise TypeError(f"a game is a name, the path of a file or a vgdl.Game, not {game!r}")
    if isinstance(game, os.PathLike) or not game.isalpha():
        return load_game(game)
    is_built_in = game.lower() in (*map(str.lower, BUILT_IN), *_GVGAI_NAMES)
    return load(game) if is_built_in or not os.path.isfile(game) else load_game(game)


def in_folder(folder: StrPath) -> dict[str, Path]:
    """A folder's game files by name: those with levels beside them, as in GVGAI.

    As in GVGAI_GYM, a game may have a subfolder such as `zelda_v0`. That of `zelda_v1` is named so.
    """
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}")
    candidates = [(path.stem, path) for path in _game_files(folder)]
    for inner in sorted(filter(Path.is_dir, folder.iterdir())):
        stem = re.sub(r"_v[0-9]+$", "", inner.name)
        if os.path.isfile(path := inner / f"{stem}.txt") and levels_beside(path):
            candidates.append((inner.name.removesuffix("_v0"), path))
    found: dict[str, Path] = {}
    for name, path in candidates:
        if found.setdefault(name, path) != path:
            raise ValueError(f"{found[name]} and {path} are both the game {name}; rename one")
    if not found:
        raise ValueError(f"{folder} has no game, such as zelda.txt with zelda_lvl0.txt beside it")
    return found


def _game_files(folder: Path) -> list[Path]:
    names = os.listdir(folder)
    stems = {match[1] for name in names if (match := re.fullmatch(_LEVEL_FILE, name))}
    paths = (folder / name for name in sorted(names) if name.lower().endswith(".txt"))
    return [path for path in paths if path.stem in stems and path.is_file()]


def select(names: Iterable[Game | StrPath] | None, folder: StrPath | None = None) -> list[Game]:
    """The named games, built in or else in `folder`. With no names, the paper's or the folder's."""
    if isinstance(names, str):
        names = [names]
    if folder is None:
        return [find(name) for name in (NAMES if names is None else names)]
    paths = in_folder(folder)
    by_lower_case = {name.lower(): name for name in paths}
    chosen = []
    for given in map(str, paths if names is None else names):
        if given.lower() not in by_lower_case:
            raise ValueError(f"{folder}: {unknown('game', given, paths)}")
        name = given if given in paths else by_lower_case[given.lower()]
        game = load_game(paths[name])
        if game.name != name:
            game = Game(game.rules, name, levels_beside(paths[name].absolute()))
        chosen.append(game)
    return chosen


@functools.cache
def _load(name: str) -> Game:
    module = importlib.import_module(f"{__name__}.{name.lower()}")
    folder = resources.files(__name__) / "levels"
    files = [folder / f"{name.lower()}_{index}.txt" for index in range(LEVEL_COUNT)]
    levels = [parse_level(file.read_text(encoding="utf-8"), file.name) for file in files]
    translate, named = getattr(module, "TRANSLATE", None), functools.partial(from_name, name)
    return Game(module.RULES, name, levels, module.__doc__ or "", translate, named)
