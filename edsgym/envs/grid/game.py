"""A VGDL game, with the settings of its environments."""

import functools
import itertools
import math
import numbers
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, SupportsFloat, SupportsIndex

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray

from edsgym import games, vgdl
from edsgym._core.grid.engine import Planes
from edsgym.envs.grid.batch import GridBatch
from edsgym.envs.grid.planes import SHARED_SIZE, Layout
from edsgym.files import StrPath
from edsgym.game import Choose, Game, Json, Pixels, whole_action
from edsgym.vgdl import Action, Level, State
from edsgym.vgdl.game import LevelChoice
from edsgym.vgdl.levels import MAX_LEVEL_SIDE

Levels = LevelChoice | Iterable[LevelChoice]
_PASSING_LEVELS = 64  # given to `reset` or restored, whose planes are kept
_WIDEST_GUESS = 16  # the largest radius that is tried for a model on flattened observations


class GridGame(vgdl.Game, Game):
    """The rules of a `vgdl.Game`, with the levels to draw from and the form of observations.

    Args:
        game: a built-in game's name, a VGDL file, or a `vgdl.Game`.
        level: a number, a file or a `vgdl.Level`; or a list of them, drawn from at each reset.
        size: the (rows, columns) of observations and frames. By default all the game's levels fit.
        radius: observe only the square of this radius around the avatar.
        shared: use the planes and the six actions that are the same for every game.
        outcome_reward: added to the last reward of a win, and taken from that of a loss.
        cell_size: the pixels to a cell in `rgb_array` frames.
    """

    world, trusted = "grid", True
    simultaneous = True
    reset_options = ("level",)
    exposed = ("actions", "plane_names")
    fps = 15
    window = "edsgym.cli.grid_window:play"
    default_agent = "Council"
    default_agents = (
        "Random", "OSLA", "MCTS", "OLETS", "RHEA", "RS",
        "BestFour", "BestFourDiplo", "BestExpSc", "MCTSExpSc", "OLETSExpSc", "OLETSExpScAsync",
    )  # fmt: skip

    def __init__(
        self,
        game: vgdl.Game | StrPath | None = None,
        level: Levels | None = None,
        *,
        size: tuple[int, int] | None = None,
        radius: int | None = None,
        shared: bool = False,
        outcome_reward: float = 0.0,
        cell_size: int | None = None,
    ) -> None:
        if game is None:
            raise TypeError('give the VGDL file, as in gym.make("eds/VGDL-v0", game="zelda.txt")')
        if not (isinstance(outcome_reward, SupportsFloat) and math.isfinite(outcome_reward)):
            raise ValueError(f"outcome_reward must be a number, not {outcome_reward!r}")
        if size is not None and np.shape(size) != (2,):
            raise ValueError(f"size is (rows, columns), not {size!r}")
        source = games.find(game)
        self._source: vgdl.Game = source._source if isinstance(source, GridGame) else source
        vars(self).update(vars(self._source))
        self._choices = [_from_json(choice) for choice in as_list(level)]
        self.settings["game"] = self._source
        if isinstance(level, Iterator):
            self.settings["level"] = self._choices
        self._size = None if size is None else (_whole("rows", size[0]), _whole("columns", size[1]))
        self.radius = None if radius is None else _whole("radius", radius)
        self.cell_size = None if cell_size is None else _whole("cell_size", cell_size)
        self.shared, self.outcome_reward = shared, float(outcome_reward)
        self.actions = tuple(Action) if shared else self.actions
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.has_action_logs = self.players == 1
        self._planes: list[dict[object, Planes]] = [{} for _ in range(self.players)]

    # Levels are read when first needed, as a tournament only asks for others.

    @functools.cached_property
    def drawn_from(self) -> list[Level]:
        return [self.level(choice) for choice in self._choices]

    @functools.cached_property
    def size(self) -> tuple[int, int]:
        """Files that merely lie beside the game's are read only if one is asked for by number."""
        if self._size or (self.shared and self.radius is None):
            return self._size or SHARED_SIZE
        by_number = any(isinstance(choice, numbers.Integral | None) for choice in self._choices)
        own = [one for one in self.levels if by_number or isinstance(one, Level)]
        covered = [*self.drawn_from, *map(self.level, own)]
        return max(one.height for one in covered), max(one.width for one in covered)

    @functools.cached_property
    def layouts(self) -> list[Layout]:
        seats = range(self.players)
        return [Layout(self, self.size, self.radius, self.shared, player) for player in seats]

    @functools.cached_property
    def _openings(self) -> list[State]:
        return [self._fitting(self._source.start(level)) for level in self.drawn_from]

    @functools.cached_property
    def observation_space(self) -> gym.spaces.MultiBinary:  # type: ignore[override]
        _ = self._openings  # a mistake in a level shows when the environment is made
        return gym.spaces.MultiBinary(self.layouts[0].shape)

    @property
    def plane_names(self) -> tuple[str, ...]:
        return tuple(self.layouts[0].names)

    def varied(self, **changes: Any) -> Self:
        """It keeps the size that an environment has been given."""
        return super().varied(**{"size": vars(self).get("size", self._size)} | changes)

    def _fitting(self, state: State) -> State:
        level = state.level
        if level.height > self.size[0] or level.width > self.size[1]:
            cause = (
                f"its {level.height} rows and {level.width} columns do not fit the environment's"
            )
            cure = "make the environment with this `level=`, or with a larger `size=`"
            raise level.error(None, f"{cause} {self.size}; {cure}")
        return state

    def new_state(self, rng: np.random.Generator, level: LevelChoice | None = None) -> State:
        index, seed = self._draw(rng)
        if level is None:
            return self._openings[index].copy(seed)
        return self._fitting(self._source.start(level, seed))

    def _draw(self, rng: np.random.Generator) -> tuple[int, int]:
        """A level, and a seed in GVGAI's range, from one raw draw, which NumPy keeps stable."""
        word = int(rng.bit_generator.random_raw())
        return ((word >> 32) * len(self._choices)) >> 32, (word + 2**31) % 2**32 - 2**31

    def planes(self, state: State, player: int) -> Planes:
        known = self._planes[player]
        if (planes := known.get(state.board)) is None:
            if len(known) > len(self._choices) + _PASSING_LEVELS:
                known.clear()
            planes = known[state.board] = Planes(state.board, self.layouts[player])
        return planes

    def observe(self, state: State, player: int) -> NDArray[np.int8]:
        return (self._planes[player].get(state.board) or self.planes(state, player)).observe(state)

    def checked(self, action: Any) -> Action:
        if type(action) is Action:  # by its name: its number need not be its index here
            return action
        if (
            0
            <= (index := action if type(action) is int else whole_action(action))
            < len(self.actions)
        ):
            return self.actions[index]
        names = ", ".join(f"{n} {action.name}" for n, action in enumerate(self.actions))
        raise ValueError(f"{index} is not an action of {self.name}, which has {names}")

    def in_space(self, state: State | None, player: int, action: Action) -> int:
        return self.actions.index(action if action in self.actions else Action.NIL)

    def action_mask(self, state: State, player: int) -> NDArray[np.bool_]:
        legal = state.legal_actions(player)
        return np.array([action in legal for action in self.actions])

    def ending(self, outcome: str) -> tuple[float, bool]:
        return self.outcome_reward * (1 if outcome == "win" else -1), False

    def restored(self, saved: Any) -> State:
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state() of {self.name}, not {saved!r}")
        if saved.game != self:
            other = "other rules" if saved.game.name == self.name else saved.game.name
            raise ValueError(f"this environment plays {self.name}, and the state {other}")
        return self._fitting(saved).seen_by(0)

    def batch(self, count: int, player: int) -> GridBatch | None:
        return GridBatch(self, count) if self.players == 1 else None

    def search(self, state: State, player: int, choose: Choose) -> Action:
        return Action(choose(self.forward_model(state, player), 1))

    def forward_model(self, state: State, player: int) -> State:
        return state.seen_by(player)

    def variants(self, space: gym.Space[Any]) -> Iterator[Game]:
        yield self
        shape = space.shape or ()
        forms: list[dict[str, Any]] = [{"radius": None, "size": None}]
        if len(shape) >= 3:
            forms += [{"radius": None, "size": shape[-2:]}, {"radius": shape[-1] // 2}]
        forms += [{"radius": radius} for radius in range(1, _WIDEST_GUESS + 1)]
        for shared, form in itertools.product((False, True), forms):
            try:
                variant = self.varied(shared=shared, **form)
                _ = variant.observation_space
            except ValueError:  # the level does not fit
                continue
            yield variant

    def text(self, state: State, player: int | None, names: Sequence[str]) -> str:
        from edsgym import render  # Pillow and the art load only when something is drawn

        return render.text(state)

    def frame(self, state: State, player: int | None, names: Sequence[str]) -> Pixels:
        if "_painter" not in vars(self):
            from edsgym import render

            self._painter = render.Painter(self._source, self.size, self.cell_size)
        return self._painter.frame(state)

    def camera(self, player: int, cell_size: int, status: bool) -> Callable[[State], Pixels]:
        from edsgym import render

        size = self.layouts[player].shape[1:]
        return functools.partial(
            self._view, render.Painter(self._source, size, cell_size, player), player, status
        )

    def _view(self, painter: Any, player: int, status: bool, state: State) -> Pixels:
        corner = None if self.radius is None else self.planes(state, player).corner(state)
        picture: Pixels = painter.frame(state, status, corner)
        return picture

    @property
    def action_names(self) -> dict[int, str]:
        return {int(action): action.name for action in self.actions}

    def setups(self, levels: Sequence[Any] | None) -> Iterator[tuple[str, Json]]:
        """Levels are spelt out, so that a record stands by itself."""
        for place, choice in enumerate(levels or self.level_numbers or [0]):
            level = self._source.level(choice)  # a state's may be an equal one of another name
            self._source.start(level)  # a mistake shows now, with its file and line
            label = f"level {place}" if level.file == Level.file else level.name
            spelt = {"rows": list(level.rows), "mapping": dict(level.mapping)}
            settings = {"level": spelt, "size": [level.height, level.width]}
            yield (
                str(choice) if isinstance(choice, numbers.Integral) else label,
                {"settings": settings},
            )

    def saved(self) -> dict[str, Json]:
        changed = {
            name: self.settings[name] for name in ("radius", "shared") if self.settings[name]
        }
        return {"world": "grid", "rules": vgdl.write_rules(self.rules), **changed}

    @classmethod
    def from_saved(cls, name: str, saved: dict[str, Json]) -> Self:
        rules = vgdl.parse_rules(saved["rules"], f"the saved rules of {name}", warn=False)
        if name in games.BUILT_IN:
            ours = games.load(name).rules  # so that replayed states suit its environments
            rules = ours if vgdl.write_rules(ours) == vgdl.write_rules(rules) else rules
        return cls(vgdl.Game(rules, name), radius=saved.get("radius"), shared="shared" in saved)

    def save_log(self, path: StrPath, seed: int, moves: Iterable[Json]) -> None:
        index, game_seed = self._draw(seeding.np_random(seed)[0])
        vgdl.save_log(
            path, self._source, self.drawn_from[index], game_seed, map(self.checked, moves)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        kept: dict[str, Any] = vars(self) | {"_planes": [{} for _ in range(self.players)]}
        for name in ("_painter", "_openings", "sample"):
            kept.pop(name, None)
        return object.__new__, (type(self),), kept


def as_list(level: Levels | None) -> list[Any]:
    if isinstance(level, str | os.PathLike | dict) or not isinstance(level, Iterable):
        return [level]
    if not (choices := list(level)):
        raise ValueError("the list of levels is empty")
    return choices


def _from_json(choice: Any) -> Any:
    """Tournaments and `EnvSpec.to_json`, and so Minari, save a `Level` as a dict of its fields."""
    return Level(**choice) if isinstance(choice, dict) and "rows" in choice else choice


def _whole(name: str, value: object) -> int:
    if not isinstance(value, SupportsIndex) or not 1 <= operator.index(value) <= MAX_LEVEL_SIDE:
        raise ValueError(f"{name} must be a whole number from 1 to {MAX_LEVEL_SIDE}, not {value!r}")
    return operator.index(value)
