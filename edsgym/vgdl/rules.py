"""A game's rules as typed data: what the parser makes, and what the built-in games are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from edsgym.vgdl.effects import Effect
from edsgym.vgdl.parameters import Between, Count, ExactNames, Part, Spelt
from edsgym.vgdl.sprites import SpriteType
from edsgym.vgdl.terminations import LAST_TICK, Termination, Timeout

EDGE = "EOS"
"""In place of a second sprite: the first one is partly or wholly off the screen."""


@dataclass(frozen=True)
class When:
    """Applies `effect` whenever a `first` overlaps a `second`: one name, or any of several."""

    first: str
    second: str | Sequence[str]
    effect: Effect

    @property
    def seconds(self) -> Sequence[str]:
        return (self.second,) if isinstance(self.second, str) else self.second


@dataclass(frozen=True)
class Timed(Part):
    """Applies `effect` to each `first` on tick `start`, and again `every` ticks if that is set."""

    first: str
    effect: Effect
    every: Count = 0
    start: Count = 0


@dataclass(frozen=True, kw_only=True)
class Rules(Part):
    """Everything about a game but its levels. Order matters in all three sequences.

    `mapping` gives the sprites that each character of a level stands for, separated by spaces.
    The sprites `wall` and `avatar`, and the characters `w` and `A`, exist unless redefined.
    `square_size` is the pixels to a cell; 0 fits the level into 800 pixels. Sprites that find
    paths go around the `obstacles` that the level starts with.
    """

    sprites: Sequence[SpriteType]
    interactions: Sequence[When | Timed] = ()
    terminations: Sequence[Termination] = ()
    mapping: Mapping[str, str] = field(default_factory=dict)
    square_size: Annotated[int, Between(0, 1000), Spelt("square_size")] = 0
    players: Annotated[int, Between(1, 2), Spelt("no_players")] = 1
    counters: Annotated[int, Between(0, 4), Spelt("no_counters")] = 0
    obstacles: Annotated[ExactNames, Spelt("obs")] = ""

    @property
    def last_tick(self) -> int:
        """What the clock reads on the last move of the longest episode."""
        limits = [ending.limit for ending in self.terminations if isinstance(ending, Timeout)]
        return max(0, min(limits, default=LAST_TICK))
