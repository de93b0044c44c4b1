"""A VGDL game, with the settings of its environments."""

import functools
import math
import numbers
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsFloat

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym import games, vgdl
from edsgym._core.grid.engine import (
    Form,
    FullPlanes,
    Inputs,
    Openings,
    Pictures,
    Planes,
    SparsePlanes,
    Symbols,
    Writer,
    drawn_start,
)
from edsgym.arguments import whole
from edsgym.envs.grid.encoder import USUAL_RADIUS, encoder_among
from edsgym.envs.grid.levels import (
    Choices,
    Levels,
    Name,
    Stream,
    as_list,
    is_drawn,
    warn_if_decided,
)
from edsgym.envs.grid.parts import GridEnginePart, GridEnvPart, GridMatchPart, GridPicturePart
from edsgym.envs.grid.planes import SHARED_SIZE, Layout
from edsgym.files import StrPath
from edsgym.game import Game, whole_action
from edsgym.games.generated import FIXED_SEEDS
from edsgym.games.generators import generate
from edsgym.parts import Pixels, inputs_space
from edsgym.vgdl import Action, Level, State
from edsgym.vgdl.game import start_on
from edsgym.vgdl.levels import MAX_LEVEL_SIDE
from edsgym.vgdl.parameters import for_player

if TYPE_CHECKING:
    from edsgym.render import Painter

_WRITERS: dict[str, type[Writer]] = {
    "planes": Planes, "symbolic": Symbols, "pixels": Pictures, "full": FullPlanes,
    "sparse": SparsePlanes, "inputs": Inputs, "text": Writer,
}  # fmt: skip
_OBSERVED_CELL = 8  # pixels, unless `cell_size` is given
_PASSING_LEVELS = 64  # drawn, given to `reset` or restored, whose planes are kept


