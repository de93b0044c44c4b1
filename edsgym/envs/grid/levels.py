"""Where a grid game's episodes get their levels, and the names that `info` gives those."""

import collections
import dataclasses
import functools
import numbers
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any

import numpy as np

from edsgym import games, vgdl
from edsgym.games.generated import FIXED_SEEDS, MOST_LISTED, Generated, from_word
from edsgym.games.generators import HOW_TO_GIVE_ONE, generate
from edsgym.games.openings import decided_at_start
from edsgym.vgdl import Level, VGDLError
from edsgym.vgdl.errors import warn_of
from edsgym.vgdl.game import LevelChoice
from edsgym.vgdl.generating import is_name, read_name
from edsgym.vgdl.levels import UnreadLevel, checked, read_levels

Sampler = Callable[[np.random.Generator], Any]
Choices = LevelChoice | Generated | Sampler | Iterable[LevelChoice | Generated | Sampler]
Name = int | str
REMEMBERED = 4096  # of the levels that an iterator, a sampler or `reset` has given


class LevelNumber(int):
    """Gymnasium's vectors keep a plain int in an array of numbers, which takes no other name."""

    __slots__ = ()


@dataclasses.dataclass(frozen=True)
class _Filed:
    """A level that was read by name. It is not kept under that name, as its file may change."""

    level: Level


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
    def generator(self) -> str | vgdl.Game:
        """A game with its own; or else a name, as ours draw in the built-in rules' characters."""
        if self._game.generator:
            return self._game
        name = self._game.name
        if name not in games.BUILT_IN or games.load(name) != self._game:
            raise ValueError(f"{name} is not built in, and has no generator; {HOW_TO_GIVE_ONE}")
        return name

    def unpacked(self, choices: Iterable[Any]) -> list[Any]:
        """With each file's levels in its place, and a `Generated` for the word "generated".

        Of a file of several, a level that is decided at its start is left out, with a warning.
        """
        found = []
        for choice in choices:
            if len(levels := list(map(checked, self._read(choice)))) > 1:
                levels = list(map(_Filed, self._undecided([one.level for one in levels]))) or levels
            found += levels
        return found

    def listed(self, choices: Iterable[Any] | None) -> list[tuple[str, Level]]:
        """Every level that the choices stand for, by default the game's own, with its label."""
        found = self.surveyed(None if choices is None else self.unpacked(choices))
        return [(label, checked(level)) for label, level in found]

    def surveyed(self, choices: Iterable[Any] | None) -> list[tuple[str, Level | VGDLError]]:
        """The same with none left out, and its error in place of a level that has a mistake."""
        found: list[tuple[str, Level | VGDLError]] = []
        for choice in (self._game.level_numbers or [0]) if choices is None else choices:
            for label, one in self._each_fixed(choice):
                level: Level | VGDLError
                try:
                    level = self.find(checked(one))[1]
                    self._game.start(level)  # a mistake shows now, with its file and line
                except VGDLError as error:
                    level = error
                found.append((label or f"level {len(found)}", level))
        return found

    def _each_fixed(self, choice: Any) -> Iterator[tuple[str, Any]]:
        """The single levels of a choice, with the labels that they have."""
        for one in self._read(_from_json(choice)):
            if isinstance(one, Generated) and not (one.seeds or ())[MOST_LISTED:]:
                for seed in one.seeds or FIXED_SEEDS:
                    rng = np.random.default_rng(abs(seed))
                    level = Generated([seed], one.difficulty).draw(self.generator, rng)
                    yield level.name, level
            elif is_drawn(one):
                cure = f"give up to {MOST_LISTED:,} seeds"
                raise ValueError(f"in a tournament or a command, levels are fixed: {cure}")
            elif isinstance(one, UnreadLevel):
                yield one.name, one
            elif isinstance(one, _Filed):
                yield one.level.name, one
            elif isinstance(named := self._named(one) if isinstance(one, str) else one, Level):
                yield "" if named.file == Level.file else named.name, named
            else:
                yield str(one), one

    def _read(self, choice: Any) -> list[Any]:
        if isinstance(choice, str):
            if choice in self._lasting or choice in self._passing or is_name(choice):
                return [choice]
            if generated := from_word(choice):
                return [generated]
        if not isinstance(choice, str | os.PathLike):
            return [choice]
        return [_Filed(one) if isinstance(one, Level) else one for one in read_levels(choice)]

    def _undecided(self, levels: list[Level]) -> list[Level]:
        causes = [decided_at_start(self._game.start(level)) for level in levels]
        kept = [level for level, cause in zip(levels, causes, strict=True) if not cause]
        for level, cause in zip(levels, causes, strict=True):
            if cause and kept:
                warn_of(level.file, level.first_line, f"{level.name} is left out: {cause}")
        return kept

    def draw(self, choice: Any, rng: np.random.Generator) -> tuple[Name, Level]:
        if callable(choice) and (choice := choice(rng)) is None:
            raise TypeError("a sampler returns a level, its number or its name, and not None")
        if isinstance(choice, str | os.PathLike):
            choice, *more = several = self.unpacked([choice])
            choice = several[int(rng.bit_generator.random_raw()) % len(several)] if more else choice
        if isinstance(choice, Generated):
            level = choice.draw(self.generator, rng)
            return level.file, level
        return self.find(choice)

    def find(self, choice: Any, lasting: bool = False) -> tuple[Name, Level]:
        game = self._game
        if type(choice) is _Filed:
            return _place(choice.level), game.level(choice.level)
        if isinstance(choice, str) and (level := self._named(choice)):
            return choice, game.level(level)
        if isinstance(choice, list | np.ndarray) and np.ndim(choice):
            raise TypeError("reset takes one level; a vector's set_attr gives each its own")
        level = game.level(choice)
        if choice is None or isinstance(choice, numbers.Integral):
            return LevelNumber(game.level_numbers[0] if choice is None else choice), level
        return self._name(level, self._lasting if lasting else self._passing), level

    def _named(self, name: str) -> Level | None:
        if known := self._lasting.get(name) or self._passing.get(name):
            return known
        if not is_name(name):
            return None
        return generate(self.generator, *read_name(self._game.name, name))

    def _name(self, level: Level, known: dict[str, Level]) -> str:
        """Its file's, which a checksum follows where that does not tell it from another."""
        name = _place(level)
        taken = self._lasting.get(name) or self._passing.get(name) or level
        if level.file == Level.file or taken != level:
            name += f" #{zlib.crc32(ascii((level.rows, level.mapping)).encode()):08x}"
        known[name] = level
        if len(self._passing) > REMEMBERED:
            self._passing.popitem(last=False)
        return name


def _place(level: Level) -> str:
    return level.file if level.number is None else f"{level.file}:{level.number}"


def warn_if_decided(state: vgdl.State, level: Level) -> None:
    if cause := decided_at_start(state):
        warn_of(level.file, level.first_line, f"results on {level.name} mean nothing: {cause}")
