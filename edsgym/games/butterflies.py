"""Catch every butterfly before the last cocoon opens.

Walk with the arrows. Butterflies flutter at random, and each one you catch is worth +2. A butterfly
that touches a cocoon opens it, and another butterfly comes out. You win once no butterfly is left,
and lose once no cocoon is.

The trap: a quick win is a poor one. Every cocoon that opens adds a butterfly to catch, so the best
score comes from holding back until a single cocoon remains.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import CloneSprite, KillSprite, StepBack
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, RandomNPC
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("cocoon"),
        Group("animal", [MovingAvatar("avatar"), RandomNPC("butterfly", speed=0.6, persistence=1)]),
        Immovable("wall"),
    ],
    interactions=[
        When("animal", "wall", StepBack()),
        When("butterfly", "avatar", KillSprite(score=2)),
        When("butterfly", "cocoon", CloneSprite()),
        When("cocoon", "butterfly", KillSprite()),
    ],
    terminations=[
        SpriteCounter("butterfly", win=True),
        SpriteCounter("cocoon", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "0": "floor cocoon",
        "1": "floor butterfly",
    },
)
