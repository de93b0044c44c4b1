"""A game, which starts states, and the states that it starts."""

import collections
import functools
import hashlib
import operator
import os
import re
import weakref
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, SupportsIndex

from edsgym._core.display import cell_html
from edsgym._core.grid.engine import Board, GridState
from edsgym._core.model import reseed
from edsgym.files import StrPath
from edsgym.vgdl.actions import Action
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.files import read_text
from edsgym.vgdl.generating import LevelGenerator, OwnLevels, is_name, read_name
from edsgym.vgdl.levels import Level, load_level
from edsgym.vgdl.observers import ObservationSettings
from edsgym.vgdl.parser import parse_rules
from edsgym.vgdl.placement import place
from edsgym.vgdl.rules import Rules

LevelChoice = SupportsIndex | StrPath | Level

# Raise it whenever `_core/grid/layout.pxd` or the compiler changes a released state's bytes.
STATE_FORMAT = 1


class Game:
    """Rules, with any levels that come with them. Games are equal when name and rules are.

    `levels` are numbered from 0, unless they come as a mapping from their numbers. `translate`
    puts a level that is written in another notation into the characters of the rules. `named`
    gives the level that a name stands for, or None if that is a file's.

    `generator(rng, difficulty)` makes the levels for `games.Generated`, from a NumPy generator and
    a number from 0 to 1. It returns a level's text, its rows, or a `Level`.
    """

    generator: LevelGenerator | None = None
    _own_levels: OwnLevels | None = None
    _of_states: "Game | None" = None  # without the generator, so that any state can be pickled
    _named: Callable[[str], Level | None] | None = None

    def __init__(
        self,
        rules: Rules,
        name: str = "game",
        levels: Sequence[Level | Path] | Mapping[int, Level | Path] = (),
        description: str = "",
        translate: Callable[[Level], Level] | None = None,
        named: Callable[[str], Level | None] | None = None,
        generator: LevelGenerator | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            cure = "vgdl.parse_rules reads their text, and vgdl.load_game a file"
            raise TypeError(f"a game is made of Rules, not a {type(rules).__name__}; {cure}")
        self._levels = dict(levels.items() if isinstance(levels, Mapping) else enumerate(levels))
        self.level_numbers = tuple(sorted(self._levels))
        self.levels = tuple(self._levels[number] for number in self.level_numbers)
        self.rules, self.name, self._translate, self._named = rules, name, translate, named
        self.description, self.players = description, rules.players
        self.catalogue = Catalogue(rules)
        self.actions = self.catalogue.actions()
        self.longest_episode: int | None = rules.last_tick + 1
        # Icons are not in the rules' repr, so that the states of earlier releases keep their seals.
        icons = [(kind.name, kind.icon) for kind in self.catalogue.kinds if kind.icon]
        self._digest = hashlib.sha256(repr((name, rules, *icons)).encode()).digest()
        self._salt = int.from_bytes(self._digest[:8])
        if generator is not None:
            self.generator, self._own_levels = generator, OwnLevels(name, generator)
            self._of_states = Game(rules, name, levels, description, translate, named)

    def level(self, choice: LevelChoice | None = None) -> Level:
        """One of the game's own levels by its number, by default the first; or that in a file.

        A name such as "puzzles.txt:7", or "Zelda seed 7" in a game with a generator, serves too.
        """
        if choice is None:
            choice = min(self.level_numbers, default=0)
        if isinstance(choice, Level):
            return self._translate(choice) if self._translate else choice
        if self._own_levels and isinstance(choice, str) and is_name(choice):
            return self.level(self._own_levels.level(*read_name(self.name, choice)))
        if isinstance(choice, str | os.PathLike):
            named = self._named(choice) if self._named and isinstance(choice, str) else None
            return self.level(named or load_level(choice))
        if isinstance(choice, bool) or not isinstance(choice, SupportsIndex):
            raise TypeError(f"a level is an index or the path of a file, not {choice!r}")
        if not self.levels:
            cure = 'the level "generated"' if self.generator else "a level's file"
            raise ValueError(f"{self.name} has no levels of its own, so give {cure}")
        if operator.index(choice) not in self._levels:
            numbers = self.level_numbers
            unbroken = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
            have = f"{numbers[0]} to {numbers[-1]}" if unbroken else ", ".join(map(str, numbers))
            raise ValueError(f"{self.name} has levels {have}, not {choice}")
        return self.level(self._levels[operator.index(choice)])

    def start(self, level: LevelChoice | None = None, seed: SupportsIndex = 0) -> "State":
        """The state before the first move. The seed means what it does in GVGAI."""
        return start_on(self, self.level(level), seed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def _repr_html_(self) -> str | None:
        return cell_html("game", self)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        hooks = self._translate, self._named, *filter(None, [self.generator])
        return Game, (self.rules, self.name, self._levels, self.description, *hooks)


def load_game(
    path: StrPath,
    parameters: Mapping[str, object] | None = None,
    *,
    warn: bool | None = None,
    generator: LevelGenerator | None = None,
) -> Game:
    """Read a VGDL game file. Raises `VGDLError`, with the line, at the first mistake.

    The levels of `zelda.txt` are `zelda_lvl0.txt`, `zelda_lvl1.txt` and so on beside it, if any.
    `parameters` and `warn` are as for `parse_rules`, and `generator` as for `Game`.
    """
    rules = parse_rules(read_text(path), str(path), parameters, warn=warn)
    path = Path(path).expanduser().absolute()
    return Game(rules, path.stem, levels_beside(path), generator=generator)


def levels_beside(game_file: Path) -> dict[int, Path]:
    """The files that are named as a game's levels, by their numbers."""
    pattern = re.escape(game_file.stem) + rf"(?i:_lvl([0-9]{{1,9}}){re.escape(game_file.suffix)})"
    found: dict[int, Path] = {}
    for name in sorted(os.listdir(game_file.parent)):
        match, path = re.fullmatch(pattern, name), game_file.with_name(name)
        if match and path.is_file() and found.setdefault(number := int(match[1]), path) != path:
            raise ValueError(f"{found[number]} and {name} are both level {number}; rename one")
    return found


class Stage(Board):
    """A game compiled for one level. Equal games and levels share one while it is in use."""

    __slots__ = ("__weakref__", "game", "level")
    game: Game
    level: Level


_stages: dict[tuple[Any, ...], weakref.ref[Stage]] = {}
_latest: collections.deque[Stage] = collections.deque(maxlen=64)  # which may be wanted again


def start_on(game: Game, level: Level, seed: SupportsIndex) -> "State":
    """On a level that is in the game's own characters."""
    state = State(_stage(game, level))
    reseed(state, seed)
    return state


def _stage(game: Game, level: Level) -> Stage:
    key = game._digest, level.rows, level.mapping
    if (known := _stages.get(key)) and (stage := known()):
        return stage
    stage = Stage(place(game.catalogue, level), level.rows, level.width, game._salt)
    stage.game, stage.level = game._of_states or game, level
    _stages[key] = weakref.ref(stage, functools.partial(_stages.pop, key))
    _latest.append(stage)
    return stage


@dataclass(frozen=True)
class PlayerStatus:
    """How one player stands. Its `outcome` is None while it plays."""

    score: float
    outcome: Literal["win", "loss"] | None
    health: int
    resources: dict[str, int]


@functools.cache
def _as_actions(numbers: tuple[int, ...]) -> tuple[Action, ...]:
    return tuple(map(Action, numbers))


class State(GridState):
    """A position in a grid game. It is an `edsgym.State`, with `step`, `score` and `block` too."""

    __slots__ = ()
    board: Stage

    @property
    def game(self) -> Game:
        return self.board.game

    @property
    def level(self) -> Level:
        return self.board.level

    @property
    def actions(self) -> tuple[Action, ...]:
        """What the first player's avatar can do, NIL among it."""
        return self.actions_of(0)

    def actions_of(self, player: int) -> tuple[Action, ...]:
        return self.legal_actions(player)

    def legal_actions(self, player: int) -> tuple[Action, ...]:
        """List what the player's avatar can do. `apply` and an environment's `step` take these."""
        return _as_actions(GridState.legal_actions(self, player))

    _listed = staticmethod(_as_actions)

    def observe(self, player: int) -> Any:
        """Observe as the environment that it came from does; or else as `gym.make` would."""
        return self._observed_by(self.observer or ObservationSettings(), player)

    @property
    def players(self) -> tuple[PlayerStatus, ...]:
        names = self.game.catalogue.resources
        return tuple(
            PlayerStatus(score, outcome, health, dict(zip(names, stocks, strict=True)))
            for score, outcome, health, stocks in map(self._player, range(self.game.players))
        )

    def sprites(self) -> list[tuple[str, int, int]]:
        """List (name, x, y) in pixels for each live sprite, in the order of definition."""
        return self._sprites(self.game.catalogue.names, False)

    def poses(self) -> list[tuple[str, int, int, float, float]]:
        """List the `sprites`, each followed by the x and y of the way that it faces, or zeros."""
        return self._sprites(self.game.catalogue.names, True)

    def avatar(self, player: int = 0) -> tuple[str, int, int, float, float] | None:
        """Return the pose of the player's avatar, or None once that is dead."""
        pose = self._avatar(player)
        return pose and (self.game.catalogue.names[pose[0]], *pose[1:])

    def _repr_html_(self) -> str | None:
        return cell_html("grid_state", self)

    def __repr__(self) -> str:
        return f"<State of {self.game.name} at tick {self.tick}>"

    def __reduce__(self) -> tuple[Any, ...]:
        data = self._dump()
        saved = STATE_FORMAT, self.game, self.level, data, _seal(self.board, data), self.seat
        slots = {"context": self.context, "level_name": self.level_name}
        if self.observer:
            slots["observer"] = ObservationSettings.of(self.observer)
        return _revive, saved, (None, slots)


def _spelt(level: Level) -> bytes:
    return "\n".join([*level.rows, *map("".join, level.mapping)]).encode(errors="replace")


def _seal(stage: Stage, data: bytes) -> int:
    return zlib.crc32(stage.game._digest + _spelt(stage.level) + data)


def _revive(version: int, game: Game, level: Level, data: bytes, seal: int, seat: int) -> State:
    if version != STATE_FORMAT:
        raise ValueError(f"this state has format {version}, and this edsgym reads {STATE_FORMAT}")
    state = State(_stage(game, level))
    if seal != _seal(state.board, data):
        raise ValueError("this pickled state is damaged")
    state._undump(data)
    return state.seen_by(seat)
