"""What a grid environment plays: its levels, each compiled once, and its spaces."""

import math
import numbers
import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

import gymnasium as gym
import numpy as np

from edsgym import games
from edsgym._core.grid.planes import Planes
from edsgym.envs.batching import reset_options
from edsgym.envs.planes import SHARED_SIZE, Layout
from edsgym.files import StrPath
from edsgym.vgdl import Action, Game, Level, State
from edsgym.vgdl.game import LevelChoice
from edsgym.vgdl.levels import MAX_LEVEL_SIDE

if TYPE_CHECKING:
    from edsgym.render import Painter

Levels = LevelChoice | Iterable[LevelChoice]
METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 15}


class LevelSet:
    """The settings that `GridEnv` and `GridVectorEnv` share.

    Args:
        game: a built-in game's name, a VGDL file, or a `vgdl.Game`.
        level: an index, a file or a `vgdl.Level`; or a list of them, drawn from at each reset.
        player: the seat, 0 or 1, in a game for two.
        size: the (rows, columns) of observations and frames. By default all the game's levels fit.
        radius: observe only the square of this radius around the avatar.
        shared: use the planes and the six actions that are the same for every game.
        outcome_reward: added to the last reward of a win, and taken from that of a loss.
        cell_size: the pixels to a cell in `rgb_array` frames.
    """

    def __init__(
        self,
        game: Game | StrPath | None = None,
        level: Levels | None = None,
        *,
        player: int = 0,
        size: tuple[int, int] | None = None,
        radius: int | None = None,
        shared: bool = False,
        outcome_reward: float = 0.0,
        render_mode: str | None = None,
        cell_size: int | None = None,
    ) -> None:
        if game is None:
            raise TypeError('give the VGDL file, as in gym.make("eds/VGDL-v0", game="zelda.txt")')
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode is 'rgb_array' or 'ansi', not {render_mode!r}")
        if not (isinstance(outcome_reward, SupportsFloat) and math.isfinite(outcome_reward)):
            raise ValueError(f"outcome_reward must be a number, not {outcome_reward!r}")
        self.game = games.find(game)
        if not isinstance(player, SupportsIndex) or player not in range(self.game.players):
            seats = " and ".join(map(str, range(self.game.players)))
            raise ValueError(f"{self.game.name} has no player {player!r}, only {seats}")
        self.player = operator.index(player)
        self.outcome_reward, self.render_mode = float(outcome_reward), render_mode
        self.cell_size = None if cell_size is None else _whole("cell_size", cell_size, 256)
        choices = [_from_json(choice) for choice in as_list(level)]
        self.levels = [self.game.level(choice) for choice in choices]
        if size is None:
            size = SHARED_SIZE if shared and radius is None else self._size_to_fit(choices)
        if np.shape(size) != (2,):
            raise ValueError(f"size is (rows, columns), not {size!r}")
        self.size = (
            _whole("rows", size[0], MAX_LEVEL_SIDE),
            _whole("columns", size[1], MAX_LEVEL_SIDE),
        )
        radius = None if radius is None else _whole("radius", radius, MAX_LEVEL_SIDE)
        self.layout = Layout(self.game, self.size, radius, shared, self.player)
        self.actions = tuple(Action) if shared else self.game.actions
        self._painter: Painter | None = None
        self._openings: dict[Level, tuple[State, Planes]] = {}
        self._openings = {one: self.opening(one) for one in self.levels}

    def _size_to_fit(self, choices: list[LevelChoice]) -> tuple[int, int]:
        """Files that merely lie beside the game's are not read unless one is asked for by index."""
        by_index = any(isinstance(choice, numbers.Integral | None) for choice in choices)
        own = [one for one in self.game.levels if by_index or isinstance(one, Level)]
        covered = [*self.levels, *map(self.game.level, own)]
        return max(one.height for one in covered), max(one.width for one in covered)

    def opening(self, level: Level) -> tuple[State, Planes]:
        """The level's first state, which must not be stepped, and its observer."""
        if found := self._openings.get(level):
            return found
        if level.height > self.size[0] or level.width > self.size[1]:
            cause = (
                f"its {level.height} rows and {level.width} columns do not fit the environment's"
            )
            cure = "make the environment with this `level=`, or with a larger `size=`"
            raise level.error(None, f"{cause} {self.size}; {cure}")
        state = self.game.start(level).seen_by(self.player)
        return state, Planes(state.board, self.layout)

    def begin(
        self, generator: np.random.Generator, options: dict[str, Any] | None = None
    ) -> tuple[State, Planes]:
        level, seed = self.draw(generator, options)
        opening, planes = self.opening(level)
        return opening.copy(seed), planes

    def draw(
        self, generator: np.random.Generator, options: dict[str, Any] | None = None
    ) -> tuple[Level, int]:
        """A new episode's level and seed, from one raw draw, which NumPy keeps stable."""
        options = {} if options is None else _known(options)
        ticket = int(generator.bit_generator.random_raw())
        level = self.levels[((ticket >> 32) * len(self.levels)) >> 32]
        seed = (ticket + 2**31) % 2**32 - 2**31  # in the range of GVGAI's
        return self.game.level(options["level"]) if options else level, seed

    def meaning(self, action: SupportsIndex) -> Action:
        if isinstance(action, Action):  # by its name: its number need not be its index here
            return action
        try:
            index = operator.index(action)
        except TypeError:
            raise TypeError(f"an action is one integer, not {action!r}") from None
        if not 0 <= index < len(self.actions):
            names = ", ".join(f"{n} {action.name}" for n, action in enumerate(self.actions))
            raise ValueError(f"{index} is not an action of {self.game.name}, which has {names}")
        return self.actions[index]

    def render(self, state: State) -> Any:
        from edsgym import render  # Pillow and the art load only when something is drawn

        if self.render_mode == "ansi":
            return render.text(state)
        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: gym.make(..., render_mode="rgb_array")')
            return None
        if self._painter is None:
            self._painter = render.Painter(self.game, self.size, self.cell_size)
        return self._painter.frame(state)

    def __deepcopy__(self, memo: dict[int, Any]) -> "LevelSet":
        return self  # nothing in it changes

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_openings": list(self._openings), "_painter": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _openings={})
        self._openings = {level: self.opening(level) for level in attributes["_openings"]}


def as_list(level: Levels | None) -> list[Any]:
    if isinstance(level, str | os.PathLike | dict) or not isinstance(level, Iterable):
        return [level]
    if not (choices := list(level)):
        raise ValueError("the list of levels is empty")
    return choices


def _from_json(choice: Any) -> Any:
    """`EnvSpec.to_json`, and so Minari, saves a `Level` as a dict of its fields."""
    return Level(**choice) if isinstance(choice, dict) and "rows" in choice else choice


def _known(options: object) -> dict[str, Any]:
    known = reset_options(options)
    known.pop("minari_autoseed", None)  # Minari's collector hands its own option on
    if unknown := known.keys() - {"level"}:
        raise ValueError(f"the only option of reset is 'level', not {unknown.pop()!r}")
    return known


def _whole(name: str, value: object, highest: int) -> int:
    if not isinstance(value, SupportsIndex) or not 1 <= operator.index(value) <= highest:
        raise ValueError(f"{name} must be a whole number from 1 to {highest}, not {value!r}")
    return operator.index(value)
