"""The optional parts of a `Game`. Each has defaults that suit any world that is written in Python.

A game offers its own by subclassing one, as in `picture_part = MyPictures()`.
"""

import copy
import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Encoder, Model, PythonModel
from edsgym._core.network.inference import ObservationEncoder
from edsgym.files import StrPath
from edsgym.reseeding import reseeded_copy
from edsgym.setups import Setup

Json = Any
Pixels = NDArray[np.uint8]
Plies = Iterable[tuple[Any, Mapping[int, Any]]]  # states with the actions that follow, if any do
Choose = Callable[[Model, float], int]  # one search on a model, for that share of the budget

LARGEST_INPUT = 2**20


class Part:
    """A game's class holds one part of each kind, and each game gets a copy that knows it."""

    game: Any

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, game: object, owner: type | None = None) -> Self:
        if game is None:
            return self
        own = vars(game)[self._name] = copy.copy(self)
        own.game = game
        return own


class Batch(Protocol):
    """Steps many environments of one game in a compiled call.

    It may also have `infos()`, with an array for each further key of the game's `info`.
    """

    def put(self, index: int, game: Any, state: Any, opponents: Sequence[Any]) -> bool:
        """Take note of an environment's new state or settings. False if it cannot step that one."""

    def checked(self, actions: Any) -> NDArray[Any]:
        """An action for each environment, as `step` takes them."""

    def step(self, first: int, last: int, actions: NDArray[Any], *arrays: NDArray[Any]) -> None:
        """Step a range of them. `arrays` say which are resting, and then take the results.

        The results are observations, rewards, scores, ticks and which games are over. For a `Dict`
        space the observations are a dict of arrays.
        """


@dataclasses.dataclass
class Episodes:
    """How far the episode of each environment in a vector has got.

    Attributes:
        steps: those of the episode so far, which `limit` cuts short.
        ended: whether it has ended, and the next has yet to start.
        restarts: how many episodes the batch has started without the environment.
        same_step: whether the next one starts in the step in which one ends.
        restart: starts an environment's next episode in Python, and tells the batch of it.
        pool: the `ThreadPool` of those who may help.
    """

    steps: NDArray[np.int64]
    ended: NDArray[np.bool_]
    restarts: NDArray[np.int64]
    limit: int | None
    same_step: bool
    restart: Callable[[int], None]
    pool: Any


class WholeBatch(Protocol):
    """Takes all of a vector's step in a compiled call: resets, time limits and infos too.

    Attributes:
        played: the actions of the last step, as the action space numbers them.
        updates: whether it can write only what has changed in observations that it wrote before.
        step: takes (actions, room, updates) to Gymnasium's five results. `room` is the observations
            to write into, or None for new ones; `updates` says that nothing else has changed them.
    """

    played: NDArray[Any]
    updates: bool
    step: Callable[[Any, Any, bool], Any]

    def put(self, index: int, env: Any, resets: bool) -> bool:
        """Take note of an environment's new state or settings. False if it cannot step that one.

        Unless `resets` is set, it must leave the start of the next episode to `Episodes.restart`.
        """


