"""The ways that a game ends, as typed data. The first one that holds decides."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.parameters import Amount, Flags, Part, Spelt, SpriteName

LAST_TICK = 2000  # a game with no Timeout of its own is lost here


@dataclass(frozen=True, kw_only=True)
class Termination(Part):
    """`win` is the first player's result, or each player's. With `by_score`, top score wins."""

    win: Flags = False
    limit: Amount = 0
    by_score: Annotated[bool, Spelt("count_score")] = False


@dataclass(frozen=True)
class SpriteCounter(Termination):
    """Ends the game when at most `limit` of `sprite` are alive."""

    sprite: Annotated[SpriteName, Spelt("stype")]


@dataclass(frozen=True)
class SpriteCounterMore(SpriteCounter):
    """Ends the game when at least `limit` of `sprite` are alive."""


@dataclass(frozen=True)
class MultiSpriteCounter(Termination):
    """Ends the game when exactly `limit`, `or_more`, of up to three types are alive in all."""

    first: Annotated[SpriteName, Spelt("stype1")]
    second: Annotated[SpriteName, Spelt("stype2")] = ""
    third: Annotated[SpriteName, Spelt("stype3")] = ""
    or_more: Annotated[bool, Spelt("min")] = False


@dataclass(frozen=True)
class StopCounter(MultiSpriteCounter):
    """Ends nothing, but holds off all other counts while its own is `limit`; or_more: above it."""


@dataclass(frozen=True)
class MultiSpriteCounterSubTypes(Termination):
    """Ends the game when exactly `limit` of `sprite` are alive, of exactly `variety` types."""

    sprite: Annotated[SpriteName, Spelt("stype1")]
    variety: Annotated[Amount, Spelt("subTypesNum")] = -1


@dataclass(frozen=True)
class Timeout(Termination):
    """Ends the game on move `limit` + 1, as GVGAI's clock reads 0 during the first move.

    With `use_counter` and `compare`, the second player wins if the game's counters are all equal,
    and otherwise the first.
    """

    use_counter: Annotated[bool, Spelt("use_counter")] = False
    compare: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.use_counter and not self.compare:
            raise RulesError("use_counter without compare is not supported", self)
