"""Fetch the key and leave by the door, with a sword against the monsters.

Turn and walk with the arrows; USE swings the sword ahead, which kills a monster for +2. Monsters
wander at random, at three speeds. You lose, for -1, if one touches you. The key is worth +1, and
the door is shut until you hold it: reach the door then to win, for +1.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Door, Group, Immovable, OrientedFlicker, RandomNPC, ShootAvatar
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Door("goal"),
        Immovable("key"),
        OrientedFlicker("sword", limit=5, singleton=True),
        Group(
            "movable",
            [
                Group(
                    "avatar",
                    [ShootAvatar("nokey", spawns="sword"), ShootAvatar("withkey", spawns="sword")],
                ),
                Group(
                    "enemy",
                    [
                        RandomNPC("monsterQuick", cooldown=2, persistence=6),
                        RandomNPC("monsterNormal", cooldown=4, persistence=8),
                        RandomNPC("monsterSlow", cooldown=8, persistence=12),
                    ],
                ),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("movable", "wall", StepBack()),
        When("nokey", "goal", StepBack()),
        When("goal", "withkey", KillSprite(score=1)),
        When("enemy", "sword", KillSprite(score=2)),
        When("enemy", "enemy", StepBack()),
        When("avatar", "enemy", KillSprite(score=-1)),
        When("nokey", "key", TransformTo("withkey", kill_second=True, score=1)),
    ],
    terminations=[
        SpriteCounter("goal", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "wall",
        "A": "floor nokey",
        "+": "floor key",
        "g": "floor goal",
        "1": "floor monsterQuick",
        "2": "floor monsterNormal",
        "3": "floor monsterSlow",
    },
)