class GridGame(vgdl.Game, Game):
    """The rules of a `vgdl.Game`, with the levels to draw from and the form of observations.

    Args:
        game: a built-in game's name, a VGDL file, or a `vgdl.Game`.
        level: a number, a file of one level or many, a name from `info`, "generated", a
            `vgdl.Level` or a `games.Generated`; or a list of them, drawn from at each reset; or
            an iterator, or a function of a generator.
        observation: "planes", "symbolic", "pixels", "full", "sparse", "inputs" or "text".
        capacity: the indices in a sparse observation, or the sprites in a full one's table.
        size: the (rows, columns) of observations and frames. By default all the game's levels fit.
        radius: observe only the square of this radius around the avatar.
        shared: use the planes and the six actions that are the same for every game. With a list
            of games, the spaces are the smallest that serve them all.
        outcome_reward: added to the last reward of a win, and taken from that of a loss.
        cell_size: the pixels to a cell in `rgb_array` frames, and in observed pixels.
    """

    simultaneous = True
    engine_part, env_part = GridEnginePart(), GridEnvPart()
    picture_part, match_part = GridPicturePart(), GridMatchPart()

    def __init__(
        self,
        game: vgdl.Game | StrPath | None = None,
        level: Choices | None = None,
        *,
        observation: str = "planes",
        capacity: int | None = None,
        size: tuple[int, int] | None = None,
        radius: int | None = None,
        shared: bool | Sequence[vgdl.Game | StrPath] = False,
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
        found = games.find(game)
        self.source: vgdl.Game = found.source if isinstance(found, GridGame) else found
        vars(self).update(vars(self.source))
        self._given, self.finder = as_list(level), Levels(self.source)
        self.settings["game"], self.observation = self.source, observation
        if isinstance(self._given[0], Stream):  # so that a varied game reads on
            self.settings["level"] = self._given[0]
        self.capacity = None if capacity is None else whole("capacity", capacity, 2**22)
        self._size = None if size is None else (_side("rows", size[0]), _side("columns", size[1]))
        self.radius = None if radius is None else _side("radius", radius)
        self.cell_size = None if cell_size is None else _side("cell_size", cell_size)
        if isinstance(shared, str | os.PathLike | vgdl.Game):
            raise TypeError(f"shared is True, False or a list of games, not {shared!r}")
        self.shared = tuple(shared) if isinstance(shared, Sequence) else shared
        self.outcome_reward = float(outcome_reward)
        self.actions = tuple(Action) if shared else self.actions
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.writers: list[dict[object, Writer]] = [{} for _ in range(self.players)]

    # Levels are read when first needed, as a tournament only asks for others.

    @functools.cached_property
    def choices(self) -> list[Any]:
        return self.finder.unpacked(self._given)

    @functools.cached_property
    def _listed(self) -> list[tuple[Name, Level] | None]:
        """The level of each choice, or None for one that gives another level each time."""
        find = self.finder.find
        return [None if is_drawn(each) else find(each, lasting=True) for each in self.choices]

    @functools.cached_property
    def _examples(self) -> list[Level]:
        """The levels that are known beforehand. A sampler is asked only if there is no other."""
        firsts = [each.first if isinstance(each, Stream) else each for each in self.choices]
        rng = np.random.default_rng(0)
        found = [
            (listed or self.finder.draw(first, rng))[1]
            for listed, first in zip(self._listed, firsts, strict=True)
            if not callable(first)
        ]
        return found or [self.level() if self.levels else self.finder.draw(firsts[0], rng)[1]]

    @functools.cached_property
    def _sharers(self) -> list[vgdl.Game]:
        """The games that `shared` lists."""
        return list(map(games.find, self.shared)) if isinstance(self.shared, Sequence) else []

    @functools.cached_property
    def size(self) -> tuple[int, int]:
        """Files that merely lie beside the game's are read only if one may be asked for."""
        if self._size or (self.shared and self.radius is None and not self._sharers):
            return self._size or SHARED_SIZE
        any_own = any(
            is_drawn(each) or isinstance(each, numbers.Integral | None) for each in self.choices
        )
        own = [one for one in self.levels if any_own or isinstance(one, Level)]
        covered = [*self._examples, *map(self.level, own)]
        if self.generator and any_own:  # whose levels may grow with their difficulty
            covered += [generate(self.source, seed, 1.0) for seed in FIXED_SEEDS]
        covered += [each.level(one) for each in self._sharers for one in each.levels]
        return max(one.height for one in covered), max(one.width for one in covered)

    @functools.cached_property
    def layouts(self) -> list[Layout]:
        settings = self.size, self.radius, bool(self.shared)
        more = self.observation, self.capacity, self._sharers
        layouts = [Layout(self, *settings, seat, *more) for seat in range(self.players)]
        for layout in layouts:
            source = self._source(layout)
            if self.observation == "pixels":
                layout.make_array(gym.spaces.Box(0, 255, source.shape, np.uint8))
            elif self.observation == "inputs":
                layout.make_array(inputs_space(source))
        return layouts

    def _source(self, layout: Layout) -> Any:
        """What writes the observations, where those are not maps: a camera or an encoder."""
        if self.observation == "pixels":
            from edsgym.render import Painter, status

            size, cell = layout.shape[1:], self.cell_size or _OBSERVED_CELL
            room = max([len(status.counts_of(each)) for each in self._sharers], default=0)
            return Painter(self.source, size, cell, layout.player).camera(size, True, room)
        if self.observation == "inputs":
            return encoder_among(self, self._sharers, self.radius or USUAL_RADIUS)
        return None

    @functools.cached_property
    def forms(self) -> list[Form]:
        return [Form(layout, self._source(layout)) for layout in self.layouts]

    @functools.cached_property
    def _openings(self) -> list[State | None]:
        openings = [each and self._start(*each, 0) for each in self._listed]
        for opening, listed in zip(openings, self._listed, strict=True):
            if opening and listed and listed[1].file != Level.file:  # else `setups` has warned
                warn_if_decided(opening, listed[1])
        return openings

    def openings(self, player: int) -> Openings | None:
        """What lets a batch start episodes without Python, if all the levels are known."""
        if player not in self._compiled_openings:
            states = [each for each in self._openings if each is not None]
            is_known = len(states) == len(self.choices)
            writers = [self.planes(state, player) for state in states if is_known]
            self._compiled_openings[player] = Openings(states, writers) if is_known else None
        return self._compiled_openings[player]

    @functools.cached_property
    def _compiled_openings(self) -> dict[int, Openings | None]:
        return {}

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
        form |= {"cell_size": self.cell_size} if self.observation == "pixels" else {}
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
    def symbol_names(self) -> tuple[str, ...]:
        """What each byte of a symbolic observation stands for."""
        return ("empty cell", *self.layouts[0].names) if self.observation == "symbolic" else ()

    @property
    def amount_names(self) -> tuple[str, ...]:
        """The names of the amounts in a sparse or a symbolic observation."""
        return tuple(self.layouts[0].amounts)

    def describe_rules(self, player: int = 0) -> str:
        return vgdl.describe_rules(self.rules, player)

    def varied(self, **changes: Any) -> Self:
        """The same game with other settings, and with the size that it has been given."""
        return super().varied(**{"size": vars(self).get("size", self._size)} | changes)

    def fitting(self, state: State) -> State:
        level = state.level
        if level.height > self.size[0] or level.width > self.size[1]:
            cause = (
                f"its {level.height} rows and {level.width} columns do not fit the environment's"
            )
            cure = "make the environment with this `level=`, or with a larger `size=`"
            raise level.error(None, f"{cause} {self.size}; {cure}")
        return state

    def _start(self, name: Name, level: Level, seed: int) -> State:
        state = self.fitting(start_on(self.source, level, seed))
        state.level_name, state.observer = name, self
        return state

    def new_state(self, rng: np.random.Generator, level: Any = None) -> State:
        index, seed = self.draw_start(rng)
        if level is None and (opening := self._openings[index]) is not None:
            return opening.copy(seed)
        choice = self.choices[index] if level is None else level
        return self._start(*self.finder.draw(choice, rng), seed)

    def draw_start(self, rng: np.random.Generator) -> tuple[int, int]:
        """A level, and a seed in GVGAI's range, from one raw draw, which NumPy keeps stable."""
        return drawn_start(rng.bit_generator.random_raw(), len(self.choices))

    def planes(self, state: State, player: int) -> Writer:
        known = self.writers[player]
        if (planes := known.get(state.board)) is None:
            if len(known) > len(self.choices) + _PASSING_LEVELS:
                known.clear()
            writer = _WRITERS[self.observation]
            planes = known[state.board] = writer(state.board, self.forms[player])
        return planes

    def observe(self, state: State, player: int) -> Any:
        planes = self.writers[player].get(state.board) or self.planes(state, player)
        if self.observation == "text":
            from edsgym.envs.grid.text import describe

            side = self.layouts[player].shape[1]
            return describe(state, player, (*planes.corner(state), side) if self.radius else None)
        return planes.observe(state)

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

    def action_mask(self, state: State, player: int) -> NDArray[np.bool_]:
        legal = state.legal_actions(player)
        return np.array([action in legal for action in self.actions])

    def forward_model(self, state: State, player: int) -> State:
        return state.seen_by(player)

    def text(self, state: State, player: int | None, names: Sequence[str]) -> str:
        from edsgym import render  # Pillow and the art load only when something is drawn

        return render.text(state)

    def frame(self, state: State, player: int | None, names: Sequence[str]) -> Pixels:
        return self.painter.frame(state)

    @functools.cached_property
    def painter(self) -> "Painter":
        """What draws its frames."""
        from edsgym import render

        return render.Painter(self.source, self.size, self.cell_size)

    def __reduce__(self) -> tuple[Any, ...]:
        kept: dict[str, Any] = vars(self) | {"writers": [{} for _ in range(self.players)]}
        for name in ("painter", "_openings", "_compiled_openings", "forms", "sample"):
            kept.pop(name, None)
        return object.__new__, (type(self),), kept


def _side(name: str, value: object) -> int:
    return whole(name, value, MAX_LEVEL_SIDE)
