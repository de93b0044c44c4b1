"""What all effects have."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated, ClassVar

from edsgym.vgdl.parameters import (
    Between,
    Counts,
    Part,
    Points,
    Spelt,
)


class Reach(Enum):
    """What an effect may do to sprites, from the least to the most."""

    NOTHING = 0
    KILL = 1
    ALTER = 2
    RETUNE = 3  # change their speed or memory, for which they need a body


@dataclass(frozen=True)
class Effect(Part):
    """What an interaction does. `score` is added unless the effect has a condition that fails.

    It can be given for each player. `counter` and `counter_else` are added to the game's counters.
    The class variables tell the compiler which sprites can be kept as scenery, and which contacts
    it must look for again.
    """

    needs: ClassVar[int] = 1  # how many of the two sprites it cannot do without
    on_first: ClassVar[Reach] = Reach.KILL
    on_target: ClassVar[Reach] = Reach.NOTHING
    moves_all: ClassVar[bool] = False
    idempotent: ClassVar[bool] = False  # a second contact can add nothing but the score
    batch: ClassVar[bool] = False  # takes all its second sprites at once

    _: KW_ONLY
    score: Annotated[Points, Spelt("scoreChange")] = 0
    counter: Counts = 0
    counter_else: Counts = 0
    repeat: Annotated[int, Between(1, 100)] = 1
    enabled: bool = True

    @property
    def on_second(self) -> Reach:
        return Reach.KILL if getattr(self, "kill_second", False) else Reach.NOTHING


def effect_name(cls: type[Effect]) -> str:
    """As VGDL spells it."""
    return cls.__name__[0].lower() + cls.__name__[1:]
