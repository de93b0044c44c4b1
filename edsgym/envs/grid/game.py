"""A VGDL game, with the settings of its environments."""

import functools
import itertools
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray

from edsgym import games, vgdl
from edsgym._core.grid.engine import (
    LARGEST_AMOUNT,
    Form,
    FullPlanes,
    Planes,
    SparsePlanes,
    Stepper,
)
from edsgym._core.model import Encoder
from edsgym.arguments import whole
from edsgym.envs.grid.batch import GridBatch
from edsgym.envs.grid.encoder import USUAL_RADIUS, grid_encoder
from edsgym.envs.grid.levels import (
    Choices,
    Levels,
    Name,
    Stream,
    as_list,
    is_drawn,
    warn_if_decided,
)
from edsgym.envs.grid.planes import SHARED_SIZE, Layout
from edsgym.files import StrPath
from edsgym.game import Choose, Game, Json, Pixels, whole_action
from edsgym.vgdl import Action, Level, State
from edsgym.vgdl.game import start_on
from edsgym.vgdl.levels import MAX_LEVEL_SIDE
from edsgym.vgdl.parameters import for_player

_WRITERS = {"planes": Planes, "full": FullPlanes, "sparse": SparsePlanes, "text": Planes}
_UNUSED_IN_TRAINING = {
    "observation": "planes", "capacity": None, "shared": False, "outcome_reward": 0,
    "cell_size": None,
}  # fmt: skip
_PASSING_LEVELS = 64  # drawn, given to `reset` or restored, whose planes are kept
_WIDEST_GUESS = 16  # the largest radius that is tried for a model on flattened observations


