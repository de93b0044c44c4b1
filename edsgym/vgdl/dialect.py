"""Words that GVGAI lacks: py-vgdl's, whose games play by other rules, and those it dropped."""

from edsgym.vgdl.errors import RulesError

_CLASSES = """
    AStarChaser AimedFlakAvatar MarioAvatar NoisyRotatingFlippingAvatar
    OrientedSprite RotatingAvatar RotatingFlippingAvatar ShootEverywhereAvatar VGDLSprite WalkJumper
    ResourceCounter
    AvatarCollectResource KillIfAvatarWithoutResource KillOthers NullEffect SpendAvatarResource
    SpendResource TransformOthersTo canActivateSwitch cannotActivateSwitch changeScore
    collideFromAbove conveySprite killIfOtherHasLess killIfTooFast killSpriteOnLanding nothing
    onLadder onRope slipForward transformToOnLanding turn windGust
"""
_PARAMETERS = "limitspeed noiseLevel res_type"
_PHYSICS = "GravityPhysics NoFrictionPhysics"

_WORDS = {
    *_CLASSES.lower().split(),
    *(f"{name}=" for name in _PARAMETERS.lower().split()),
    *(f"physicstype={name}" for name in _PHYSICS.lower().split()),
}

# Words of GVGAI's earlier releases, each with what to write now.
_EARLIER = {
    "inertialavatar": "OrientedAvatar, with physicstype=CONT if it is to have inertia",
    "physicstype=continuousphysics": "physicstype=CONT",
    "physicstype_id=0": "physicstype=GRID",
    "physicstype_id=1": "physicstype=CONT",
    "strength=": "jump_strength",
    "frame_rate=": "frameRate",
}

WHERE_TO_READ = "docs/writing-games.md tells how the two differ"


def refuse_foreign(token: str) -> None:
    """`token` is a class, or a `name=value`."""
    key, equals, _ = token.partition("=")
    for word in (token, key + equals):
        if today := _EARLIER.get(word.lower()):
            raise RulesError(f"{word.removesuffix('=')} is from an earlier GVGAI; write {today}")
        if word.lower() in _WORDS:
            raise RulesError(
                f"{word.removesuffix('=')} is a word of py-vgdl's dialect, which has other rules "
                f"than GVGAI's VGDL; {WHERE_TO_READ}"
            )
