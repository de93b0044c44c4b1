"""Hit the other player three times before they hit you. Competitive.

Turn and walk with the arrows, and fire with USE; each of you has one bullet in the air at a time. A
hit is worth +1. Walls stop bullets, and a crate stops one and breaks. When a player falls, or after
500 ticks, the higher score wins, and with equal scores both do.
At 0 to 0, both lose.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import KillBoth, KillSprite, StepBack, SubtractHealthPoints
from edsgym.vgdl.sprites import Group, Immovable, Missile, ShootAvatar
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    players=2,
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("crate"),
        Group(
            "bullet", [Missile("blueBullet", singleton=True), Missile("redBullet", singleton=True)]
        ),
        Group(
            "avatar",
            [
                ShootAvatar("blue", spawns="blueBullet", health=3),
                ShootAvatar("red", spawns="redBullet", health=3, orientation=Direction.LEFT),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", ["wall", "crate", EDGE], StepBack()),
        When("bullet", ["wall", EDGE], KillSprite()),
        When("bullet", "crate", KillBoth()),
        When("blue", "redBullet", SubtractHealthPoints(score=(0, 1), score_if_killed=(0, 1))),
        When("red", "blueBullet", SubtractHealthPoints(score=(1, 0), score_if_killed=(1, 0))),
        When("redBullet", "blue", KillSprite()),
        When("blueBullet", "red", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", limit=1, by_score=True),
        Timeout(limit=500, by_score=True),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor blue",
        "B": "floor red",
        "c": "floor crate",
    },
)
