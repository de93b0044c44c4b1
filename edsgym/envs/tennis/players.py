"""Players that act on the observation alone, and the scripted styles among them."""

import copy
import hashlib
import operator
import random
from typing import Any, Self

import numpy as np

from edsgym._core.model import deep_copy
from edsgym._core.tennis.engine import STYLES as STYLES
from edsgym._core.tennis.engine import TennisState, scripted_action
from edsgym.envs.tennis.reader import Reading
from edsgym.envs.tennis.sight import Sight, Vector, checked
from edsgym.game import Situation
from edsgym.players import base
from edsgym.players.names import plain
from edsgym.vgdl.errors import unknown

ALL_STYLES = (*STYLES, "Reader")  # the first four have no memory, and play inside the engine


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

    def as_player(self) -> "TennisPlayer":
        return TennisPlayer(self)

    def shared(self) -> list[object]:
        """What the player's copies, in other matches and in saved ones, have in common."""
        return []

    def point_over(self, won: bool) -> None:
        """Take note of how a point ended."""

    def reseed(self, seed: int | None) -> None:
        """Start afresh, with nothing in mind from the point being played."""
        self.random = random.Random(None if seed is None else str(operator.index(seed)))
        self._rows: list[Player] = []

    def fork(self, seed: int | None = None) -> Self:
        """The same player, for another match at the same time."""
        clone = deep_copy(self, {id(part): part for part in [self._rows, *self.shared()]})
        clone.reseed(seed)
        return clone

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


class Style(Player):
    """One of `STYLES`, or "Reader", which learns its opponent's habits within a match."""

    def __init__(self, style: str = "Grinder", seed: int | None = None) -> None:
        super().__init__(seed)
        if (name := next((n for n in ALL_STYLES if plain(n) == plain(style)), None)) is None:
            known = ", ".join(ALL_STYLES)
            raise ValueError(f"{unknown('style', str(style), ALL_STYLES)} (they are {known})")
        self.number = ALL_STYLES.index(name)

    @property
    def name(self) -> str:
        return ALL_STYLES[self.number]

    def reseed(self, seed: int | None) -> None:
        super().reseed(seed)
        self._reading = Reading(self.random)

    def act(self, observation: Vector) -> Vector:
        if self.name not in STYLES:
            sight = Sight(observation)
            return sight.action(self._reading.order(sight))
        seed = self.random.getrandbits(64)
        return np.array(scripted_action(self.number, checked(observation), seed), np.float32)

    def __repr__(self) -> str:
        return f"Style({self.name!r})"


class TennisPlayer(base.Player):
    """Gives a `Player` its observations, a seed for each match, and the result of each point."""

    source: Player
    acts_when_over = True
    _points: int | None = None  # played so far; None until the player has been reseeded

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        """That seed gives away every error of aim. Our own players make nothing of it."""
        self._points = None
        if not self._has_own_seed:
            if not type(self.source).__module__.startswith("edsgym."):
                seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8])
            self.source.reseed(seed)
            self._points = 0

    def reset(self) -> None:
        self._points = None

    def act(self, now: Situation, observation: Any = None) -> Any:
        if not isinstance(now.state, TennisState):
            raise ValueError(f"{self.name} plays only tennis, and not {now.game.name}")
        if self._points is None:
            self.source.reseed(self.rng.getrandbits(64))
            self._points = sum(now.state.points_won)
        self.notice(now)
        return self.source.act(now.state.observe(now.player))

    def notice(self, now: Situation) -> None:
        if self._points is not None and (points := sum(now.state.points_won)) > self._points:
            self._points = points
            self.source.point_over(now.state.last_point.winner == now.player)

    def fork(self) -> Self:
        clone = copy.copy(self)
        clone.source, clone.rng = self.source.fork(), deep_copy(self.rng)
        return clone

    def _copied(self, memory: dict[str, Any]) -> dict[str, Any]:
        return deep_copy(memory, {id(part): part for part in memory["source"].shared()})
