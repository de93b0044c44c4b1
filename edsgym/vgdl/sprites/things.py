"""Sprites with no will of their own."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.actions import Direction
from edsgym.vgdl.parameters import (
    Amount,
    Chance,
    ExactName,
    IsStatic,
    NewSprite,
    Speed,
    Spelt,
)
from edsgym.vgdl.sprites.base import Sprite


@dataclass(frozen=True, kw_only=True)
class Immovable(Sprite):
    """Stands still."""

    anchored: IsStatic = True


@dataclass(frozen=True, kw_only=True)
class Door(Immovable):
    """Stands still, and counts as a portal."""

    portal: bool = True


@dataclass(frozen=True, kw_only=True)
class Portal(Door):
    """Leads to a sprite of type `exit`, for `TeleportToExit`."""

    exit: Annotated[ExactName, Spelt("stype")]


@dataclass(frozen=True, kw_only=True)
class Passive(Sprite):
    """Waits to be pushed."""


@dataclass(frozen=True, kw_only=True)
class Resource(Passive):
    """Is worth `value` when collected. A sprite holds at most `limit` of it."""

    role = "resource"

    value: Amount = 1
    limit: Amount = 2


@dataclass(frozen=True, kw_only=True)
class Missile(Sprite):
    """Flies straight on, from its second turn."""

    always_oriented = True

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class RandomMissile(Missile):
    """A missile that picks its direction at random, unless it is given one."""

    behaviour = "scatter"

    orientation: Direction = Direction.NIL


@dataclass(frozen=True, kw_only=True)
class Flicker(Sprite):
    """Lasts for `limit` + 1 ticks, or for one more if a rule has made it."""

    behaviour = "flicker"

    limit: Amount = 1


@dataclass(frozen=True, kw_only=True)
class OrientedFlicker(Flicker):
    """A flicker that faces the way it was fired."""

    always_oriented = True


@dataclass(frozen=True, kw_only=True)
class Spreader(Flicker):
    """A flicker that, on its second turn, makes a sprite on each side with chance `prob`."""

    behaviour = "spread"

    spawns: Annotated[NewSprite, Spelt("stype")] = ""
    prob: Annotated[Chance, Spelt("spreadprob")] = 1
