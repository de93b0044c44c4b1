"""Effects that move or turn sprites."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.effects.base import Effect, Reach
from edsgym.vgdl.parameters import (
    Chance,
    ExactNames,
    Factor,
    Spelt,
)


@dataclass(frozen=True)
class StepBack(Effect):
    """Undoes its move, or with `pixel_perfect` only as far as the edge of the other sprite."""

    on_first = Reach.ALTER
    idempotent = True  # unless it is pixel-perfect

    pixel_perfect: bool = False


@dataclass(frozen=True)
class UndoAll(Effect):
    """Undoes every sprite's move, but for the types in `spared`, which commas separate."""

    needs = 0
    moves_all = True
    idempotent = True

    spared: Annotated[ExactNames, Spelt("notStype")] = ""


@dataclass(frozen=True)
class BounceForward(Effect):
    """Pushes it the way that the other sprite moved."""

    needs = 2
    on_first = Reach.ALTER


@dataclass(frozen=True)
class PullWithIt(Effect):
    """Carries it along with the other sprite, once in a tick."""

    needs = 2
    on_first = Reach.RETUNE

    pixel_perfect: bool = False


@dataclass(frozen=True)
class ReverseDirection(Effect):
    """Turns it to face the opposite way."""

    on_first = Reach.ALTER


@dataclass(frozen=True)
class FlipDirection(Effect):
    """Turns it to face a random way."""

    on_first = Reach.ALTER


@dataclass(frozen=True)
class AttractGaze(Effect):
    """With chance `prob`, turns it as the other sprite faces; `align` also lines it up."""

    needs = 2
    on_first = Reach.ALTER

    prob: Chance = 1
    align: bool = False


@dataclass(frozen=True)
class Align(Effect):
    """Puts it exactly on the other sprite, and with `orient` turns it the same way."""

    needs = 2
    on_first = Reach.ALTER

    orient: bool = True


@dataclass(frozen=True)
class TurnAround(Effect):
    """Undoes its move, drops it by two moves, and reverses it."""

    on_first = Reach.ALTER


@dataclass(frozen=True)
class WrapAround(Effect):
    """Puts it at the edge of the screen that it faces away from, or `amount` of its size within."""

    on_first = Reach.ALTER

    amount: Annotated[Factor, Spelt("offset")] = 0


@dataclass(frozen=True)
class TeleportToExit(Effect):
    """Moves it to a random exit of the other sprite, a `Portal`. With no exit, it dies."""

    needs = 2
    on_first = Reach.ALTER
