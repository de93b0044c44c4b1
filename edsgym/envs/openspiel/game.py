"""One of OpenSpiel's games as a `Game`."""

import functools
import math
import string
from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.model import Encoder, Model
from edsgym.envs.openspiel.library import cause_of, pyspiel
from edsgym.envs.openspiel.payoffs import Payoffs
from edsgym.envs.openspiel.state import HiddenState, OpenSpielState
from edsgym.game import Game
from edsgym.opened import contents
from edsgym.parts import Choose, EnginePart, Json, MatchPart, PicturePart
from edsgym.vgdl.errors import unknown

WORLD = "openspiel"
LONGEST_TEXT = 100_000  # of an observation
LARGEST = 50_000_000  # numbers in an observation, or actions of all players
# In these the printed board and the mover settle the future: no rule looks at earlier moves.
TRANSPOSING = frozenset(
    """breakthrough clobber connect_four dots_and_boxes gomoku hex mancala mnk nim othello pentago
    tic_tac_toe havannah y""".split()
)


class _OpenSpielEnginePart(EnginePart):
    trusted = True

    @property
    def plannable(self) -> bool:
        return not self.game.resampling_fault

    def search(self, state: Any, player: int, choose: Choose) -> Any:
        self.game.expect_resampling()
        return super().search(state, player, choose)

    def react(self, state: Any, player: int, choose: Choose) -> Any:
        return choose(self.python_model(state, player), 1)

    def encoder(self, settings: Json = None) -> Encoder:
        if not isinstance(self.game.observation_space, gym.spaces.Box):
            raise ValueError(f"a network needs a tensor, and {self.game.name} is observed as text")
        return super().encoder(settings)


class _OpenSpielPicturePart(PicturePart):
    def caption(self, state: OpenSpielState, player: int, action: Any) -> str:
        if action not in state.legal_actions(player):  # which OpenSpiel may be unable to name
            return f"plays {action}, which is illegal"
        return f"plays {state.spiel.action_to_string(player, action)} (action {action})"


class _OpenSpielMatchPart(MatchPart):
    @property
    def world(self) -> str:
        return f"{WORLD}:{self.game.spiel.get_type().short_name}"

    def saved(self) -> dict[str, Json]:
        parameters = dict(_flat(self.game.spiel.get_parameters()))
        files = {n: v for n, v in parameters.items() if n.endswith(("file", "filename")) and v}
        return {
            "world": WORLD,
            "settings": self.game.settings,
            "parameters": parameters,
            "files": {name: contents(path) for name, path in files.items()},
            "version": pyspiel().__version__,
        }

    @staticmethod
    def from_saved(world: Any, name: str, saved: dict[str, Json]) -> Any:
        if (version := pyspiel().__version__) != saved["version"]:
            played = f"{name} was played with OpenSpiel {saved['version']}"
            raise ValueError(f"{played}, and {version} may play differently")
        game = world(**saved["settings"])
        if game.match_part.saved() != saved:
            raise ValueError(f"the parameters or the files of {name} have changed")
        return game


