"""Players that act on the observation alone, and the scripted styles among them."""

import copy
import hashlib
import operator
import random
import re
from typing import Any, NoReturn, Protocol, Self

import gymnasium as gym
import numpy as np

from edsgym._core.tennis.state import TennisState
from edsgym._core.tennis.styles import STYLES, scripted_action
from edsgym.envs.predicting import predicted, sampling_by
from edsgym.envs.tennis.sight import Vector, action_mask, checked
from edsgym.vgdl.errors import unknown

__all__ = [
    "STYLES",
    "Player",
    "Predictor",
    "Scripted",
    "as_player",
    "ask",
    "seed_player",
    "style_name",
]


class Predictor(Protocol):
    def predict(self, observation: Any) -> tuple[Any, Any]:
        """Stable-Baselines3's protocol. The action may be discrete or continuous."""


class Player:
    """Subclass this and write `act`. All that is left to chance should come from `self.random`."""

    def __init__(self, seed: int | None = None) -> None:
        self.reseed(seed)

    @property
    def name(self) -> str:
        return type(self).__name__

    def act(self, observation: Vector) -> Vector:
        """The continuous action for one observation."""
        raise NotImplementedError(f"{type(self).__name__} needs an act(observation) method")

    def opinion(self, view: object, budget: object) -> NoReturn:
        """With `played` and `reset`, this lets `agents.make` and tournaments take a player."""
        raise ValueError(f"{self.name} plays only tennis, and not as a voice of an ensemble")

    def played(self, action: int | None) -> None:
        pass

    def reset(self) -> None:
        pass

    def point_over(self, won: bool) -> None:
        """Hear how a point ended."""

    def reseed(self, seed: int | None) -> None:
        """Start afresh, with nothing in mind from the point being played."""
        self.random = random.Random(None if seed is None else str(operator.index(seed)))
        self._rows: list[Player] = []

    def fork(self, seed: int | None = None) -> Self:
        """The same player, for another match at the same time."""
        twin = copy.copy(self)
        twin.reseed(seed)
        return twin

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Vector, None]:
        """The continuous action for an observation, or for each of a batch."""
        if np.ndim(observation) < 2:
            return self.act(observation), None
        while len(self._rows) < len(observation) - 1:
            self._rows.append(self.fork(self.random.getrandbits(64)))
        rows = zip([self, *self._rows], observation, strict=False)
        return np.array([player.act(row) for player, row in rows], np.float32), None


class Scripted(Player):
    """One of `STYLES`."""

    def __init__(self, style: str = "Grinder", seed: int | None = None) -> None:
        super().__init__(seed)
        if (name := style_name(style)) is None:
            raise ValueError(
                f"{unknown('style', str(style), STYLES)} (they are {', '.join(STYLES)})"
            )
        self.number = STYLES.index(name)

    @property
    def name(self) -> str:
        return STYLES[self.number]

    def act(self, observation: Vector) -> Vector:
        seed = self.random.getrandbits(64)
        return np.array(scripted_action(self.number, checked(observation), seed), np.float32)

    def __repr__(self) -> str:
        return f"Scripted({self.name!r})"


def style_name(name: str) -> str | None:
    """A style's name as we spell it, from "net rusher" and the like; None if it is no style."""
    letters = re.sub(r"[ _-]", "", str(name)).lower()
    return next((style for style in STYLES if style.lower() == letters), None)


def as_player(player: str | Predictor) -> Predictor:
    if isinstance(player, str):
        if player.lower().endswith(".cases"):
            raise ValueError(f"for an avatar, give edsgym.agents.cases.CaseBased({player!r})")
        return Scripted(player)
    if isinstance(player, type) or not callable(getattr(player, "predict", None)):
        wanted = "the name of a style, or an object with predict(observation)"
        raise TypeError(f"a tennis player is {wanted}, not {player!r}")
    return player


def seed_player(player: Player, seed: int) -> None:
    """Reseed a player from a number that gives away the match's seed, and so every error of aim.

    Our own players make nothing of that. Any other gets a digest, which cannot be undone.
    """
    if not type(player).__module__.startswith("edsgym."):
        seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8])
    player.reseed(seed)


def ask(
    player: Predictor,
    observation: Vector,
    match: TennisState,
    chance: random.Random,
    **options: Any,
) -> Any:
    """The mover's action. A model samples by `chance`, and gets masks if it was trained so."""
    if isinstance(getattr(player, "action_space", None), gym.spaces.Discrete):
        options["action_masks"] = action_mask(match)
    with sampling_by(chance, player):
        return predicted(player, observation, **options)
