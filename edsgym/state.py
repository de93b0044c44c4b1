"""`State`: one position of a game, with the members that scripts and planners rely on."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Self

from edsgym.reseeding import reseeded_copy


class State(ABC):
    """One position of a game. The compiled worlds' states have the same members.

    Attributes:
        tick: the number of calls to `apply` so far.
        movers: the players who act now, in order; none once the game is over.
        outcomes: for each player "win", "loss" or "draw", or None while it still plays.
    """

    tick: int
    movers: Sequence[int]
    outcomes: Sequence[str | None]
    context: Any = None  # what an environment adds to a state that it saves

    # For planners, in a game with `default_policies`.
    turn_length: int = 1  # the moves that the only mover has yet to make in a row
    is_quiet: bool = True  # whether the scores are a fair guide, so that a rollout may stop

    @abstractmethod
    def apply(self, *actions: Any) -> None:
        """Play an action for each mover. Learners also try those that are not legal."""

    @abstractmethod
    def observe(self, player: int) -> Any:
        """A new observation, in the game's `observation_space`."""

    @abstractmethod
    def key(self) -> Hashable:
        """Bytes, a number or a tuple, equal where the same moves and luck give the same future."""

    def legal_actions(self, player: int) -> Sequence[int]:
        """For masks and planners, in a game with `Discrete` actions."""
        raise NotImplementedError(f"{type(self).__name__} needs a legal_actions(player) method")

    @property
    def over(self) -> bool:
        return not self.movers

    @property
    def scores(self) -> Sequence[float]:
        """Each player's. A reward is its change. By default, 1 for a win and -1 for a loss."""
        scores: Sequence[float] | None = vars(self).get("scores")
        if scores is None:  # only then, as `outcomes` may follow from the scores
            scores = [(each == "win") - (each == "loss") + 0.0 for each in self.outcomes]
        return scores

    @scores.setter
    def scores(self, scores: Sequence[float]) -> None:
        vars(self)["scores"] = scores

    def copy(self, seed: int | None = None) -> Self:
        """An exact copy; or with `seed`, one with other random numbers. Override it for speed."""
        return copy.deepcopy(self) if seed is None else reseeded_copy(self, seed)

    def seen_by(self, player: int, seed: int | None = None) -> Self:
        """A copy for a player to plan on. Override it to guess at what that player cannot know."""
        return self.copy(seed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())
