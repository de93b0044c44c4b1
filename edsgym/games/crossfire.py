"""Slip past the turrets to the door.

Walk with the arrows. The turrets creep about, swing round at random and fire bombs, which fly
straight on until they meet a wall. You lose, for -1, if a bomb hits you; the turrets themselves are
harmless. Reach the door to win, for +5.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack
from edsgym.vgdl.sprites import Door, Group, Immovable, Missile, MovingAvatar, RandomBomber
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        RandomBomber(
            "turret", spawns="bomb", prob=0.4, cooldown=3, speed=0.1, rotate_in_place=True
        ),
        Missile("bomb", speed=0.9),
        Group("structure", [Door("goal")]),
        MovingAvatar("avatar"),
        Immovable("wall"),
    ],
    interactions=[
        When("goal", "avatar", KillSprite(score=5)),
        When("avatar", "wall", StepBack()),
        When("turret", "wall", StepBack()),
        When("avatar", "bomb", KillSprite(score=-1)),
        When("bomb", "wall", KillSprite()),
    ],
    terminations=[
        SpriteCounter("goal", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "A": "avatar floor",
        "g": "goal floor",
        "t": "turret floor",
    },
)
