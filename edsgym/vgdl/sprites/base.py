"""What all sprite types have."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, ClassVar

from edsgym.vgdl.actions import Direction, Physics
from edsgym.vgdl.parameters import (
    Amount,
    Between,
    Chance,
    Count,
    Flags,
    IsNpc,
    IsStatic,
    JumpStrength,
    MaxSpeed,
    Part,
    Speed,
    Spelt,
)


@dataclass(frozen=True)
class SpriteType(Part):
    """A named node of a game's sprite tree. A rule on it covers all that is nested in it.

    `singleton` allows one live sprite among the node and its children. `invisible` keeps it out of
    pictures and observations, and `hidden` out of what a planner's heuristic is told; both can
    be given for each player.
    """

    name: str
    _: KW_ONLY
    children: Sequence["SpriteType"] = ()
    singleton: bool = False
    hidden: Flags = False
    invisible: Flags = False

    @property
    def never_seen(self) -> bool:
        return all(self.invisible) if isinstance(self.invisible, tuple) else self.invisible


@dataclass(frozen=True)
class Group(SpriteType):
    """A name for several sprites, which is never on the board itself."""

    children: Sequence[SpriteType] = ()


@dataclass(frozen=True, kw_only=True)
class Sprite(SpriteType):
    """A type that can be on the board. `cooldown` is the least number of ticks between moves."""

    behaviour: ClassVar[str] = "drift"  # the engine's function that gives it its turn
    role: ClassVar[str] = ""
    always_oriented: ClassVar[bool] = False
    needs_body: ClassVar[bool] = False  # a speed, rotation and memory of its own
    rotates: ClassVar[bool] = False  # points where its rotation does, however it travels
    senses_ground: ClassVar[bool] = False

    speed: Speed = 0
    cooldown: Count = 1
    orientation: Direction = Direction.NONE
    rotate_in_place: bool = False
    health: Annotated[Amount, Spelt("healthPoints")] = 0
    health_limit: Annotated[Amount, Spelt("limitHealthPoints")] = 1000
    portal: bool = False
    npc: IsNpc = False
    anchored: IsStatic = False  # never moves along its orientation
    stationary: bool = False  # never moves on purpose
    time_to_live: Annotated[int, Between(-1, 1_000_000)] = -1
    width: Annotated[float, Between(0.01, 256), Spelt("wMult")] = 1
    height: Annotated[float, Between(0.01, 256), Spelt("hMult")] = 1
    physics: Annotated[Physics, Spelt("physicstype")] = Physics.GRID
    mass: Annotated[float, Between(0.001, 1000)] = 1
    gravity: Annotated[float, Between(0, 100)] = 0
    friction: Chance = 0
    max_speed: MaxSpeed = -1
    jump_strength: JumpStrength = 0
    solid: bool = False
    color: str = ""
    icon: str = field(default="", repr=False)

    def __getstate__(self) -> dict[str, object]:
        """With no icon unless one is chosen, so that saved work knows its game's fingerprint."""
        return {name: value for name, value in vars(self).items() if value or name != "icon"}

    @property
    def oriented(self) -> bool:
        return self.always_oriented or self.orientation is not Direction.NONE

    @property
    def category(self) -> str:
        """What GVGAI tells an agent that it is."""
        ranked = {
            "avatar": self.role == "avatar",
            "resource": self.role == "resource",
            "portal": self.portal,
            "npc": self.npc,
            "static": self.anchored,
        }
        return next((category for category, fits in ranked.items() if fits), "movable")

    @property
    def takes_turns(self) -> bool:
        """GVGAI gives no turn to a sprite with others nested in it, but for its predefined two."""
        return not self.children or self.name in ("wall", "avatar") or self.role == "avatar"

    @property
    def drifts(self) -> bool:
        """Whether it moves along its orientation by itself."""
        return self.oriented and not self.anchored and self.speed > 0
