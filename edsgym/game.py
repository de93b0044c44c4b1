"""What a world implements: a `Game`, and the `State`s that it starts. The rest is written once."""

import copy
import functools
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Encoder, Model, PythonModel
from edsgym._core.network.inference import ObservationEncoder
from edsgym.files import StrPath
from edsgym.reseeding import reseeded_copy
from edsgym.state import State

Json = Any
Pixels = NDArray[np.uint8]
Plies = Iterable[tuple[Any, Mapping[int, Any]]]  # states with the actions that follow, if any do
Choose = Callable[[Model, float], int]  # one search on a model, for that share of the budget


class Batch(Protocol):
    """Steps many environments of one game in a compiled call.

    It may also have `infos()`, with an array for each further key of the game's `info`.
    """

    def put(self, index: int, game: Any, state: Any, opponents: Sequence[Any]) -> bool:
        """Hear of an environment's new state or settings. False if it cannot step that one."""

    def checked(self, actions: Any) -> NDArray[Any]:
        """An action for each environment, as `step` takes them."""

    def step(self, first: int, last: int, actions: NDArray[Any], *arrays: NDArray[Any]) -> None:
        """`arrays` are resting, and to fill: observations, rewards, scores, ticks and over.

        For a `Dict` space the observations are a dict of arrays.
        """


