"""Words of py-vgdl and its forks that GVGAI lacks. Their games play by other rules."""

from edsgym.vgdl.errors import RulesError

_CLASSES = """
    AStarChaser AimedFlakAvatar InertialAvatar MarioAvatar NoisyRotatingFlippingAvatar
    OrientedSprite RotatingAvatar RotatingFlippingAvatar ShootEverywhereAvatar VGDLSprite WalkJumper
    ResourceCounter
    AvatarCollectResource KillIfAvatarWithoutResource KillOthers NullEffect SpendAvatarResource
    SpendResource TransformOthersTo canActivateSwitch cannotActivateSwitch changeScore
    collideFromAbove conveySprite killIfOtherHasLess killIfTooFast killSpriteOnLanding nothing
    onLadder onRope slipForward transformToOnLanding turn windGust
"""
_PARAMETERS = "limitspeed noiseLevel res_type strength"
_PHYSICS = "ContinuousPhysics GravityPhysics GridPhysics NoFrictionPhysics"

_WORDS = {
    *_CLASSES.lower().split(),
    *(f"{name}=" for name in _PARAMETERS.lower().split()),
    *(f"physicstype={name}" for name in _PHYSICS.lower().split()),
}

WHERE_TO_READ = "docs/writing-games.md tells how the two differ"


def refuse_foreign(token: str) -> None:
    """`token` is a class, or a `name=value`."""
    key, equals, _ = token.partition("=")
    for word in (token, key + equals):
        if word.lower() in _WORDS:
            raise RulesError(
                f"{word.removesuffix('=')} is a word of py-vgdl's dialect, which has other rules "
                f"than GVGAI's VGDL; {WHERE_TO_READ}"
            )
