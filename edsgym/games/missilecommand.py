"""Blow up the missiles before they flatten your cities.

Slow and fast missiles home in on the nearest city. Turn and walk with the arrows; USE sets off a
short explosion in the cell ahead. A missile caught in it is worth +2. One that reaches a city
destroys it, for -1. Missiles cannot hurt you.

You lose when the last city falls, and otherwise win once no missile is left.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillBoth, KillSprite, StepBack
from edsgym.vgdl.sprites import Chaser, Flicker, Group, Immovable, ShootAvatar
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor"),
        Immovable("city"),
        Flicker("explosion", limit=5),
        Group(
            "movable",
            [
                ShootAvatar("avatar", spawns="explosion"),
                Group(
                    "incoming",
                    [
                        Chaser("incoming_slow", target="city", speed=0.1),
                        Chaser("incoming_fast", target="city", speed=0.3),
                    ],
                ),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("movable", "wall", StepBack()),
        When("incoming", "city", KillBoth(score=-1)),
        When("incoming", "explosion", KillSprite(score=2)),
    ],
    terminations=[
        SpriteCounter("city", win=False),
        SpriteCounter("incoming", win=True),
    ],
    mapping={
        ".": "floor",
        "A": "floor avatar",
        "c": "floor city",
        "m": "floor incoming_slow",
        "f": "floor incoming_fast",
    },
)
