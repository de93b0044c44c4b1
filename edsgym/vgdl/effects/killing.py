"""Effects that kill, or that keep other effects off."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.effects.base import Effect, Reach
from edsgym.vgdl.parameters import (
    Amount,
    ExactName,
    Factor,
    ResourceName,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class KillSprite(Effect):
    """Kills it."""


@dataclass(frozen=True)
class KillBoth(Effect):
    """Kills both sprites."""

    needs = 2
    on_second = Reach.KILL


@dataclass(frozen=True)
class KillAll(Effect):
    """Kills every sprite of type `target`."""

    needs = 0
    on_target = Reach.KILL

    target: Annotated[ExactName, Spelt("stype")]


@dataclass(frozen=True)
class KillIfHasMore(Effect):
    """Kills it if it holds at least `limit` of `resource`."""

    idempotent = True

    resource: ResourceName
    limit: Amount = 0


@dataclass(frozen=True)
class KillIfHasLess(KillIfHasMore):
    """Kills it if it holds at most `limit` of `resource`."""


@dataclass(frozen=True)
class KillIfOtherHasMore(Effect):
    """Kills it if the other sprite holds at least `limit` of `resource`, which `subtract` takes."""

    needs = 2

    resource: ResourceName
    limit: Amount = 0
    subtract: bool = False

    @property
    def on_second(self) -> Reach:
        return Reach.ALTER if self.subtract else Reach.NOTHING


@dataclass(frozen=True)
class KillIfFromAbove(Effect):
    """Kills it if the other sprite comes down on it."""

    needs = 2


@dataclass(frozen=True)
class KillIfFrontal(Effect):
    """Kills it if it stands still, or the two meet head on."""

    needs = 2


@dataclass(frozen=True)
class KillIfNotFrontal(Effect):
    """Kills it if it stands still, or the two do not meet head on."""

    needs = 2


@dataclass(frozen=True)
class KillIfAlive(Effect):
    """Kills it unless the other sprite was killed in this tick. `score` is added either way."""

    needs = 2


@dataclass(frozen=True)
class KillIfScoreNegative(Effect):
    """Kills it if the score is below zero. Its own `score` is added either way."""


@dataclass(frozen=True)
class KillIfFast(Effect):
    """Kills it if the two meet at more than the speed `amount`. `score` is added either way."""

    needs = 2

    amount: Annotated[Factor, Spelt("limspeed")] = 1


@dataclass(frozen=True)
class KillIfSlow(KillIfFast):
    """Kills it if the two meet at less than the speed `amount`. `score` is added either way."""


@dataclass(frozen=True)
class KillIfNotUpright(Effect):
    """Kills it unless it points nearly straight up. `score` is added either way."""


@dataclass(frozen=True)
class ShieldFrom(Effect):
    """For the rest of the tick, keeps off the `effect` of a rule between its type and `against`."""

    against: Annotated[SpriteName, Spelt("stype")]
    effect: Annotated[str, Spelt("ftype")]