class EnginePart(Part):
    """How a game is simulated, for environments, planners and networks, with any compiled paths.

    Attributes:
        trusted: whether its states keep every promise, so that they need no safeguards.
        has_exact_model: whether a forward model plays on as the real game would.
    """

    trusted = False
    has_exact_model = False

    def batch(self, count: int, player: int) -> Batch | None:
        """A compiled batch, if the world has one."""
        return None

    def whole_batch(self, episodes: Episodes, player: int) -> WholeBatch | None:
        """A compiled batch that needs no help with a step, if the world has one."""
        return None

    def stepper(self) -> Callable[..., Any] | None:
        """A compiled shortcut for a game for one, if the world has one.

        It takes (state, action, last_actions) to the results of a Gymnasium step, without the
        outcome; or to None, for the step to be taken in full.
        """
        return None

    def opponent(self, given: Any) -> Any:
        """Who plays another seat of an environment for a player, a proper name, or None.

        A world may answer with its usual opponent, or with a faster form of the same player.
        """
        return given

    def first_state(self, generator: np.random.Generator, options: Mapping[str, Any]) -> Any:
        """The start of an episode. A state cannot keep the generator, as opponents draw from it."""
        if not self.trusted:
            generator = np.random.default_rng(generator.integers(2**63))
        return self.game.new_state(generator, **options)

    def restored(self, saved: Any) -> Any:
        """A copy of a saved state, or an error if this game cannot go on from it."""
        if not isinstance(saved, type(self.game.sample)):
            name = self.game.name
            raise TypeError(f"expected a state from clone_state() of {name}, not {saved!r}")
        return saved.copy()

    def reseeded(self, state: Any) -> Any:
        """What players' copies are made from, in case a copy keeps the real random state."""
        return state if self.trusted else reseeded_copy(state, state.tick)

    @property
    def plannable(self) -> bool:
        """Whether the game has a forward model."""
        is_discrete = isinstance(self.game.action_space, gym.spaces.Discrete)
        return is_discrete or overrides(self.game, "forward_model")

    def python_model(self, state: Any, player: int) -> Model:
        """The forward model of a state that is written in Python."""
        game = self.game
        if not isinstance(space := game.action_space, gym.spaces.Discrete):
            raise ValueError(f"planners need Discrete actions, and {game.name} has {space}")
        policies = tuple(game.default_policies)
        return PythonModel(state, player, game.players, space.n, policies, game.horizon)

    def search(self, state: Any, player: int, choose: Choose) -> Any:
        """An action, from as many searches of the forward model as it has parts."""
        return choose(self.game.forward_model(state, player), 1)

    def react(self, state: Any, player: int, choose: Choose) -> Any:
        """As `search`, for a player that only looks at the model, and so needs no copy."""
        if self._is_plain:
            return choose(self.python_model(state, player), 1)
        return self.search(state, player, choose)

    @functools.cached_property
    def _is_plain(self) -> bool:
        return not (overrides(self.game, "forward_model") or overrides(self, "search"))

    def decision(self, model: Model, player: int, action: Any) -> int:
        """The forward model's next action on the way to a checked action."""
        return int(action)

    def encoder(self, settings: Json = None) -> Encoder:
        """A network's inputs, with a trained one's `settings`. By default, the flat observation."""
        game, space = self.game, self.game.observation_space
        size = gym.spaces.flatdim(space)

        def observe(model: Model, player: int) -> NDArray[np.float32]:
            return np.array(gym.spaces.flatten(space, model.observed(game, player)), np.float32)

        return ObservationEncoder(observe, size, {"world": game.match_part.world, "inputs": size})

    def for_training(self) -> Any:
        """The game that the trainer plays: with all its own levels, unless some were chosen."""
        return self.game


class EnvPart(Part):
    """How a game appears in Gymnasium and PettingZoo, where that differs from its states' ways.

    Attributes:
        reset_options: the keywords of `new_state`.
        exposed: the game's attributes that its environments have too.
    """

    reset_options: tuple[str, ...] = ()
    exposed: tuple[str, ...] = ()

    @property
    def action_names(self) -> dict[int, str]:
        """The names of the forward model's actions, by number."""
        return {number: str(number) for number in range(getattr(self.game.action_space, "n", 0))}

    def as_listed(self, action: Any) -> Any:
        """For an action that is numbered as states and views list them: what `checked` takes."""
        return action

    def in_space(self, state: Any, player: int, action: Any) -> Any:
        """The element of `action_space` that stands for a checked action."""
        return action

    def ending(self, outcome: str) -> tuple[float, bool]:
        """What is added to the last reward, and whether the game was cut short."""
        return 0.0, False

    def action_spaces(self) -> list[gym.Space[Any]]:
        """An action space for each player."""
        return [copy.deepcopy(self.game.action_space) for _ in range(self.game.players)]

    def overview(self, state: Any) -> NDArray[Any]:
        """PettingZoo's `state()`: by default, all the players' observations, end to end."""
        game = self.game
        seen = [game.observe(state, player) for player in range(game.players)]
        return np.concatenate([gym.spaces.flatten(game.observation_space, one) for one in seen])

    def mixed(self, games: Sequence[Any]) -> Sequence[Any]:
        """These games, of which this is the first, with settings that give them equal spaces."""
        return games

    def as_usually_observed(self) -> Any:
        """The game as `gym.make` would have it, for a model that does not say what it observes."""
        return self.game

    def variants(self, space: gym.Space[Any]) -> Iterator[Any]:
        """This game, and then others that play alike and on which a model may have been trained."""
        yield self.game


class PicturePart(Part):
    """How a game is drawn, beyond single frames.

    Attributes:
        fps: the pace of frames, one to a step.
        film_fps: the pace of a `film`, if that differs.
        session: the class of `interactive.Session` in which a person plays it.
    """

    fps = 4
    film_fps: int | None = None
    session = "edsgym.interactive.turns:TurnSession"

    def camera(self, player: int, cell_size: int, status: bool) -> Callable[[Any], Pixels]:
        """What draws a player's observations for `wrappers.Pixels`."""
        names = [f"Player {seat}" for seat in range(self.game.players)]
        return functools.partial(self.game.frame, player=player, names=names)

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        """The frames of a whole episode."""
        return (self.game.frame(state, None, names) for state, _ in plies)

    def caption(self, state: Any, player: int, action: Any) -> str:
        """What the viewer writes after a mover's name."""
        if np.ndim(action):
            return f"plays {np.array2string(np.asarray(action), 10**6, 2, threshold=60)}"
        return f"plays {self.game.env_part.action_names.get(int(action), action)}"

    def labels(self, state: Any, actions: Mapping[int, Any]) -> dict[str, tuple[float, float]]:
        """The names that captions give to places, each with its (x, y) in that ply's frame."""
        return {}

    def path(self, state: Any, player: int, line: Sequence[int]) -> list[tuple[int, int]]:
        """The (x, y) in a frame of each place that these moves lead to, if there is a map."""
        return []