class OpenSpielGame(Game):
    """One of OpenSpiel's games, from text such as "hex(board_size=7)".

    Further keywords are parameters of the game too.

    Attributes:
        spiel: the `pyspiel.Game`.
    """

    engine_part, match_part = _OpenSpielEnginePart(), _OpenSpielMatchPart()
    picture_part = _OpenSpielPicturePart()

    def __init__(self, game: str, **parameters: Any) -> None:
        spiel = pyspiel()
        try:
            given = spiel.game_parameters_from_string(game.strip()) | parameters
            if (name := given.get("name", "")) not in (names := spiel.registered_names()):
                raise ValueError(unknown("OpenSpiel game", name, names))
            text = spiel.game_parameters_to_string(given).removesuffix("()")
            self.name, self.settings = f"{WORLD}:{text}", {"game": text}
            self.spiel = spiel.load_game(text)
            self._read_rules()
            self._choose_observation()
            _ = self.sample  # some games check their parameters only now
        except (RuntimeError, TypeError, IndexError) as error:
            raise ValueError(f"OpenSpiel cannot load {game!r}: {cause_of(error)}") from None

    def _read_rules(self) -> None:
        kind = self.spiel.get_type()
        if kind.dynamics.name == "MEAN_FIELD":
            raise ValueError(f"{self.name} is a mean-field game, with a population and no players")
        if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
            cause = "so no seed can repeat an episode, and a copy may foresee it"
            raise ValueError(f"{self.name} draws its own random numbers, {cause}")
        if (count := self.spiel.num_distinct_actions()) < 1:
            raise ValueError(f"{self.name} does not number its actions")
        self.description = f"{kind.long_name}, from OpenSpiel."
        self.players, self.longest_episode = self.spiel.num_players(), self.spiel.max_game_length()
        self.simultaneous = kind.dynamics.name == "SIMULTANEOUS"
        self.cooperative = kind.utility.name == "IDENTICAL" and self.players > 1
        self.has_secrets = kind.information.name == "IMPERFECT_INFORMATION"
        self.is_certain = kind.chance_mode.name == "DETERMINISTIC" and not self.has_secrets
        self.pays_early = kind.reward_model.name == "REWARDS"
        self.transposes = kind.short_name in TRANSPOSING
        self.payoffs = Payoffs(self.spiel, self.cooperative)
        self._expect_sizes("players and actions", (self.players, count))
        self.action_space = gym.spaces.Discrete(count)

    def _expect_sizes(self, what: str, sizes: Sequence[int]) -> None:
        """OpenSpiel takes a board of no rows, and then crashes on it."""
        if min(sizes, default=1) < 1 or math.prod(sizes) > LARGEST:
            limits = f"each must be 1 or more, and their product at most {LARGEST:,}"
            raise ValueError(f"{self.name} has {what} of the sizes {tuple(sizes)}; {limits}")

    def _choose_observation(self) -> None:
        kind = self.spiel.get_type()
        # An information state recalls what was seen earlier, which matters only with secrets.
        views = ["observation", "information_state"][:: -1 if self.has_secrets else 1]
        offered = [f"{view}_{form}" for form in ("tensor", "string") for view in views]
        offered = [name for name in offered if getattr(kind, f"provides_{name}")]
        if not offered:
            raise ValueError(f"{self.name} gives its players nothing to observe")
        self._observed = offered[0]
        self._told = next((name for name in offered if name.endswith("string")), None)
        if self._observed == self._told:
            self.observation_space = gym.spaces.Text(
                LONGEST_TEXT, min_length=0, charset=string.printable
            )
        else:
            shape = getattr(self.spiel, f"{self._observed}_shape")()
            self._expect_sizes("an observation", shape)
            self.observation_space = gym.spaces.Box(-np.inf, np.inf, shape, np.float32)

    def new_state(self, rng: np.random.Generator) -> OpenSpielState:
        seed = int(rng.bit_generator.random_raw())
        return (HiddenState if self.has_secrets else OpenSpielState)(self, seed)

    def observe(self, state: OpenSpielState, player: int) -> Any:
        seen = getattr(state.spiel, self._observed)(player)
        if isinstance(seen, str):
            return seen.encode("ascii", "backslashreplace").decode()
        return np.array(seen, np.float32).reshape(self.observation_space.shape or ())

    def forward_model(self, state: OpenSpielState, player: int) -> Model:
        """Without resampling, the model can be observed, as learners do, but refuses a step."""
        seed = state.tick
        known = state.copy(seed) if self.resampling_fault else state.seen_by(player, seed)
        return self.engine_part.python_model(known, player)

    def text(self, state: OpenSpielState, player: int | None, names: Sequence[str]) -> str:
        """The position, and the number and the meaning of each action that the player has."""
        if player is None or state.over:
            return str(state)
        if not self.has_secrets:
            position = str(state)
        else:
            position = str(getattr(state.spiel, self._told or self._observed)(player))
        meaning = functools.partial(state.spiel.action_to_string, player)
        actions = ", ".join(f"{n}: {meaning(n)}" for n in state.legal_actions(player))
        return f"{position.rstrip()}\n{actions}".rstrip()

    @functools.cached_property
    def resampling_fault(self) -> str | None:
        """Why OpenSpiel cannot guess at what a player does not know, if it cannot."""
        state = self.sample
        if not (self.has_secrets and state.movers):
            return None
        if self.spiel.get_type().short_name == "colored_trails":
            return "its guesses keep the first proposer's secret offer"
        try:
            state.spiel.resample_from_infostate(state.movers[0], state.copy()._uniform)
        except pyspiel().SpielError as error:
            return cause_of(error)
        return None

    def expect_resampling(self) -> None:
        """Refuse a player that would have to be shown the real secrets."""
        if fault := self.resampling_fault:
            raise ValueError(
                f"{self.name} has hidden information that OpenSpiel cannot resample ({fault}), so "
                "no planner, script or bot can play it; Random and models that observe can"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.settings["game"],)


def _flat(parameters: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A game's parameters, with those of any game that it wraps."""
    for name, value in parameters.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
