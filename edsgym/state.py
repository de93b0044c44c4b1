"""`State`: one position of a game, with the members that scripts and planners rely on."""

import html
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Self

from edsgym._core.model import deep_copy
from edsgym.reseeding import reseeded_copy


class State(ABC):
    """One position of a game, in any world. Two states are equal when their keys are.

    A compiled class cannot inherit from this one, so a class that has all its members counts as a
    subclass. The states of grid games, Territory and Tennis do.

    Attributes:
        tick: the number of calls to `apply` so far.
        movers: the players who act now, in order; none once the game is over.
        outcomes: for each player "win", "loss" or "draw", or None while it still plays.
        context: what an environment adds to a state that it saves.
        turn_length: the moves that the only mover has yet to make in a row.
        is_quiet: whether the scores are a fair guide, so that a rollout may stop here.
    """

    tick: int
    movers: Sequence[int]
    outcomes: Sequence[str | None]
    context: Any = None
    turn_length: int = 1
    is_quiet: bool = True

    @abstractmethod
    def apply(self, *actions: Any) -> None:
        """Play an action for each mover. Learners also try those that are not legal."""

    @abstractmethod
    def observe(self, player: int) -> Any:
        """Return a new observation for the player, in the game's `observation_space`."""

    @abstractmethod
    def key(self) -> Hashable:
        """Return bytes, a number or a tuple that identifies the position.

        Keys are equal where the same moves and random numbers give the same future.
        """

    def legal_actions(self, player: int) -> Sequence[Any]:
        """List a mover's legal actions, as `apply` takes them. `Discrete` actions need this."""
        raise NotImplementedError(f"{type(self).__name__} needs a legal_actions(player) method")

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return not self.movers

    @property
    def scores(self) -> Sequence[float]:
        """Each player's score, whose change is its reward. By default a win is 1 and a loss -1."""
        scores: Sequence[float] | None = vars(self).get("scores")
        if scores is None:  # only then, as `outcomes` may follow from the scores
            scores = [(each == "win") - (each == "loss") + 0.0 for each in self.outcomes]
        return scores

    @scores.setter
    def scores(self, scores: Sequence[float]) -> None:
        vars(self)["scores"] = scores

    def copy(self, seed: int | None = None) -> Self:
        """Copy it exactly; or with `seed`, with other random numbers. Override this for speed."""
        return deep_copy(self) if seed is None else reseeded_copy(self, seed)

    def seen_by(self, player: int, seed: int | None = None) -> Self:
        """Copy it for a player to plan on. Override this to guess at what that one cannot know."""
        return self.copy(seed)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at tick {self.tick}>"

    def _repr_html_(self) -> str | None:
        own: Any = type(self).__str__
        return None if own is object.__str__ else f"<pre>{html.escape(str(self))}</pre>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return (cls is State and all(hasattr(other, name) for name in MEMBERS)) or NotImplemented


MEMBERS = tuple(name for name in State.__annotations__ | vars(State) if not name.startswith("_"))