class MatchPart(Part):
    """What commands and tournaments play of a game, and what they keep and report of it.

    Attributes:
        level_word: what it is that a level sets.
        more_agents: the world's own agents, beyond those that a tournament enters by default.
        has_action_logs: whether `save_log` can write its episodes.
        has_solver: whether `edsgym solve` takes it.
    """

    level_word = "level"
    more_agents: tuple[str, ...] = ()
    has_action_logs = has_solver = False

    @property
    def world(self) -> str:
        """The name by which a saved file knows the game's class."""
        return type(self.game).__name__

    @property
    def default_agent(self) -> str:
        """The agent that plays if none is named."""
        return "MCTS" if self.game.engine_part.plannable else "Random"

    @property
    def default_agents(self) -> tuple[str, ...]:
        """The agents that a tournament enters by default."""
        return ("Random", "MCTS", "OLETS") if self.game.engine_part.plannable else ("Random",)

    def setups(self, levels: Sequence[Any] | None) -> Iterator[Setup]:
        """A setup for each of these levels, or for each of the usual ones.

        By default a level is the setting `level`, if there is one.
        """
        game = self.game
        if levels and "level" not in game.settings:
            raise ValueError(f"{game.name} has no levels")
        for level in levels or [None]:
            settings = {} if level is None else {"level": level}
            game.varied(**settings)  # a mistake shows now
            yield Setup(str(game.settings.get("level", 0) if level is None else level), settings)

    def saved(self) -> dict[str, Json]:
        """What a tournament keeps of the game, for `from_saved`."""
        usual = settings_of(type(self.game).__init__, (), {})
        changed = {
            name: value
            for name, value in self.game.settings.items()
            if name not in usual or not np.array_equal(usual[name], value)
        }
        return {"world": self.world} | ({"settings": changed} if changed else {})

    @staticmethod
    def from_saved(world: Any, name: str, saved: dict[str, Json]) -> Any:
        """The game of the class `world` that `saved` describes."""
        return world(**saved.get("settings", {}))

    def measures(self, plies: Plies, setup: Setup, agent: Any) -> dict[str, Json]:
        """What a tournament keeps of a finished episode, beyond its row and its moves."""
        return {}

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, Any]:
        """More Matplotlib figures for the report, by title. `measures()` reads each agent's."""
        return {}

    def trace(self, state: Any, actions: Mapping[int, Any]) -> list[str]:
        """For `--trace`: lines that tell what the movers' actions would set off."""
        raise NotImplementedError

    def save_log(self, path: StrPath, seed: int, moves: Iterable[Json]) -> None:
        """Write the episode of that seed as an action log that GVGAI can replay."""
        raise ValueError(f"GVGAI's action logs are for grid games for one, not {self.game.name}")


def inputs_space(encoder: Encoder) -> gym.Space[Any]:
    """The space of a network's inputs, as an observation. Most are 0 or 1, and none is large."""
    return gym.spaces.Box(-LARGEST_INPUT, LARGEST_INPUT, (encoder.size,), np.float32)


def is_as_compiled(game: object, *methods: str) -> bool:
    """Whether no subclass has changed what the world's compiled batch does in their place."""
    owner = next(cls for cls in type(game).__mro__ if "engine_part" in vars(cls))
    return all(getattr(type(game), name) is getattr(owner, name) for name in methods)


def overrides(thing: object, method: str) -> bool:
    """Whether a game or a part has its own version of a method, in place of the default."""
    return sum(method in vars(cls) for cls in type(thing).__mro__) > 1


def settings_of(init: Callable[..., None], args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """Each keyword of a constructor with its value, given or by default."""
    names, defaults = _parameters(init)
    return defaults | dict(zip(names, args, strict=False)) | kwargs


@functools.lru_cache(maxsize=64)
def _parameters(init: Callable[..., None]) -> tuple[list[str], dict[str, Any]]:
    parameters = list(inspect.signature(init).parameters.values())[1:]
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    return [each.name for each in parameters], defaults
