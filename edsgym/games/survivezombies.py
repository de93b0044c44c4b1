"""Outlast the zombies, living on the honey that bees make of them.

Walk with the arrows. Zombies climb out of hell and shuffle after you. You start with one point of
health, and a zombie that reaches you takes one and dies, for -1. Honey gives one and is worth
+1, unless you already have nine. Flowers let out bees, and a bee that meets a zombie leaves honey
in place of both.

You win by lasting 1,000 ticks. You lose when your health runs out, or if you step into hell (-1).
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import (
    AddHealthPoints,
    KillSprite,
    StepBack,
    SubtractHealthPoints,
    TransformTo,
)
from edsgym.vgdl.sprites import (
    Chaser,
    Group,
    Immovable,
    MovingAvatar,
    Passive,
    RandomNPC,
    SpawnPoint,
)
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor"),
        SpawnPoint("flower", spawns="bee", prob=0.02),
        Group(
            "hell",
            [
                SpawnPoint("fastHell", spawns="zombie", prob=0.05),
                SpawnPoint("slowHell", spawns="zombie", prob=0.03),
            ],
        ),
        Passive("honey"),
        Group(
            "moving",
            [
                MovingAvatar("avatar", health=1, health_limit=10),
                RandomNPC("bee", cooldown=3),
                Chaser("zombie", target="avatar", cooldown=6, speed=0.5),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "honey", AddHealthPoints(kill_second=True, score=1)),
        When("moving", "wall", StepBack()),
        When("avatar", "zombie", SubtractHealthPoints(score=-1)),
        When("zombie", "avatar", KillSprite()),
        When("bee", "zombie", TransformTo("honey", kill_second=True)),
        When("avatar", "hell", KillSprite(score=-1)),
    ],
    terminations=[
        Timeout(limit=1000, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        "+": "floor",
        "w": "wall",
        "A": "floor avatar",
        ".": "floor honey",
        "-": "floor zombie",
        "0": "floor flower",
        "1": "floor slowHell",
        "2": "floor fastHell",
    },
)
