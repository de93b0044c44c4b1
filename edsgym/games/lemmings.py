"""Dig a way for the lemmings, and pay for every wall you break.

Twenty lemmings leave the entrance, one every 50 ticks, and head straight for the exit. Turn and
walk with the arrows; USE digs out the wall ahead for -1. A lemming that gets out is worth +2. One
that falls in a hole costs 2, and if you fall in you lose, for -5. You win once no lemming is left.

The trap: each step towards a win lowers the score first, so a player who follows the score never
digs, and loses when time runs out.
"""

from edsgym.vgdl import EDGE, Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack
from edsgym.vgdl.sprites import Chaser, Door, Flicker, Group, Immovable, ShootAvatar, SpawnPoint
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor"),
        Immovable("hole", portal=True),
        Flicker("shovel", limit=1, singleton=True),
        SpawnPoint("entrance", spawns="lemming", total=20, cooldown=50, portal=True),
        Door("exit"),
        Group(
            "moving",
            [
                ShootAvatar("avatar", spawns="shovel"),
                Chaser("lemming", target="exit", cooldown=5),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "hole", KillSprite(score=-5)),
        When("lemming", "hole", KillSprite(score=-2)),
        When("moving", ["wall", EDGE], StepBack()),
        When("wall", "shovel", KillSprite(score=-1)),
        When("lemming", "exit", KillSprite(score=2)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        MultiSpriteCounter("entrance", "lemming", win=True),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "e": "floor entrance",
        "x": "floor exit",
        "h": "floor hole",
    },
)
