"""The sprite classes of VGDL, as typed data. Speeds are in cells a move, times in ticks."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar

from edsgym.vgdl.actions import Action, Direction
from edsgym.vgdl.parameters import (
    Amount,
    Chance,
    Count,
    NewSprite,
    Part,
    ResourceName,
    Speed,
    Spelt,
    SpriteName,
)


@dataclass(frozen=True)
class SpriteType(Part):
    """A named node of a game's sprite tree. A rule on it covers all that is nested in it.

    `singleton` allows one live sprite among the node and its children. `invisible` keeps it out of
    pictures and observations, and `hidden` out of what a planner's heuristic is told.
    """

    name: str
    _: KW_ONLY
    children: Sequence["SpriteType"] = ()
    singleton: bool = False
    hidden: bool = False
    invisible: bool = False


@dataclass(frozen=True)
class Group(SpriteType):
    """A name for several sprites, which is never on the board itself."""

    children: Sequence[SpriteType] = ()


@dataclass(frozen=True, kw_only=True)
class Sprite(SpriteType):
    """A type that can be on the board. `cooldown` is the least number of ticks between moves."""

    behaviour: ClassVar[str] = "drift"  # the engine's function that gives it its turn
    anchored: ClassVar[bool] = False  # never moves along its orientation
    always_oriented: ClassVar[bool] = False
    npc: ClassVar[bool] = False

    speed: Speed = 0
    cooldown: Count = 1
    orientation: Direction = Direction.NONE
    rotate_in_place: bool = False
    health: Annotated[Amount, Spelt("healthPoints")] = 0
    health_limit: Annotated[Amount, Spelt("limitHealthPoints")] = 1000
    portal: bool = False
    color: str = ""

    @property
    def oriented(self) -> bool:
        return self.always_oriented or self.orientation is not Direction.NONE

    @property
    def category(self) -> str:
        """What GVGAI tells an agent that it is."""
        ranked = {
            "avatar": isinstance(self, MovingAvatar),
            "resource": isinstance(self, Resource),
            "portal": self.portal,
            "npc": self.npc,
            "static": self.anchored,
        }
        return next((category for category, fits in ranked.items() if fits), "movable")

    @property
    def drifts(self) -> bool:
        """Whether it moves along its orientation by itself."""
        return self.oriented and not self.anchored and self.speed > 0


@dataclass(frozen=True, kw_only=True)
class Immovable(Sprite):
    """Stands still."""

    anchored = True


@dataclass(frozen=True, kw_only=True)
class Door(Immovable):
    """Stands still, and counts as a portal."""

    portal: bool = True


@dataclass(frozen=True, kw_only=True)
class Portal(Door):
    """Leads to a sprite of type `exit`, for `TeleportToExit`."""

    exit: Annotated[SpriteName, Spelt("stype")]


@dataclass(frozen=True, kw_only=True)
class Passive(Sprite):
    """Waits to be pushed."""


@dataclass(frozen=True, kw_only=True)
class Resource(Passive):
    """Is worth `value` when collected. A sprite holds at most `limit` of it."""

    value: Amount = 1
    limit: Amount = 2


@dataclass(frozen=True, kw_only=True)
class Missile(Sprite):
    """Flies straight on, from its second turn."""

    always_oriented = True

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class Flicker(Sprite):
    """Vanishes once it is older than `limit`."""

    behaviour = "flicker"

    limit: Amount = 1


@dataclass(frozen=True, kw_only=True)
class OrientedFlicker(Flicker):
    """A flicker that faces the way it was fired."""

    always_oriented = True


@dataclass(frozen=True, kw_only=True)
class RandomNPC(Sprite):
    """Picks a random direction, and keeps it for `persistence` more ticks."""

    behaviour = "wander"
    npc = True

    speed: Speed = 1
    persistence: Annotated[Count, Spelt("cons")] = 0


@dataclass(frozen=True, kw_only=True)
class Chaser(RandomNPC):
    """Steps towards the nearest `target`, blind to walls. With none, it wanders."""

    behaviour = "chase"

    target: Annotated[SpriteName, Spelt("stype")]
    fleeing: bool = False


@dataclass(frozen=True, kw_only=True)
class Fleeing(Chaser):
    """Steps away from the nearest `target`."""

    fleeing: bool = True


@dataclass(frozen=True, kw_only=True)
class SpawnPoint(Sprite):
    """Makes a sprite with chance `prob` every `cooldown` ticks, and dies after `total` if set."""

    behaviour = "produce"
    anchored = True

    spawns: Annotated[NewSprite, Spelt("stype")]
    prob: Chance = 1
    total: Count = 0


@dataclass(frozen=True, kw_only=True)
class Bomber(SpawnPoint):
    """A spawn point that flies straight on."""

    anchored = False
    always_oriented = True
    npc = True

    orientation: Direction = Direction.RIGHT


@dataclass(frozen=True, kw_only=True)
class RandomBomber(Bomber):
    """A bomber that also tries a random direction on every tick."""

    behaviour = "roam_and_produce"

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class MovingAvatar(Sprite):
    """A player who walks in four directions."""

    behaviour = "walk"
    actions: ClassVar[tuple[Action, ...]] = (Action.UP, Action.LEFT, Action.DOWN, Action.RIGHT)

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class MissileAvatar(MovingAvatar):
    """A player who flies straight on, whatever is pressed."""

    behaviour = "coast"
    always_oriented = True

    orientation: Direction = Direction.RIGHT


@dataclass(frozen=True, kw_only=True)
class FlakAvatar(MovingAvatar):
    """A player who walks left and right, and fires from their own cell, spending `ammo` if set."""

    behaviour = "walk_and_launch"
    actions = (Action.LEFT, Action.RIGHT, Action.USE)

    spawns: Annotated[NewSprite, Spelt("stype")]
    ammo: ResourceName = ""


@dataclass(frozen=True, kw_only=True)
class ShootAvatar(MovingAvatar):
    """A player who turns before walking, and fires into the cell ahead, spending `ammo` if set."""

    behaviour = "walk_and_shoot"
    always_oriented = True
    actions = (*MovingAvatar.actions, Action.USE)

    spawns: Annotated[NewSprite, Spelt("stype")]
    ammo: ResourceName = ""
    orientation: Direction = Direction.RIGHT
    rotate_in_place: bool = True
