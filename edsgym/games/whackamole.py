"""Catch moles as they pop up, and keep clear of the cat.

Walk with the arrows; the walls here are only the lawn. A mole stays up for 20 ticks at a wide hole,
and for 60 at a tight one, where they are rarer. Each mole caught is worth +1, whether by you or by
a cat.

You win by lasting 500 ticks. If a cat touches you, you lose, for -5.
"""

from edsgym.vgdl import EDGE, Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack
from edsgym.vgdl.sprites import Flicker, Group, Immovable, MovingAvatar, RandomNPC, SpawnPoint
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("wall"),
        Group(
            "entrance",
            [
                SpawnPoint("tight", spawns="slow", prob=0.002, portal=True),
                SpawnPoint("wide", spawns="quick", prob=0.01, portal=True),
            ],
        ),
        Group("moving", [RandomNPC("cat", persistence=2), MovingAvatar("avatar")]),
        Group("mole", [Flicker("quick", limit=20), Flicker("slow", limit=60)]),
    ],
    interactions=[
        When("moving", EDGE, StepBack()),
        When("mole", ["avatar", "cat"], KillSprite(score=1)),
        When("avatar", "cat", KillSprite(score=-5)),
    ],
    terminations=[
        Timeout(limit=500, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        "A": "wall avatar",
        "0": "wall wide",
        "1": "wall tight",
        "2": "wall cat",
    },
)
