"""Sprites that choose where to go."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.parameters import (
    Between,
    Chance,
    Count,
    IsNpc,
    JumpStrength,
    MaxSpeed,
    Speed,
    Spelt,
    SpriteName,
    SpriteNames,
)
from edsgym.vgdl.sprites.base import Sprite


@dataclass(frozen=True, kw_only=True)
class RandomNPC(Sprite):
    """Picks a random direction, and keeps it for `persistence` more ticks."""

    behaviour = "wander"

    npc: IsNpc = True
    speed: Speed = 1
    persistence: Annotated[Count, Spelt("cons")] = 0


@dataclass(frozen=True, kw_only=True)
class Chaser(RandomNPC):
    """Steps towards the nearest `target`, blind to walls. With none within `max_distance`
    pixels, it wanders.
    """

    behaviour = "chase"

    target: Annotated[SpriteName, Spelt("stype")]
    fleeing: bool = False
    max_distance: Annotated[float, Between(-1, 30_000)] = -1


@dataclass(frozen=True, kw_only=True)
class Fleeing(Chaser):
    """Steps away from the nearest `target`."""

    fleeing: bool = True


@dataclass(frozen=True, kw_only=True)
class LOSChaser(Chaser):
    """A chaser that sees only straight ahead, the way that it last wandered."""


@dataclass(frozen=True, kw_only=True)
class PathChaser(RandomNPC):
    """Takes a shortest path to the nearest `target`, around the game's obstacles."""

    behaviour = "follow_path"

    target: Annotated[SpriteName, Spelt("stype")]


@dataclass(frozen=True, kw_only=True)
class PathAltChaser(RandomNPC):
    """Takes a shortest path to one sprite of its `prey`, and chooses anew only on reaching it."""

    behaviour = "track"
    needs_body = True

    prey: Annotated[SpriteNames, Spelt("stype1")]
    random_target: bool = False


@dataclass(frozen=True, kw_only=True)
class RandomPathAltChaser(PathAltChaser):
    """As PathAltChaser, but steps at random with chance `epsilon`."""

    epsilon: Chance = 0


@dataclass(frozen=True, kw_only=True)
class Walker(Sprite):
    """Walks left or right at `max_speed`, and lands on what is `solid`."""

    behaviour = "patrol"
    always_oriented = needs_body = senses_ground = True

    speed: Speed = 5
    max_speed: MaxSpeed = 5
    air_steering: Annotated[bool, Spelt("airsteering")] = False


@dataclass(frozen=True, kw_only=True)
class WalkerJumper(Walker):
    """A walker that jumps from the ground with chance `prob`."""

    behaviour = "hop"

    prob: Annotated[Chance, Spelt("probability")] = 0.1
    jump_strength: JumpStrength = 1
