"""Players who move from cell to cell."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from edsgym.vgdl.actions import Action, Direction
from edsgym.vgdl.parameters import (
    Amount,
    NewSprite,
    NewSprites,
    ResourceName,
    ResourceNames,
    Speed,
    Spelt,
)
from edsgym.vgdl.sprites.base import Sprite


@dataclass(frozen=True, kw_only=True)
class MovingAvatar(Sprite):
    """A player who walks in four directions."""

    behaviour = "walk"
    role = "avatar"
    actions: ClassVar[tuple[Action, ...]] = (Action.UP, Action.LEFT, Action.DOWN, Action.RIGHT)

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class HorizontalAvatar(MovingAvatar):
    """A player who walks left and right."""

    actions = (Action.LEFT, Action.RIGHT)


@dataclass(frozen=True, kw_only=True)
class VerticalAvatar(MovingAvatar):
    """A player who walks up and down."""

    actions = (Action.UP, Action.DOWN)


@dataclass(frozen=True, kw_only=True)
class FlakAvatar(MovingAvatar):
    """A player who walks left and right, and fires from their own cell, spending `ammo` if set."""

    behaviour = "walk_and_launch"
    actions = (Action.LEFT, Action.RIGHT, Action.USE)

    spawns: Annotated[NewSprite, Spelt("stype")]
    ammo: ResourceName = ""
    min_ammo: Amount = -1
    ammo_cost: Amount = 1


@dataclass(frozen=True, kw_only=True)
class OrientedAvatar(MovingAvatar):
    """A player who turns before walking."""

    behaviour = "walk_facing"
    always_oriented = True

    orientation: Direction = Direction.RIGHT
    rotate_in_place: bool = True


@dataclass(frozen=True, kw_only=True)
class MissileAvatar(OrientedAvatar):
    """A player who flies straight on, whatever is pressed."""

    behaviour = "coast"


@dataclass(frozen=True, kw_only=True)
class OngoingAvatar(OrientedAvatar):
    """A player who never stops, and only chooses the direction."""

    behaviour = "keep_going"


@dataclass(frozen=True, kw_only=True)
class OngoingTurningAvatar(OrientedAvatar):
    """A player who never stops, turns only by right angles, and leaves a trail."""

    behaviour = "leave_trail"

    spawns: Annotated[NewSprite, Spelt("spawnBehind")] = "wall"


@dataclass(frozen=True, kw_only=True)
class ShootAvatar(OrientedAvatar):
    """A player who turns before walking, and fires the first weapon that has its `ammo`, if any."""

    behaviour = "walk_and_shoot"
    actions = (*MovingAvatar.actions, Action.USE)

    spawns: Annotated[NewSprites, Spelt("stype")]
    ammo: ResourceNames = ""


@dataclass(frozen=True, kw_only=True)
class OngoingShootAvatar(ShootAvatar):
    """A player who never stops, and fires ahead."""

    behaviour = "keep_going"


@dataclass(frozen=True, kw_only=True)
class ShootOnlyAvatar(ShootAvatar):
    """A player who stands still, with a weapon for each of LEFT, UP, RIGHT, DOWN and USE."""

    behaviour = "shoot_by_key"
