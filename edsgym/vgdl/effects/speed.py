"""Effects of walls and bats, and others on speed."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.effects.base import Effect, Reach
from edsgym.vgdl.parameters import (
    Between,
    Factor,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class WallStop(Effect):
    """Stops it at the other sprite's edge, and lets it slide along that."""

    needs = 2
    on_first = Reach.RETUNE


@dataclass(frozen=True)
class WallBounce(Effect):
    """Undoes both sprites' moves, and reflects it from the side that it hit."""

    needs = 2
    on_first = Reach.ALTER
    batch = True


@dataclass(frozen=True)
class WallReverse(WallBounce):
    """As WallBounce, but it goes on only to the left or right."""

    on_first = Reach.RETUNE


@dataclass(frozen=True)
class BounceDirection(Effect):
    """Sends it back as from a bat: the farther from the middle, the wider, to `amount` degrees."""

    needs = 2
    on_first = Reach.ALTER

    amount: Annotated[float, Between(0, 360), Spelt("maxBounceAngleDeg")] = 60


@dataclass(frozen=True)
class HalfSpeed(Effect):
    """Halves its speed."""

    on_first = Reach.RETUNE


@dataclass(frozen=True)
class SetSpeedForAll(Effect):
    """Sets the speed of every `target`."""

    needs = 0
    on_target = Reach.RETUNE

    target: Annotated[SpriteName, Spelt("stype")]
    amount: Annotated[Factor, Spelt("value")] = 0


@dataclass(frozen=True)
class IncreaseSpeedToAll(SetSpeedForAll):
    """Adds to the speed of every `target`."""

    amount: Annotated[Factor, Spelt("value")] = 0.1


@dataclass(frozen=True)
class DecreaseSpeedToAll(IncreaseSpeedToAll):
    """Takes from the speed of every `target`, down to zero."""