class Game(ABC):
    """Rules and settings, which never change. The settings are the constructor's keywords.

    A world sets the two spaces and `players`, and writes `new_state`. All else is optional.
    """

    observation_space: gym.Space[Any]
    action_space: gym.Space[Any]
    players: int = 1
    simultaneous: bool = False  # whether all who are in play move at once
    cooperative: bool = False  # whether the players win and lose together
    reset_options: ClassVar[tuple[str, ...]] = ()  # the keywords of `new_state`
    exposed: ClassVar[tuple[str, ...]] = ()  # attributes that its environments have too
    trusted: ClassVar[bool] = False  # to keep every promise, and so spared the safeguards
    settings: dict[str, Any]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        game = super().__new__(cls)
        game.settings = _settings(cls.__init__, args, kwargs)
        return game

    def __init_subclass__(cls) -> None:
        cls.world = vars(cls).get("world", cls.__name__)
        cls.name = vars(cls).get("name", cls.__name__)
        cls.description = vars(cls).get("description", inspect.cleandoc(cls.__doc__ or cls.name))

    @abstractmethod
    def new_state(self, rng: np.random.Generator) -> Any:
        """The start of an episode. A state that needs chance keeps `rng`."""

    def varied(self, **changes: Any) -> Self:
        """The same game with other settings."""
        return type(self)(**self.settings | changes)

    @functools.cached_property
    def sample(self) -> Any:
        """Any first state, which must not be stepped."""
        return self.new_state(np.random.default_rng(0))

    # What environments ask.

    def observe(self, state: Any, player: int) -> Any:
        return state.observe(player)

    def checked(self, action: Any) -> Any:
        """An action as `apply` takes it, or an error that says what is wrong with it."""
        space = self.action_space
        if isinstance(space, gym.spaces.Discrete):
            number = whole_action(action)
            if 0 <= number < space.n:
                return number
        elif space.contains(array := np.array(action, space.dtype)):
            return array
        raise ValueError(f"{action!r} is not an action of {self.name}, which has {space}")

    def as_listed(self, action: Any) -> Any:
        """For an action that is numbered as states and views list them: what `checked` takes."""
        return action

    def in_space(self, state: Any, player: int, action: Any) -> Any:
        """The element of `action_space` that stands for a checked action."""
        return action

    def action_mask(self, state: Any, player: int) -> NDArray[np.bool_] | None:
        if not isinstance(self.action_space, gym.spaces.Discrete):
            return None
        mask = np.zeros(self.action_space.n, bool)
        mask[list(state.legal_actions(player)) if player in state.movers else slice(None)] = True
        return mask

    def info(self, state: Any, player: int) -> dict[str, Any]:
        """It has "score" and "tick", and "outcome" once the player's game has ended."""
        info = {"score": float(state.scores[player]), "tick": state.tick}
        if outcome := state.outcomes[player]:
            info["outcome"] = outcome
        return info

    def ending(self, outcome: str) -> tuple[float, bool]:
        """What is added to the last reward, and whether the game was cut short."""
        return 0.0, False

    def restored(self, saved: Any) -> Any:
        """A copy of a saved state, or an error if this game cannot go on from it."""
        if not isinstance(saved, type(self.sample)):
            raise TypeError(f"expected a state from clone_state() of {self.name}, not {saved!r}")
        return saved.copy()

    def action_spaces(self) -> list[gym.Space[Any]]:
        """One for each player."""
        return [copy.deepcopy(self.action_space) for _ in range(self.players)]

    def overview(self, state: Any) -> NDArray[Any]:
        """PettingZoo's `state()`: by default, all the players' observations, end to end."""
        seen = [self.observe(state, player) for player in range(self.players)]
        return np.concatenate([gym.spaces.flatten(self.observation_space, one) for one in seen])

    def batch(self, count: int, player: int) -> Batch | None:
        """A compiled batch, if the world has one."""
        return None

    def stepper(self) -> Callable[..., Any] | None:
        """A compiled shortcut for a game for one, if the world has one.

        It takes (state, action, last_actions) to the results of a Gymnasium step, without the
        outcome; or to None, for the step to be taken in full.
        """
        return None

    # What players ask.

    def as_opponent(self, given: Any) -> Any:
        """A chance to put one of the world's own players in the place of a name, or of None."""
        return given

    def without_luck(self, state: Any) -> Any:
        """What players' copies are made from, in case a state's `copy` or `seen_by` keeps luck."""
        return state if self.trusted else reseeded_copy(state, state.tick)

    @property
    def plannable(self) -> bool:
        own = type(self).forward_model is not Game.forward_model
        return own or isinstance(self.action_space, gym.spaces.Discrete)

    # Scripts with `act(state, player)` and no memory, the strongest first. Planners play the first
    # in their rollouts, until `horizon` quiet states have passed, and take others to play like any.
    default_policies: Sequence[Any] = ()
    horizon: int = 10

    def forward_model(self, state: Any, player: int) -> Model:
        """The game as the player knows it: even its first state has guesses in place of secrets."""
        known = self.without_luck(state)
        if type(state).seen_by is not State.seen_by and not state.outcomes[player]:
            known = known.seen_by(player, state.tick)
        return self._python_model(known, player)

    def _python_model(self, state: Any, player: int) -> Model:
        if not isinstance(space := self.action_space, gym.spaces.Discrete):
            raise ValueError(f"planners need Discrete actions, and {self.name} has {space}")
        policies = tuple(self.default_policies)
        return PythonModel(state, player, self.players, space.n, policies, self.horizon)

    def search(self, state: Any, player: int, choose: Choose) -> Any:
        """An action, from as many searches of the forward model as it has parts."""
        return choose(self.forward_model(state, player), 1)

    def react(self, state: Any, player: int, choose: Choose) -> Any:
        """As `search`, for a player that only looks at the model, and so needs no copy."""
        if (type(self).forward_model, type(self).search) == (Game.forward_model, Game.search):
            return choose(self._python_model(state, player), 1)
        return self.search(state, player, choose)

    def decision(self, model: Model, player: int, action: Any) -> int:
        """The forward model's next action on the way to a checked action."""
        return int(action)

    def as_usually_observed(self) -> "Game":
        """For a model that does not say what it observes: the game as `gym.make` would have it."""
        return self

    def variants(self, space: gym.Space[Any]) -> Iterator["Game"]:
        """This game, and then others that play alike and on which a model may have been trained."""
        yield self

    # What `edsgym.learning` and its networks ask.

    has_exact_model: bool = False  # whether a forward model plays on as the real game would

    def encoder(self, settings: Json = None) -> Encoder:
        """With the `settings` of a trained network, if it can. By default, the flat observation."""
        space = self.observation_space
        size = gym.spaces.flatdim(space)

        def observe(model: Model, player: int) -> NDArray[np.float32]:
            return np.array(gym.spaces.flatten(space, model.observed(self, player)), np.float32)

        return ObservationEncoder(observe, size, {"world": self.world, "inputs": size})

    def for_training(self) -> Self:
        """With all its own levels, unless some were chosen."""
        return self

    # What is drawn.

    fps: ClassVar[int] = 4  # of `frame`s, one to a step
    film_fps: ClassVar[int | None] = None  # of a `film`, if that differs
    window: ClassVar[str] = "edsgym.cli.terminal:play"  # what `edsgym play` runs

    def text(self, state: Any, player: int | None, names: Sequence[str]) -> str:
        """What a player may see; with None, a spectator. By default, the state as a string.

        It is the player's observation if the state has secrets, or has no `__str__`.
        """
        cls: Any = type(state)
        secret = player is not None and cls.seen_by is not State.seen_by and not state.over
        if secret or cls.__str__ is object.__str__:
            return str(self.observe(state, player or 0))
        return str(state)

    def frame(self, state: Any, player: int | None, names: Sequence[str]) -> Pixels:
        """An RGB picture; by default, of the text."""
        from edsgym.render.lettering import page

        return page(self.text(state, player, names), self.text(self.sample, player, names))

    def camera(self, player: int, cell_size: int, status: bool) -> Callable[[Any], Pixels]:
        """What draws a player's observations for `wrappers.Pixels`."""
        names = [f"Player {seat}" for seat in range(self.players)]
        return functools.partial(self.frame, player=player, names=names)

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        """The frames of a whole episode."""
        return (self.frame(state, None, names) for state, _ in plies)

    # What commands and tournaments ask.

    world: ClassVar[str]  # what a saved tournament knows the class by
    name: str
    description: str  # whose first line stands alone
    level_word: ClassVar[str] = "level"  # what it is that a level sets
    longest_episode: int | None = None  # in one player's steps
    has_action_logs: bool = False
    more_agents: ClassVar[tuple[str, ...]] = ()  # its own, beyond those of a default tournament

    def describe_rules(self, player: int) -> str:
        """In plain sentences, for a language model."""
        return self.description

    @property
    def default_agent(self) -> str:
        return "MCTS" if self.plannable else "Random"

    @property
    def default_agents(self) -> tuple[str, ...]:
        """Of a tournament."""
        return ("Random", "MCTS", "OLETS") if self.plannable else ("Random",)

    @property
    def action_names(self) -> dict[int, str]:
        """For the forward model's actions."""
        return {number: str(number) for number in range(getattr(self.action_space, "n", 0))}

    def setups(self, levels: Sequence[Any] | None) -> Iterator[tuple[str, Json]]:
        """A label for each of these levels, or of the usual ones, and what it is as JSON.

        That has the "settings" to vary, and may name the world's own "opponents". By default a
        level is the setting `level`, if there is one.
        """
        if levels and "level" not in self.settings:
            raise ValueError(f"{self.name} has no levels")
        for level in levels or [None]:
            settings = {} if level is None else {"level": level}
            self.varied(**settings)  # a mistake shows now
            yield (
                str(self.settings.get("level", 0) if level is None else level),
                {"settings": settings},
            )

    def saved(self) -> dict[str, Json]:
        """What a tournament keeps, for `from_saved`."""
        usual = _settings(type(self).__init__, (), {})
        changed = {
            name: value
            for name, value in self.settings.items()
            if name not in usual or not np.array_equal(usual[name], value)
        }
        return {"world": self.world} | ({"settings": changed} if changed else {})

    @classmethod
    def from_saved(cls, name: str, saved: dict[str, Json]) -> Self:
        return cls(**saved.get("settings", {}))

    def measures(self, plies: Plies, setup: Json, agent: Any) -> dict[str, Json]:
        """What a tournament keeps of a finished episode, beyond its row and its moves."""
        return {}

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, Any]:
        """More Matplotlib figures for the report, by title. `measures()` reads each agent's."""
        return {}

    def trace(self, state: Any, actions: Mapping[int, Any]) -> list[str]:
        """For `--trace`: lines that tell what the movers' actions would set off."""
        raise NotImplementedError

    def save_log(self, path: StrPath, seed: int, moves: Iterable[Json]) -> None:
        raise ValueError(f"GVGAI's action logs are for grid games for one, not {self.name}")


class Situation(NamedTuple):
    """Where a player stands. Only an adapter sees this, as it holds the real state."""

    game: Game
    state: Any
    player: int
    episode_id: int = 0  # changes at each reset or restore
    last_action: Any = None  # the player's, checked, as it was really played


def whole_action(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise TypeError(f"an action is one integer, not {action!r}") from None


def _settings(init: Callable[..., None], args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """Each keyword of the constructor with its value, given or by default."""
    parameters = list(inspect.signature(init).parameters.values())[1:]
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    return defaults | dict(zip([each.name for each in parameters], args, strict=False)) | kwargs
