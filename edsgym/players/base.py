"""A player: whatever can play, as it sits in one seat of any world."""

import random
from abc import ABC, abstractmethod
from contextvars import ContextVar
from typing import Any, Self

import numpy as np

from edsgym._core.model import Actor
from edsgym._core.opinion import Budget, Opinion
from edsgym.arguments import checked_seed
from edsgym.game import Game, Situation
from edsgym.reseeding import copy_of

# True within `predict(deterministic=True)`, for the models and networks that the agent holds.
DETERMINISTIC = ContextVar("deterministic", default=False)


class Player(ABC):
    """Plays one seat for its `source`, to which it shows only what that player may know.

    A kind of player writes `act`, and `reset` if it remembers anything of an episode.
    """

    uses_seed = True  # whether it draws on an episode's seed
    uses_last_action = True  # whether it reads that of its `Situation`
    acts_when_over = False  # whether `predict` asks it once more, where a vector is about to reset
    budget: Budget | None = None
    _label: str | None = None
    _has_own_seed = False

    def __init__(self, source: Any) -> None:
        self.source, self.rng = source, random.Random()

    @property
    def name(self) -> str:
        """Its label, or else its source's name."""
        return self._label or str(getattr(self.source, "name", type(self.source).__name__))

    def configure(self, budget: Budget, seed: int | None, label: str | None = None) -> None:
        """With a seed of its own, the player pays no heed to an episode's."""
        self.budget, self._label = budget, label or self._label
        if seed is not None:
            self.rng, self._has_own_seed = random.Random(str(checked_seed(seed))), True

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        """Start an episode, with its seed and the generator that started it."""
        if self.uses_seed and not self._has_own_seed:
            self.rng.seed(seed)
        self.reset()

    def reset(self) -> None:  # noqa: B027
        """Forget the episode."""

    @abstractmethod
    def act(self, now: Situation, observation: Any = None) -> Any:
        """An action. `observation` is given if wrappers have made it differ from the game's."""

    def move(self, game: Game, state: Any, player: int, last_actions: list[Any]) -> None:
        """Act as the only mover."""
        action = game.checked(self.act(Situation(game, state, player, 0, last_actions[player])))
        last_actions[player] = action
        state.apply(action)

    def compiled(self, game: Game) -> Actor | None:
        """What plays the rest of this episode in the same way inside a batch, if anything can."""
        return None

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        """The opinion on the last move, if it has one.

        Where a move has several decisions, it has `heard` one on each, or else is on the last.
        """
        return None

    def notice(self, now: Situation) -> None:  # noqa: B027
        """See the last state of an episode."""

    def fork(self) -> Self:
        """The same player, for another game at the same time."""
        return copy_of(self)

    def memory(self) -> dict[str, Any]:
        """A copy of all that settles how it goes on playing."""
        return self._copied(vars(self))

    def recall(self, memory: dict[str, Any]) -> None:
        """Go on from a `memory`."""
        vars(self).update(self._copied(memory))

    def _copied(self, memory: dict[str, Any]) -> dict[str, Any]:
        return copy_of(memory)

    def __repr__(self) -> str:
        return repr(self.source)
