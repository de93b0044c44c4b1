"""Effects that make or replace sprites, now or later."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar

from edsgym.vgdl.actions import Direction
from edsgym.vgdl.effects.base import Effect, Reach, effect_name
from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.parameters import (
    Amount,
    Chance,
    Count,
    ExactName,
    NewSprite,
    ResourceName,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class Spawn(Effect):
    """Makes a sprite where it stands, with chance `prob`. `score` is added either way."""

    spawns: Annotated[NewSprite, Spelt("stype")]
    prob: Chance = 1


@dataclass(frozen=True)
class SpawnBehind(Spawn):
    """With chance `prob`, makes a sprite in the place that the other sprite has just left."""

    needs = 2
    offset: ClassVar[Direction] = Direction.NONE


@dataclass(frozen=True)
class SpawnAbove(SpawnBehind):
    """With chance `prob`, makes a sprite above the other; with `step_back`, above where it was."""

    offset = Direction.UP

    step_back: bool = False


@dataclass(frozen=True)
class SpawnBelow(SpawnAbove):
    """As SpawnAbove, but below."""

    offset = Direction.DOWN


@dataclass(frozen=True)
class SpawnLeft(SpawnAbove):
    """As SpawnAbove, but to the left."""

    offset = Direction.LEFT


@dataclass(frozen=True)
class SpawnRight(SpawnAbove):
    """As SpawnAbove, but to the right."""

    offset = Direction.RIGHT


@dataclass(frozen=True)
class SpawnIfHasMore(Effect):
    """Makes a sprite where it stands, and spends, if it holds at least `limit` of `resource`."""

    on_first = Reach.ALTER

    spawns: Annotated[NewSprite, Spelt("stype")]
    resource: ResourceName
    limit: Amount = 0
    spend: Amount = 0
    prob: Chance = 1


@dataclass(frozen=True)
class SpawnIfHasLess(Effect):
    """Makes a sprite where it stands, if it holds at most `limit` of `resource`."""

    spawns: Annotated[NewSprite, Spelt("stype")]
    resource: ResourceName
    limit: Amount = 0
    prob: Chance = 1


@dataclass(frozen=True)
class CloneSprite(Effect):
    """Makes a fresh sprite of its type where it stands."""


@dataclass(frozen=True)
class UpdateSpawnType(Effect):
    """Makes every `target` spawn another type; one with several drops the other sprite's for it."""

    needs = 2
    on_target = Reach.RETUNE

    spawns: Annotated[NewSprite, Spelt("stype")]
    target: Annotated[SpriteName, Spelt("spawnPoint")]


@dataclass(frozen=True)
class TransformTo(Effect):
    """Replaces it with a sprite that keeps its health and resources."""

    idempotent = True

    spawns: Annotated[NewSprite, Spelt("stype")]
    kill_second: bool = False
    force_orientation: bool = False


@dataclass(frozen=True)
class TransformToAll(Effect):
    """Replaces every sprite of type `target`."""

    needs = 0
    on_target = Reach.KILL

    target: Annotated[ExactName, Spelt("stype")]
    spawns: Annotated[NewSprite, Spelt("stypeTo")]
    kill_second: bool = False
    force_orientation: bool = False


@dataclass(frozen=True)
class TransformIfCount(TransformTo):
    """Replaces it if the number of `target` is in a range, and otherwise with `otherwise`, if set.

    Only one of `counter` and `counter_else` is added.
    """

    idempotent = False

    _: KW_ONLY
    target: Annotated[SpriteName, Spelt("stypeCount")]
    at_least: Annotated[Amount, Spelt("geq")] = 0
    at_most: Annotated[Amount, Spelt("leq")] = 10_000
    otherwise: Annotated[NewSprite, Spelt("estype")] = ""


@dataclass(frozen=True)
class TransformToRandomChild(Effect):
    """Replaces it with one of the types nested in `target`, at random."""

    target: Annotated[SpriteName, Spelt("stype")]
    kill_second: bool = False
    force_orientation: bool = False


@dataclass(frozen=True)
class TransformToSingleton(Effect):
    """Replaces it with a type whose earlier sprites all become `otherwise`.

    With `take_orientation`, the new sprite faces against the other one.
    """

    spawns: Annotated[NewSprite, Spelt("stype")]
    otherwise: Annotated[NewSprite, Spelt("stype_other")]
    take_orientation: bool = False


@dataclass(frozen=True)
class AddTimer(Effect):
    """Runs the effect `then` after `timer` ticks. `score` is added both now and then."""

    then: Effect
    timer: Count
    repeating: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.then, Effect):
            raise RulesError(f"a timer runs an effect, not {self.then!r}", self)
        if self.then.needs:
            name = effect_name(type(self.then))
            raise RulesError(f"a timer has no sprite to give to {name}, which needs one", self)
        if self.repeating and not self.timer:
            raise RulesError("a repeating timer cannot be 0", self)
        if self.then.score:
            raise RulesError("the score belongs on the timer, not on the effect it runs", self)
