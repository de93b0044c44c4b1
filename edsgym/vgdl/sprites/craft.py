"""Players who aim, fly, drive or jump, mostly under continuous physics."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from edsgym.vgdl.actions import Action, Direction
from edsgym.vgdl.parameters import (
    Between,
    Factor,
    JumpStrength,
    MaxSpeed,
    NewSprites,
    Speed,
    Spelt,
    TurnAngle,
)
from edsgym.vgdl.sprites.avatars import MovingAvatar, OrientedAvatar, ShootAvatar


@dataclass(frozen=True, kw_only=True)
class AimedAvatar(ShootAvatar):
    """A cannon that UP and DOWN aim, by `turn_angle` radians."""

    behaviour = "aim"
    needs_body = True
    actions = (Action.UP, Action.DOWN, Action.USE)

    speed: Speed = 0
    stationary: bool = True
    turn_angle: TurnAngle = 0.15


@dataclass(frozen=True, kw_only=True)
class SpaceshipAvatar(ShootAvatar):
    """A ship that LEFT and RIGHT turn, UP and DOWN push, and USE fires from."""

    behaviour = "fly"
    needs_body = rotates = True

    speed: Speed = 5
    orientation: Direction = Direction.NONE
    turn_angle: TurnAngle = 0.3


@dataclass(frozen=True, kw_only=True)
class LanderAvatar(OrientedAvatar):
    """A ship that LEFT and RIGHT turn, and UP pushes."""

    behaviour = "land"
    needs_body = rotates = True

    speed: Speed = 5
    orientation: Direction = Direction.NONE
    turn_angle: TurnAngle = 0.3


@dataclass(frozen=True, kw_only=True)
class CarAvatar(OrientedAvatar):
    """A car that never stops. LEFT and RIGHT steer, and UP and DOWN choose forward or reverse."""

    behaviour = "drive"
    needs_body = rotates = True

    speed: Speed = 0
    turn_angle: TurnAngle = 0.15


@dataclass(frozen=True, kw_only=True)
class BirdAvatar(OrientedAvatar):
    """A player who flies to the right, and flaps upwards with USE."""

    behaviour = "flap"
    needs_body = True
    actions = (Action.USE,)

    jump_strength: JumpStrength = 10


@dataclass(frozen=True, kw_only=True)
class PlatformerAvatar(MovingAvatar):
    """A player who runs left and right, and jumps with USE from what is `solid`."""

    behaviour = "run_and_jump"
    needs_body = senses_ground = True
    actions: ClassVar[tuple[Action, ...]] = (Action.LEFT, Action.RIGHT, Action.USE)

    jump_strength: JumpStrength = 10
    max_speed: MaxSpeed = 30
    ground_speedup: Annotated[Factor, Spelt("ground_speedup_factor")] = 1
    air_slowdown: Annotated[float, Between(0.01, 100), Spelt("air_slowdown_factor")] = 2


@dataclass(frozen=True, kw_only=True)
class WizardAvatar(PlatformerAvatar):
    """A platformer who also conjures a sprite ahead with UP, once in five ticks."""

    behaviour = "run_and_conjure"
    actions = (Action.UP, *PlatformerAvatar.actions)

    speed: Speed = 0
    spawns: Annotated[NewSprites, Spelt("stype")]