class GridGame(vgdl.Game, Game):
    """The rules of a `vgdl.Game`, with the levels to draw from and the form of observations.

    Args:
        game: a built-in game's name, a VGDL file, or a `vgdl.Game`.
        level: a number, a file of one level or many, a name from `info`, "generated", a
            `vgdl.Level` or a `games.Generated`; or a list of them, drawn from at each reset; or
            an iterator, or a function of a generator.
        observation: "planes", "full", "sparse" or "text".
        capacity: the indices in a sparse observation, or the sprites in a full one's table.
        size: the (rows, columns) of observations and frames. By default all the game's levels fit.
        radius: observe only the square of this radius around the avatar.
        shared: use the planes and the six actions that are the same for every game.
        outcome_reward: added to the last reward of a win, and taken from that of a loss.
        cell_size: the pixels to a cell in `rgb_array` frames.
    """

    world, trusted = "grid", True
    simultaneous = has_exact_model = True
    reset_options = ("level",)
    exposed = ("actions", "plane_names", "amount_names")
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
        level: Choices | None = None,
        *,
        observation: str = "planes",
        capacity: int | None = None,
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
        if not isinstance(observation, str) or observation not in _WRITERS:
            raise ValueError(f"observation is one of {', '.join(_WRITERS)}, not {observation!r}")
        source = games.find(game)
        self._source: vgdl.Game = source._source if isinstance(source, GridGame) else source
        vars(self).update(vars(self._source))
        self._given, self._finder = as_list(level), Levels(self._source)
        self.settings["game"], self.observation = self._source, observation
        if isinstance(self._given[0], Stream):  # so that a varied game reads on
            self.settings["level"] = self._given[0]
        self.capacity = None if capacity is None else whole("capacity", capacity, 2**22)
        self._size = None if size is None else (_side("rows", size[0]), _side("columns", size[1]))
        self.radius = None if radius is None else _side("radius", radius)
        self.cell_size = None if cell_size is None else _side("cell_size", cell_size)
        self.shared, self.outcome_reward = shared, float(outcome_reward)
        self.actions = tuple(Action) if shared else self.actions
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.has_action_logs = self.players == 1
        self._planes: list[dict[object, Planes]] = [{} for _ in range(self.players)]

    # Levels are read when first needed, as a tournament only asks for others.

    @functools.cached_property
    def _choices(self) -> list[Any]:
        return self._finder.unpacked(self._given)

    @functools.cached_property
    def _listed(self) -> list[tuple[Name, Level] | None]:
        """None for a choice that gives another level each time."""
        find = self._finder.find
        return [None if is_drawn(each) else find(each, lasting=True) for each in self._choices]

    @functools.cached_property
    def _examples(self) -> list[Level]:
        """The levels that are known beforehand. A sampler is asked only if there is no other."""
        firsts = [each.first if isinstance(each, Stream) else each for each in self._choices]
        rng = np.random.default_rng(0)
        found = [
            (listed or self._finder.draw(first, rng))[1]
            for listed, first in zip(self._listed, firsts, strict=True)
            if not callable(first)
        ]
        return found or [self.level() if self.levels else self._finder.draw(firsts[0], rng)[1]]

    @functools.cached_property
    def size(self) -> tuple[int, int]:
        """Files that merely lie beside the game's are read only if one may be asked for."""
        if self._size or (self.shared and self.radius is None):
            return self._size or SHARED_SIZE
        any_own = any(
            callable(each) or isinstance(each, numbers.Integral | None) for each in self._choices
        )
        own = [one for one in self.levels if any_own or isinstance(one, Level)]
        covered = [*self._examples, *map(self.level, own)]
        return max(one.height for one in covered), max(one.width for one in covered)

    @functools.cached_property
    def layouts(self) -> list[Layout]:
        settings = self.size, self.radius, self.shared
        seats = range(self.players)
        return [Layout(self, *settings, seat, self.observation, self.capacity) for seat in seats]

    @functools.cached_property
    def forms(self) -> list[Form]:
        return list(map(Form, self.layouts))

    @functools.cached_property
    def _openings(self) -> list[State | None]:
        openings = [each and self._start(*each, 0) for each in self._listed]
        for opening, listed in zip(openings, self._listed, strict=True):
            if opening and listed and listed[1].file != Level.file:  # else `setups` has warned
                warn_if_decided(opening, listed[1])
        return openings

    @functools.cached_property
    def sample(self) -> State:
        if opening := next(filter(None, self._openings), None):
            return opening
        return self._start("", self._examples[0], 0)

    @functools.cached_property
    def observation_space(self) -> gym.Space[Any]:  # type: ignore[override]
        _ = self.sample  # a mistake in a level shows when the environment is made
        space = self.layouts[0].space
        if self.observation == "text":
            from edsgym.envs.grid.text import text_space

            space = text_space(self, *self.layouts[0].shape[1:])
        # A model keeps its space, also in its file, and so tells `variants` what it was trained on.
        form = {
            name: getattr(self, name) for name in ("observation", "radius", "shared", "capacity")
        }
        vars(space)["edsgym_form"] = form | {"size": None if self.radius else self.size}
        return space

    @property
    def cooperative(self) -> bool:  # type: ignore[override]
        return all(
            for_player(each.win, 0) == for_player(each.win, 1)
            and not (each.by_score or getattr(each, "use_counter", False))
            for each in self.rules.terminations
        )

    @property
    def plane_names(self) -> tuple[str, ...]:
        return tuple(self.layouts[0].names)

    @property
    def amount_names(self) -> tuple[str, ...]:
        """Of a sparse observation."""
        return tuple(self.layouts[0].amounts)

    def describe_rules(self, player: int = 0) -> str:
        return vgdl.describe_rules(self.rules, player)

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

    def _start(self, name: Name, level: Level, seed: int) -> State:
        state = self._fitting(start_on(self._source, level, seed))
        state.level_name = name
        return state

    def new_state(self, rng: np.random.Generator, level: Any = None) -> State:
        index, seed = self._draw(rng)
        if level is None and (opening := self._openings[index]) is not None:
            return opening.copy(seed)
        choice = self._choices[index] if level is None else level
        return self._start(*self._finder.draw(choice, rng), seed)

    def _draw(self, rng: np.random.Generator) -> tuple[int, int]:
        """A level, and a seed in GVGAI's range, from one raw draw, which NumPy keeps stable."""
        word = int(rng.bit_generator.random_raw())
        return ((word >> 32) * len(self._choices)) >> 32, (word + 2**31) % 2**32 - 2**31

    def planes(self, state: State, player: int) -> Planes:
        known = self._planes[player]
        if (planes := known.get(state.board)) is None:
            if len(known) > len(self._choices) + _PASSING_LEVELS:
                known.clear()
            writer = _WRITERS[self.observation]
            planes = known[state.board] = writer(state.board, self.forms[player])
        return planes

    def observe(self, state: State, player: int) -> Any:
        planes = self._planes[player].get(state.board) or self.planes(state, player)
        if self.observation == "text":
            from edsgym.envs.grid.text import describe

            side = self.layouts[player].shape[1]
            return describe(state, player, (*planes.corner(state), side) if self.radius else None)
        array = planes.observe(state)
        return array if array.ndim else {name: array[name] for name in ("amounts", "indices")}

    def info(self, state: State, player: int) -> dict[str, Any]:
        info = {"score": state.scores[player], "tick": state.tick, "level": state.level_name}
        if state.over:
            info["outcome"] = state.outcomes[player]
        return info

    def checked(self, action: Any) -> Action:
        if type(action) is Action:  # by its name: its number need not be its index here
            return action
        if type(action) is not int and isinstance(action, str):
            if (word := action.strip().upper()) in Action.__members__:
                return Action[word]
        elif (
            0
            <= (action := action if type(action) is int else whole_action(action))
            < len(self.actions)
        ):
            return self.actions[action]  # type: ignore[no-any-return]
        names = ", ".join(f"{n} {each.name}" for n, each in enumerate(self.actions))
        raise ValueError(f"{action!r:.100} is not an action of {self.name}, which has {names}")

    def as_listed(self, action: Any) -> Any:
        if isinstance(action, str | Action):
            return action
        if (number := whole_action(action)) not in self.actions:
            names = ", ".join(f"{each.value} {each.name}" for each in self.actions)
            raise ValueError(f"{number} is not an action of {self.name}, whose states list {names}")
        return Action(number)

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
        state = self._fitting(saved).seen_by(0)
        if state.level_name is None:  # it is not from an environment
            state.level_name = self._finder.find(state.level)[0]
        return state

    def batch(self, count: int, player: int) -> GridBatch | None:
        return None if self.observation == "text" else GridBatch(self, count, player)

    def stepper(self) -> Callable[..., Any] | None:
        usual = type(self) is GridGame and self.observation in ("planes", "full")
        return Stepper(self.actions, self._planes[0]).step if usual and self.players == 1 else None

    def encoder(self, settings: Json = None) -> Encoder:
        usual = self.radius or USUAL_RADIUS
        return grid_encoder(self, (settings or {}).get("radius", usual))

    def for_training(self) -> Self:
        for name, usual in _UNUSED_IN_TRAINING.items():
            if self.settings[name] != usual:
                cause = "the trainer has inputs of its own, and takes its rewards from its Config"
                raise ValueError(f"{name}={self.settings[name]!r} would have no effect, as {cause}")
        if self.settings["level"] is None and self.levels:
            return self.varied(level=self.level_numbers)
        return self

    def search(self, state: State, player: int, choose: Choose) -> Action:
        return Action(choose(self.forward_model(state, player), 1))

    def forward_model(self, state: State, player: int) -> State:
        return state.seen_by(player)

    def as_usually_observed(self) -> Game:
        """A command or a tournament spells its level out, and fits the size to that alone."""
        if not isinstance(self.settings["level"], dict):
            return self
        with suppress(ValueError, OSError):  # another level's file may be broken, or far away
            usual = self.varied(size=None, level=[self.settings["level"], *self.level_numbers])
            _ = usual.observation_space
            return usual
        return self

    def variants(self, space: gym.Space[Any]) -> Iterator[Game]:
        told = getattr(space, "edsgym_form", None)
        if told in (None, getattr(self.observation_space, "edsgym_form", None)):
            yield self
        for form in [told] if told else _guesses(space):
            try:
                variant = self.varied(**form)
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
        chosen = None if self.settings["level"] is None else self._choices
        for label, level in self._finder.listed(levels or chosen):
            warn_if_decided(self._source.start(level), level)
            spelt = {"rows": list(level.rows), "mapping": dict(level.mapping)}
            yield label, {"settings": {"level": spelt, "size": [level.height, level.width]}}

    def saved(self) -> dict[str, Json]:
        changed = {
            name: self.settings[name] for name in ("radius", "shared") if self.settings[name]
        }
        changed |= {"observation": self.observation} if self.observation != "planes" else {}
        return {"world": "grid", "rules": vgdl.write_rules(self.rules), **changed}

    @classmethod
    def from_saved(cls, name: str, saved: dict[str, Json]) -> Self:
        rules = vgdl.parse_rules(saved["rules"], f"the saved rules of {name}", warn=False)
        game = vgdl.Game(rules, name)
        if name in games.BUILT_IN:  # replayed states should suit its environments
            ours = games.load(name)
            game = ours if vgdl.write_rules(ours.rules) == vgdl.write_rules(rules) else game
        return cls(game, radius=saved.get("radius"), shared="shared" in saved)

    def trace(self, state: State, actions: Mapping[int, Any]) -> list[str]:
        return vgdl.trace(state, *(actions[player] for player in state.movers))

    def save_log(self, path: StrPath, seed: int, moves: Iterable[Json]) -> None:
        game_seed = self._draw(seeding.np_random(seed)[0])[1]
        level = self.new_state(seeding.np_random(seed)[0]).level
        vgdl.save_log(path, self._source, level, game_seed, map(self.checked, moves))

    def __reduce__(self) -> tuple[Any, ...]:
        kept: dict[str, Any] = vars(self) | {"_planes": [{} for _ in range(self.players)]}
        for name in ("_painter", "_openings", "forms", "sample"):
            kept.pop(name, None)
        return object.__new__, (type(self),), kept


def _guesses(space: gym.Space[Any]) -> Iterator[dict[str, Any]]:
    """The settings that may lie behind a space that a wrapper, or release 0.2, has made."""
    if isinstance(space, gym.spaces.Text):
        yield {"observation": "text"}
    if not (shape := space.shape):
        return
    is_full = isinstance(space, gym.spaces.Box) and space.high.max() == LARGEST_AMOUNT
    forms: list[dict[str, Any]] = [{"radius": None, "size": None}]
    if len(shape) >= 3:
        forms += [{"radius": None, "size": shape[-2:]}, {"radius": shape[-1] // 2}]
    forms += [{"radius": radius} for radius in range(1, _WIDEST_GUESS + 1)]
    for shared, form in itertools.product((False, True), forms):
        yield form | {
            "observation": "full" if is_full else "planes",
            "capacity": None,
            "shared": shared,
        }


def _side(name: str, value: object) -> int:
    return whole(name, value, MAX_LEVEL_SIDE)
