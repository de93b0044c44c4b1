"""The sprite classes of VGDL, as typed data. Times are in ticks, and sizes in cells."""

from edsgym.vgdl.sprites.avatars import (
    FlakAvatar,
    HorizontalAvatar,
    MissileAvatar,
    MovingAvatar,
    OngoingAvatar,
    OngoingShootAvatar,
    OngoingTurningAvatar,
    OrientedAvatar,
    ShootAvatar,
    ShootOnlyAvatar,
    VerticalAvatar,
)
from edsgym.vgdl.sprites.base import Group, Sprite, SpriteType
from edsgym.vgdl.sprites.craft import (
    AimedAvatar,
    BirdAvatar,
    CarAvatar,
    LanderAvatar,
    PlatformerAvatar,
    SpaceshipAvatar,
    WizardAvatar,
)
from edsgym.vgdl.sprites.npcs import (
    Chaser,
    Fleeing,
    LOSChaser,
    PathAltChaser,
    PathChaser,
    RandomNPC,
    RandomPathAltChaser,
    Walker,
    WalkerJumper,
)
from edsgym.vgdl.sprites.producers import (
    Bomber,
    BomberRandomMissile,
    RandomBomber,
    SpawnPoint,
    SpawnPointMultiSprite,
)
from edsgym.vgdl.sprites.things import (
    Door,
    Flicker,
    Immovable,
    Missile,
    OrientedFlicker,
    Passive,
    Portal,
    RandomMissile,
    Resource,
    Spreader,
)

__all__ = [
    "AimedAvatar", "BirdAvatar", "Bomber", "BomberRandomMissile", "CarAvatar", "Chaser", "Door",
    "FlakAvatar", "Fleeing", "Flicker", "Group", "HorizontalAvatar", "Immovable", "LOSChaser",
    "LanderAvatar",
    "Missile", "MissileAvatar", "MovingAvatar", "OngoingAvatar", "OngoingShootAvatar",
    "OngoingTurningAvatar", "OrientedAvatar", "OrientedFlicker", "Passive", "PathAltChaser",
    "PathChaser", "PlatformerAvatar", "Portal", "RandomBomber", "RandomMissile", "RandomNPC",
    "RandomPathAltChaser", "Resource", "ShootAvatar", "ShootOnlyAvatar", "SpaceshipAvatar",
    "SpawnPoint", "SpawnPointMultiSprite", "Spreader", "Sprite", "SpriteType", "VerticalAvatar",
    "Walker", "WalkerJumper", "WizardAvatar",
]  # fmt: skip
