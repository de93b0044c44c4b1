"""A small trained network, which plays without Torch."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from edsgym._core.display import cell_html
from edsgym._core.model import Encoder, Model, View
from edsgym._core.network.inference import Evaluator, Weights
from edsgym._core.opinion import Budget, Opinion
from edsgym.files import StrPath
from edsgym.game import Game, Situation
from edsgym.parts import Json
from edsgym.players import network_file
from edsgym.players.base import DETERMINISTIC, Player
from edsgym.players.player_voice import PlayerVoice

OBJECTIVES = ("win", "score")


class Network:
    """A policy and a value, as `edsgym.learning.train` gives them. It never changes.

    Args:
        layers: pairs of weights, shaped (inputs, outputs), and biases, with a ReLU between pairs.
            The last gives a logit for each of the forward model's actions, and then the value.
        observation: the `settings` of the game's `encoder`, which say what the inputs mean. For a
            network of several games it is `{"games": [...]}`, with the settings of each.
        discount, score_weight: under the objective "win", the value is the discounted sum of 1 for
            a win, -1 for a loss, and `score_weight` times the symmetric logarithm of each change
            in the score. A network of several games has a list of each.
        deterministic: play the likeliest action, and do not sample one.
        objective: under "score", the value is the discounted sum of the points, times their weight.
    """

    def __init__(
        self,
        layers: Sequence[tuple[ArrayLike, ArrayLike]],
        observation: dict[str, Json],
        discount: float | Sequence[float],
        score_weight: float | Sequence[float],
        name: str = "Network",
        deterministic: bool = False,
        objective: str = "win",
    ) -> None:
        self.layers = tuple((_frozen(weights), _frozen(biases)) for weights, biases in layers)
        self.observation, self.discount, self.score_weight = observation, discount, score_weight
        self.name, self.deterministic = name, deterministic
        self.objective = checked_objective(objective)
        self._games = games = observation.get("games", [observation])
        if not (isinstance(games, list) and games and all(type(each) is dict for each in games)):
            raise ValueError("the observation's games are a list of encoders' settings")
        self._weights = []
        numbers = [np.broadcast_to(each, len(games)).tolist() for each in (discount, score_weight)]
        for each in zip(*numbers, strict=True):
            if not (0 <= each[0] <= 1 and np.isfinite(each[1])):
                raise ValueError("the discount is from 0 to 1, and the score's weight is finite")
            self._weights.append(Weights(self.layers, each[0], each[1], objective == "score"))

    @property
    def actions(self) -> int:
        return self._weights[0].actions

    @classmethod
    def load(cls, path: StrPath, deterministic: bool = False) -> Self:
        """Read a network, which takes its file's name. Loading runs no code."""
        layers, settings = network_file.read(path)
        try:
            return cls(layers, **settings, name=Path(path).stem, deterministic=deterministic)
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(f"{path} is damaged: {error}") from None

    def save(self, path: StrPath) -> None:
        settings = {name: getattr(self, name) for name in network_file.SETTINGS}
        network_file.write(path, self.layers, settings)

    def encoder(self, game: Game) -> Encoder:
        for settings in self._games:
            if (encoder := game.engine_part.encoder(settings)).settings == settings:
                return encoder.among(self._games) if len(self._games) > 1 else encoder
        raise ValueError(
            f"{self.name} was not trained on {game.name}: it observes "
            f"{self.observation!s:.300}, and this game gives {encoder.settings!s:.300}"
        )

    def evaluator(self, game: Game | Encoder, seed: int = 0, greedy: bool = False) -> Evaluator:
        encoder = game if isinstance(game, Encoder) else self.encoder(game)
        weights = self._weights[self._games.index(encoder.settings) if self._weights[1:] else 0]
        return Evaluator(weights, encoder, seed, self.deterministic or greedy)

    def as_player(self) -> Player:
        return NetworkPlayer(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(value for name, value in vars(self).items() if name[0] != "_")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _repr_html_(self) -> str | None:
        return cell_html("network", self)

    def __repr__(self) -> str:
        weights = b"".join(array.tobytes() for layer in self.layers for array in layer)
        return f"Network({self.name}, weights {hashlib.sha256(weights).hexdigest()[:16]})"


def checked_objective(given: object) -> str:
    if not isinstance(given, str) or given not in OBJECTIVES:
        raise ValueError(f'the objective is "win" or "score", not {given!r:.40}')
    return given


def _frozen(given: ArrayLike) -> np.ndarray[Any, Any]:
    if np.iscomplexobj(given):
        raise ValueError("a network's weights must be real numbers")
    with np.errstate(over="ignore"):  # what is too large becomes infinite, and is refused below
        array = np.array(given, np.float32, order="C")
    if not np.isfinite(array).all():
        raise ValueError("a network's weights must be finite")
    array.flags.writeable = False
    return array


class NetworkPlayer(Player):
    """Its draws follow from one seed for each episode, so a batch repeats them without Python."""

    source: Network
    _seed: int | None = None
    _last: Opinion | None = None
    _fitted: tuple[Game, Encoder] | None = None

    def reset(self) -> None:
        self._seed = None

    def compiled(self, game: Game) -> Evaluator:
        if self._seed is None:
            self._seed = self.rng.getrandbits(64)
        return self._evaluator(game, self._seed)

    def _evaluator(self, game: Game, seed: int) -> Evaluator:
        if self._fitted is None or self._fitted[0] is not game:
            self._fitted = game, self.source.encoder(game)
        return self.source.evaluator(self._fitted[1], seed, DETERMINISTIC.get())

    def act(self, now: Situation, observation: Any = None) -> Any:
        evaluator = self.compiled(now.game)

        def choose(model: Model, share: float) -> int:
            self._last = self._opinion(evaluator, model)
            return self._last.action

        return now.game.engine_part.react(now.state, now.player, choose)

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        return self._last

    def as_voice(self) -> "_NetworkVoice":
        return _NetworkVoice(self)

    def _opinion(self, evaluator: Evaluator, model: Model) -> Opinion:
        """Its `values` are the chances of the actions."""
        chances, value = evaluator.judge(model)
        return Opinion(evaluator.act(model), value, chances, self.name)

    def __getstate__(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if name != "_fitted"}

    def memory(self) -> dict[str, Any]:
        return self._copied({"rng": self.rng, "_seed": self._seed})


class _NetworkVoice(PlayerVoice):
    player: NetworkPlayer

    def opinion(self, view: View, budget: Budget) -> Opinion:
        evaluator = self.player._evaluator(self.game_of(view), int(view.random() * 2**53))
        return self.player._opinion(evaluator, view._model())
