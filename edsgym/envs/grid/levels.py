"""Where a grid game's episodes get their levels, and the names that `info` gives those."""

import collections
import functools
import numbers
import os
import re
import zlib
from collections.abc import Callable, Iterable, Sized
from typing import Any

import numpy as np

from edsgym import games, vgdl
from edsgym.games.generated import Generated, from_name
from edsgym.vgdl import Level
from edsgym.vgdl.game import LevelChoice

Sampler = Callable[[np.random.Generator], Any]
Choices = LevelChoice | Generated | Sampler | Iterable[LevelChoice | Generated | Sampler]
Name = int | str
REMEMBERED = 4096  # of the levels that an iterator, a sampler or `reset` has given


class LevelNumber(int):
    """Gymnasium's vectors keep a plain int in an array of numbers, which takes no other name."""

    __slots__ = ()


class Stream:
    """An iterator of levels, read as needed. Once it ends, its last ones are drawn from."""

    def __init__(self, levels: Iterable[Any]) -> None:
        self._levels = iter(levels)
        self._given: collections.deque[Any] = collections.deque(maxlen=REMEMBERED)
        self._waiting = [each for _, each in zip(range(1), self._levels, strict=False)]
        if not self._waiting:
            raise ValueError("the list of levels is empty")
        self.first = self._waiting[0]

    def __call__(self, rng: np.random.Generator) -> Any:
        level = self._waiting.pop() if self._waiting else next(self._levels, self)
        if level is self:
            return self._given[int(rng.bit_generator.random_raw()) % len(self._given)]
        self._given.append(level)
        return level


def as_list(level: Choices | None) -> list[Any]:
    if isinstance(level, str | os.PathLike | dict) or not isinstance(level, Iterable):
        return [_from_json(level)]
    if callable(level) or not isinstance(level, Sized):
        return [level if callable(level) else Stream(level)]
    if not (choices := list(map(_from_json, level))):
        raise ValueError("the list of levels is empty")
    return choices


def _from_json(choice: Any) -> Any:
    """Tournaments and `EnvSpec.to_json`, and so Minari, save a dataclass as a dict."""
    if isinstance(choice, dict) and choice.keys() & {"rows", "seeds"}:
        return Level(**choice) if "rows" in choice else Generated(**choice)
    return choice


def is_drawn(choice: Any) -> bool:
    """Whether it gives another level each time."""
    return isinstance(choice, Generated) or callable(choice)


class Levels:
    """Turns any choice into a level with a name, and that name back into the level."""

    def __init__(self, game: vgdl.Game) -> None:
        self._game = game
        self._lasting: dict[str, Level] = {}
        self._passing: collections.OrderedDict[str, Level] = collections.OrderedDict()

    @functools.cached_property
    def generator(self) -> str:
        """The generators draw in the characters of the built-in rules."""
        name = self._game.name
        if name not in games.BUILT_IN or games.load(name) != self._game:
            raise ValueError(f"only built-in games have level generators, and {name} is not one")
        return name

    def draw(self, choice: Any, rng: np.random.Generator) -> tuple[Name, Level]:
        if callable(choice) and (choice := choice(rng)) is None:
            raise TypeError("a sampler returns a level, its number or its name, and not None")
        if isinstance(choice, Generated):
            level = choice.draw(self.generator, rng)
            return level.file, level
        return self.find(choice)

    def find(self, choice: Any, lasting: bool = False) -> tuple[Name, Level]:
        game = self._game
        if isinstance(choice, str) and (level := self._named(choice)):
            return choice, game.level(level)
        if isinstance(choice, list | np.ndarray) and np.ndim(choice):
            raise TypeError("reset takes one level; a vector's set_attr gives each its own")
        level = game.level(choice)
        if choice is None or isinstance(choice, numbers.Integral):
            return LevelNumber(game.level_numbers[0] if choice is None else choice), level
        if not isinstance(choice, Level):
            return os.fspath(choice), level
        return self._name(level, self._lasting if lasting else self._passing), level

    def _named(self, name: str) -> Level | None:
        if known := self._lasting.get(name) or self._passing.get(name):
            return known
        if (generated := from_name(name)) and not os.path.exists(name):
            if generated[0].lower() != self.generator.lower():
                raise ValueError(f"{name} is not a level of {self.generator}")
            return generated[1]
        match = re.fullmatch(r"(?s)(.+):([0-9]{1,9})", name)
        if match and os.path.isfile(file := os.path.expanduser(match[1])):
            levels = _levels_in(file, os.stat(file).st_mtime_ns)
            if int(match[2]) >= len(levels):
                raise ValueError(f"{file} has levels 0 to {len(levels) - 1}, not {match[2]}")
            return levels[int(match[2])]
        return None

    def _name(self, level: Level, known: dict[str, Level]) -> str:
        """Its file's, which a checksum follows where that does not tell it from another."""
        name = level.file if level.number is None else f"{level.file}:{level.number}"
        taken = self._lasting.get(name) or self._passing.get(name) or level
        if level.file == Level.file or taken != level:
            name += f" #{zlib.crc32(ascii((level.rows, level.mapping)).encode()):08x}"
        known[name] = level
        if len(self._passing) > REMEMBERED:
            self._passing.popitem(last=False)
        return name


@functools.lru_cache(maxsize=8)
def _levels_in(file: str, modified: int) -> list[Level]:
    return vgdl.load_levels(file)
