"""The effects of VGDL, as typed data. "It" is an interaction's first sprite."""

from edsgym.vgdl.effects.base import Effect, Reach, effect_name
from edsgym.vgdl.effects.killing import (
    KillAll,
    KillBoth,
    KillIfAlive,
    KillIfFast,
    KillIfFromAbove,
    KillIfFrontal,
    KillIfHasLess,
    KillIfHasMore,
    KillIfNotFrontal,
    KillIfNotUpright,
    KillIfOtherHasMore,
    KillIfScoreNegative,
    KillIfSlow,
    KillSprite,
    ShieldFrom,
)
from edsgym.vgdl.effects.making import (
    AddTimer,
    CloneSprite,
    Spawn,
    SpawnAbove,
    SpawnBehind,
    SpawnBelow,
    SpawnIfHasLess,
    SpawnIfHasMore,
    SpawnLeft,
    SpawnRight,
    TransformIfCount,
    TransformTo,
    TransformToAll,
    TransformToRandomChild,
    TransformToSingleton,
    UpdateSpawnType,
)
from edsgym.vgdl.effects.motion import (
    Align,
    AttractGaze,
    BounceForward,
    FlipDirection,
    PullWithIt,
    ReverseDirection,
    StepBack,
    TeleportToExit,
    TurnAround,
    UndoAll,
    WrapAround,
)
from edsgym.vgdl.effects.speed import (
    BounceDirection,
    DecreaseSpeedToAll,
    HalfSpeed,
    IncreaseSpeedToAll,
    SetSpeedForAll,
    WallBounce,
    WallReverse,
    WallStop,
)
from edsgym.vgdl.effects.stock import (
    AddHealthPoints,
    AddHealthPointsToMax,
    ChangeResource,
    CollectResource,
    CollectResourceIfHeld,
    RemoveScore,
    SubtractHealthPoints,
)

__all__ = [
    "AddHealthPoints", "AddHealthPointsToMax", "AddTimer", "Align", "AttractGaze",
    "BounceDirection", "BounceForward", "ChangeResource", "CloneSprite", "CollectResource",
    "CollectResourceIfHeld", "DecreaseSpeedToAll", "Effect", "FlipDirection", "HalfSpeed",
    "IncreaseSpeedToAll", "KillAll", "KillBoth", "KillIfAlive", "KillIfFast", "KillIfFromAbove",
    "KillIfFrontal", "KillIfHasLess", "KillIfHasMore", "KillIfNotFrontal", "KillIfNotUpright",
    "KillIfOtherHasMore", "KillIfScoreNegative", "KillIfSlow", "KillSprite", "PullWithIt", "Reach",
    "RemoveScore", "ReverseDirection", "SetSpeedForAll", "ShieldFrom", "Spawn", "SpawnAbove",
    "SpawnBehind", "SpawnBelow", "SpawnIfHasLess", "SpawnIfHasMore", "SpawnLeft", "SpawnRight",
    "StepBack", "SubtractHealthPoints", "TeleportToExit", "TransformIfCount", "TransformTo",
    "TransformToAll", "TransformToRandomChild", "TransformToSingleton", "TurnAround", "UndoAll",
    "UpdateSpawnType", "WallBounce", "WallReverse", "WallStop", "WrapAround", "effect_name",
]  # fmt: skip
