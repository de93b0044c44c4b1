"""The ways that a game ends, as typed data. The first one that holds decides."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.parameters import Amount, Part, Spelt, SpriteName

LAST_TICK = 2000  # every game is lost here, as by a Timeout


@dataclass(frozen=True, kw_only=True)
class Termination(Part):
    win: bool = False
    limit: Amount = 0


@dataclass(frozen=True)
class SpriteCounter(Termination):
    """Ends the game when at most `limit` of `sprite` are alive."""

    sprite: Annotated[SpriteName, Spelt("stype")]


@dataclass(frozen=True)
class MultiSpriteCounter(Termination):
    """Ends the game when exactly `limit` of up to three types are alive in all."""

    first: Annotated[SpriteName, Spelt("stype1")]
    second: Annotated[SpriteName, Spelt("stype2")] = ""
    third: Annotated[SpriteName, Spelt("stype3")] = ""


@dataclass(frozen=True)
class Timeout(Termination):
    """Ends the game on move `limit` + 1, as GVGAI's clock reads 0 during the first move."""
