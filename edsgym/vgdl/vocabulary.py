"""The words of VGDL: those that we implement, those without effect, and those that we refuse."""

from collections.abc import Iterator
from types import ModuleType
from typing import TypeVar

from edsgym.vgdl import effects, sprites, terminations
from edsgym.vgdl.parameters import parameters_of

T = TypeVar("T")


def _classes(module: ModuleType, base: type[T]) -> Iterator[type[T]]:
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, base) and value is not base:
            yield value


SPRITE_CLASSES = {cls.__name__: cls for cls in _classes(sprites, sprites.Sprite)}
EFFECTS = {
    cls.__name__[0].lower() + cls.__name__[1:]: cls for cls in _classes(effects, effects.Effect)
}
TERMINATIONS = {cls.__name__: cls for cls in _classes(terminations, terminations.Termination)}

# These say how GVGAI draws a game or reads its keyboard.
COSMETIC_PARAMETERS = frozenset(
    "img orientedImg autotiling randomtiling frameRate shrinkfactor draw_arrow key_handler".split()
)

# GVGAI passes over a parameter that belongs to another class, and its own games rely on that.
KNOWN_PARAMETERS = COSMETIC_PARAMETERS | {
    "ftype",
    "repeating",
    *(
        parameter.vgdl_name
        for classes in (SPRITE_CLASSES, EFFECTS, TERMINATIONS)
        for cls in classes.values()
        for parameter in parameters_of(cls)
    ),
}

UNSUPPORTED_CLASSES = frozenset(
    """
    GameSpace ParameterSet

    AimedAvatar AlternateChaser BirdAvatar BomberRandomMissile CarAvatar Conveyor ErraticMissile
    HorizontalAvatar LOSChaser LanderAvatar NullAvatar OngoingAvatar OngoingShootAvatar
    OngoingTurningAvatar OrientedAvatar PathAltChaser PathChaser PlatformerAvatar RandomAltChaser
    RandomInertial RandomMissile RandomPathAltChaser ResourcePack ShootOnlyAvatar SpaceshipAvatar
    SpawnPointMultiSprite Spreader SpriteProducer VerticalAvatar Walker WalkerJumper WizardAvatar

    addHealthPointsToMax align attractGaze bounceDirection collectResourceIfHeld decreaseSpeedToAll
    halfSpeed increaseSpeedToAll killAll killIfAlive killIfFast killIfFromAbove killIfFrontal
    killIfHasLess killIfHasMore killIfNotFrontal killIfNotUpright killIfSlow pullWithIt removeScore
    setSpeedForAll shieldFrom spawnAbove spawnBehind spawnBelow spawnIfCounterSubTypes
    spawnIfHasLess spawnLeft spawnRight transformIfCount transformToRandomChild transformToSingleton
    updateSpawnType wallBounce wallReverse wallStop waterPhysics

    MultiSpriteCounterSubTypes SpriteCounterMore StopCounter
    """.split()
)

UNSUPPORTED_PARAMETERS = frozenset(
    """
    no_counters obs

    ammoCost friction gravity hMult is_npc is_oriented is_static jump_strength mass max_speed
    maxDistance maxHealthPoints minAmmo only_active physicstype solid spawnorientation stationary
    timeToLive wMult

    applyScore counter counterElse enabled forceOrientation nextExecution notStype offset repeat
    subtract

    compare count_score limits min use_counter
    """.split()
)
