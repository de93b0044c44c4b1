"""The effects of VGDL, as typed data. "It" is an interaction's first sprite."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar

from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.parameters import (
    Amount,
    Chance,
    Count,
    NewSprite,
    Part,
    ResourceName,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class Effect(Part):
    """What an interaction does. `score` is added unless the effect has a condition that fails.

    The class variables tell the compiler which sprites can be kept as scenery, and which contacts
    it must look for again.
    """

    needs: ClassVar[int] = 1  # how many of the two sprites it cannot do without
    alters_first: ClassVar[bool] = False  # beyond killing it
    alters_second: ClassVar[bool] = False
    moves_all: ClassVar[bool] = False

    _: KW_ONLY
    score: Annotated[Amount, Spelt("scoreChange")] = 0

    @property
    def kills_second(self) -> bool:
        return bool(getattr(self, "kill_second", False))


@dataclass(frozen=True)
class StepBack(Effect):
    """Undoes its move, or with `pixel_perfect` only as far as the edge of the other sprite."""

    alters_first = True

    pixel_perfect: bool = False


@dataclass(frozen=True)
class UndoAll(Effect):
    """Undoes every sprite's move."""

    needs = 0
    moves_all = True


@dataclass(frozen=True)
class BounceForward(Effect):
    """Pushes it the way that the other sprite moved."""

    needs = 2
    alters_first = True


@dataclass(frozen=True)
class ReverseDirection(Effect):
    """Turns it to face the opposite way."""

    alters_first = True


@dataclass(frozen=True)
class FlipDirection(Effect):
    """Turns it to face a random way."""

    alters_first = True


@dataclass(frozen=True)
class TurnAround(Effect):
    """Undoes its move, drops it by two moves, and reverses it."""

    alters_first = True


@dataclass(frozen=True)
class WrapAround(Effect):
    """Puts it at the edge of the screen that it faces away from."""

    alters_first = True


@dataclass(frozen=True)
class TeleportToExit(Effect):
    """Moves it to a random exit of the other sprite, a `Portal`. With no exit, it dies."""

    needs = 2
    alters_first = True


@dataclass(frozen=True)
class KillSprite(Effect):
    """Kills it."""


@dataclass(frozen=True)
class KillBoth(Effect):
    """Kills both sprites."""

    needs = 2

    @property
    def kills_second(self) -> bool:
        return True


@dataclass(frozen=True)
class KillIfOtherHasMore(Effect):
    """Kills it if the other sprite holds at least `limit` of `resource`."""

    needs = 2

    resource: ResourceName
    limit: Amount = 0


@dataclass(frozen=True)
class KillIfScoreNegative(Effect):
    """Kills it if the score is below zero. Its own `score` is added either way."""


@dataclass(frozen=True)
class Spawn(Effect):
    """Makes a sprite where it stands, with chance `prob`. `score` is added either way."""

    spawns: Annotated[NewSprite, Spelt("stype")]
    prob: Chance = 1


@dataclass(frozen=True)
class SpawnIfHasMore(Effect):
    """Makes a sprite where it stands, and spends, if it holds at least `limit` of `resource`."""

    alters_first = True

    spawns: Annotated[NewSprite, Spelt("stype")]
    resource: ResourceName
    limit: Amount = 0
    spend: Amount = 0
    prob: Chance = 1


@dataclass(frozen=True)
class CloneSprite(Effect):
    """Makes a fresh sprite of its type where it stands."""


@dataclass(frozen=True)
class TransformTo(Effect):
    """Replaces it with a sprite that keeps its health and resources."""

    spawns: Annotated[NewSprite, Spelt("stype")]
    kill_second: bool = False


@dataclass(frozen=True)
class TransformToAll(Effect):
    """Replaces every sprite of type `target`."""

    needs = 0

    target: Annotated[SpriteName, Spelt("stype")]
    spawns: Annotated[NewSprite, Spelt("stypeTo")]
    kill_second: bool = False


@dataclass(frozen=True)
class CollectResource(Effect):
    """Gives it, a `Resource`, to the other sprite, if that has room for more."""

    needs = 2
    alters_second = True

    kill_resource: bool = True


@dataclass(frozen=True)
class ChangeResource(Effect):
    """Adds `value` to its stock of `resource`, unless that would pass the resource's limit."""

    alters_first = True

    resource: ResourceName
    value: Amount = 1
    kill_second: Annotated[bool, Spelt("killResource")] = False


@dataclass(frozen=True)
class AddHealthPoints(Effect):
    """Adds `value` to its health, unless that would reach its `health_limit`."""

    alters_first = True

    value: Amount = 1
    kill_second: bool = False


@dataclass(frozen=True)
class SubtractHealthPoints(Effect):
    """Takes `value` from its health. At `limit` or less it dies, for `score_if_killed` instead."""

    alters_first = True

    value: Amount = 1
    limit: Amount = 0
    score_if_killed: Annotated[Amount, Spelt("scoreChangeIfKilled")] = 0


@dataclass(frozen=True)
class AddTimer(Effect):
    """Runs the effect `then` after `timer` ticks. `score` is added both now and then."""

    then: Effect
    timer: Count

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.then, Effect) or self.then.needs:
            name = type(self.then).__name__
            raise RulesError(f"a timer has no sprite to give to {name}, which needs one", self)
        if self.then.score:
            raise RulesError("the score belongs on the timer, not on the effect it runs", self)
