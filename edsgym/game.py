"""What a world implements: a `Game`, which starts `State`s. The rest is written once."""

import functools
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.display import cell_html
from edsgym._core.model import Model
from edsgym.parts import EnginePart, EnvPart, MatchPart, PicturePart, Pixels, settings_of
from edsgym.state import State as State


class Game(ABC):
    """Rules and settings, which never change.

    A world sets the two spaces and `players`, and writes `new_state`. All else is optional.

    Attributes:
        name: by default, that of the class.
        description: by default, the docstring of the class. Its first line stands alone.
        settings: the constructor's keywords, with their values.
        simultaneous: whether all who are in play move at once.
        cooperative: whether the players win and lose together.
        longest_episode: the most moves that one player can have, if that is known.
        default_policies: scripts with `act(state, player)` and no memory, the strongest first.
            Planners play the first in their rollouts, and take other players to resemble any.
        horizon: how many quiet states a rollout with default policies passes.
    """

    name: str
    description: str
    settings: dict[str, Any]
    observation_space: gym.Space[Any]
    action_space: gym.Space[Any]
    players: int = 1
    simultaneous: bool = False
    cooperative: bool = False
    longest_episode: int | None = None
    default_policies: Sequence[Any] = ()
    horizon: int = 10

    engine_part = EnginePart()
    env_part = EnvPart()
    picture_part = PicturePart()
    match_part = MatchPart()

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        game = super().__new__(cls)
        game.settings = settings_of(cls.__init__, args, kwargs)
        return game

    def __init_subclass__(cls) -> None:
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

    def observe(self, state: Any, player: int) -> Any:
        """A new observation for the player, in `observation_space`."""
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

    def action_mask(self, state: Any, player: int) -> NDArray[np.bool_] | None:
        """Which of the `Discrete` actions are legal."""
        if not isinstance(self.action_space, gym.spaces.Discrete):
            return None
        mask = np.zeros(self.action_space.n, bool)
        mask[list(state.legal_actions(player)) if player in state.movers else slice(None)] = True
        return mask

    def info(self, state: Any, player: int) -> dict[str, Any]:
        """A step's "score" and "tick", and "outcome" once the player's game has ended."""
        info = {"score": float(state.scores[player]), "tick": state.tick}
        if outcome := state.outcomes[player]:
            info["outcome"] = outcome
        return info

    def forward_model(self, state: Any, player: int) -> Model:
        """The game as the player knows it: even its first state has guesses in place of secrets."""
        known = self.engine_part.reseeded(state)
        if type(state).seen_by is not State.seen_by and not state.outcomes[player]:
            known = known.seen_by(player, state.tick)
        return self.engine_part.python_model(known, player)

    def describe_rules(self, player: int) -> str:
        """The rules in plain sentences, for a language model."""
        return self.description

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

    def _repr_html_(self) -> str | None:
        return cell_html("game", self)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


class Situation(NamedTuple):
    """Where a player stands. Only a `Player` sees this, as it holds the real state."""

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
