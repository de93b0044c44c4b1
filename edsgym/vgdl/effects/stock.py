"""Effects on health, resources and scores."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.effects.base import Effect, Reach
from edsgym.vgdl.parameters import (
    Amount,
    ExactName,
    Points,
    ResourceName,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class CollectResource(Effect):
    """Gives it, a `Resource`, to the other sprite, if that has room for more."""

    needs = 2
    on_second = Reach.ALTER

    kill_resource: bool = True


@dataclass(frozen=True)
class CollectResourceIfHeld(Effect):
    """As CollectResource, if the other holds `value` of `resource`; it dies even with no room."""

    needs = 2
    on_second = Reach.ALTER

    resource: Annotated[ResourceName, Spelt("heldResource")]
    value: Amount = 1
    kill_resource: bool = True


@dataclass(frozen=True)
class ChangeResource(Effect):
    """Adds `value` to its stock of `resource`, unless that would pass the resource's limit."""

    on_first = Reach.ALTER

    resource: ResourceName
    value: Amount = 1
    kill_second: Annotated[bool, Spelt("killResource")] = False


@dataclass(frozen=True)
class AddHealthPoints(Effect):
    """Adds `value` to its health, unless that would reach its `health_limit`."""

    on_first = Reach.ALTER

    value: Amount = 1
    kill_second: bool = False


@dataclass(frozen=True)
class AddHealthPointsToMax(AddHealthPoints):
    """Adds `value` to its health, up to its `health_limit`."""


@dataclass(frozen=True)
class SubtractHealthPoints(Effect):
    """Takes `value` from its health. At `limit` or less it dies, for `score_if_killed` instead."""

    on_first = on_target = Reach.ALTER

    value: Amount = 1
    limit: Amount = 0
    score_if_killed: Annotated[Points, Spelt("scoreChangeIfKilled")] = 0
    target: Annotated[SpriteName, Spelt("stype")] = ""  # suffers in its place


@dataclass(frozen=True)
class RemoveScore(Effect):
    """Sets its player's score to zero, or that of the avatar `target`."""

    target: Annotated[ExactName, Spelt("stype")] = ""
    kill_second: bool = False
