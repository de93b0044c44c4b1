"""Sprites that make others."""

from dataclasses import dataclass
from typing import Annotated

from edsgym.vgdl.actions import Direction
from edsgym.vgdl.parameters import (
    Chance,
    Count,
    IsNpc,
    IsStatic,
    NewSprite,
    NewSprites,
    Speed,
    Spelt,
)
from edsgym.vgdl.sprites.base import Sprite


@dataclass(frozen=True, kw_only=True)
class SpawnPoint(Sprite):
    """Makes a sprite with chance `prob` every `cooldown` ticks, and dies after `total` if set."""

    behaviour = "produce"

    anchored: IsStatic = True
    spawns: Annotated[NewSprite, Spelt("stype")]
    prob: Chance = 1
    total: Count = 0
    spawn_orientation: Annotated[Direction, Spelt("spawnorientation")] = Direction.NONE


@dataclass(frozen=True, kw_only=True)
class SpawnPointMultiSprite(SpawnPoint):
    """A spawn point that makes one of each of several types at once."""

    always_oriented = True

    spawns: Annotated[NewSprites, Spelt("stypes")]
    orientation: Direction = Direction.RIGHT
    npc: IsNpc = True


@dataclass(frozen=True, kw_only=True)
class Bomber(SpawnPoint):
    """A spawn point that flies straight on."""

    always_oriented = True

    anchored: IsStatic = False
    npc: IsNpc = True
    orientation: Direction = Direction.RIGHT


@dataclass(frozen=True, kw_only=True)
class RandomBomber(Bomber):
    """A bomber that also tries a random direction on every tick."""

    behaviour = "roam_and_produce"

    speed: Speed = 1


@dataclass(frozen=True, kw_only=True)
class BomberRandomMissile(Bomber):
    """A bomber that picks at random among several types."""

    behaviour = "produce_any"

    spawns: Annotated[NewSprites, Spelt("stypeMissile")]
