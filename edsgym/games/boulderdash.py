"""Dig for diamonds under loose boulders, and leave the cave with nine.

Turn and walk with the arrows, which digs away the dirt; USE digs the cell ahead without a step. A
diamond is worth +2, and you can carry ten. A boulder falls when nothing holds it up, and cannot be
pushed. Crabs and butterflies wander through open ground, and when one of each meet they leave a
diamond, for +1.

You lose, for -1, if a boulder falls on you or a creature touches you. You win at the exit with nine
diamonds or more.
"""

from edsgym.vgdl import Direction, Rules, When
from edsgym.vgdl.effects import (
    CollectResource,
    KillIfFromAbove,
    KillIfOtherHasMore,
    KillSprite,
    StepBack,
    TransformTo,
)
from edsgym.vgdl.sprites import (
    Door,
    Flicker,
    Group,
    Immovable,
    Missile,
    RandomNPC,
    Resource,
    ShootAvatar,
)
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("background", hidden=True),
        Immovable("wall"),
        Flicker("sword", limit=1, singleton=True),
        Immovable("dirt"),
        Door("exitdoor"),
        Resource("diamond", limit=10),
        Missile("boulder", orientation=Direction.DOWN, speed=0.2),
        Group(
            "moving",
            [
                ShootAvatar("avatar", spawns="sword"),
                Group(
                    "enemy",
                    [RandomNPC("crab", persistence=1), RandomNPC("butterfly", persistence=1)],
                ),
            ],
        ),
    ],
    interactions=[
        When("dirt", ["avatar", "sword"], KillSprite()),
        When("diamond", "avatar", CollectResource(score=2)),
        When("moving", ["wall", "boulder"], StepBack()),
        When("avatar", "boulder", KillIfFromAbove(score=-1)),
        When("avatar", ["butterfly", "crab"], KillSprite(score=-1)),
        When("boulder", ["dirt", "wall", "diamond", "boulder"], StepBack()),
        When("enemy", ["dirt", "diamond"], StepBack()),
        When("crab", "butterfly", KillSprite()),
        When("butterfly", "crab", TransformTo("diamond", score=1)),
        When("exitdoor", "avatar", KillIfOtherHasMore("diamond", limit=9)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("exitdoor", win=True),
    ],
    mapping={
        ".": "background dirt",
        "-": "background",
        "A": "background avatar",
        "e": "background exitdoor",
        "x": "background diamond",
        "o": "background boulder",
        "c": "background crab",
        "b": "background butterfly",
    },
)
