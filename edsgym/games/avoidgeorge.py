"""Keep away from George, and calm the people he annoys.

George walks through walls towards the nearest quiet citizen, or towards you if you are nearer, and
annoys each citizen he touches. Walk with the arrows; USE offers a cigarette to the cell ahead,
which makes an annoyed citizen quiet again for +1. You lose when no quiet citizen is left, or, for
-1, when George touches you. You win by lasting 1,000 ticks.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Chaser, Flicker, Group, Immovable, RandomNPC, ShootAvatar
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Group(
            "human",
            [
                RandomNPC("annoyed", speed=0.25, persistence=2),
                Group(
                    "citizen",
                    [
                        RandomNPC("quiet", speed=0.25, persistence=1),
                        ShootAvatar("avatar", spawns="cigarette", rotate_in_place=False),
                    ],
                ),
            ],
        ),
        Chaser("george", target="citizen", speed=0.25),
        Flicker("cigarette", limit=5, singleton=True),
        Immovable("wall"),
    ],
    interactions=[
        When("quiet", "george", TransformTo("annoyed")),
        When("avatar", "george", KillSprite(score=-1)),
        When("annoyed", "cigarette", TransformTo("quiet", score=1)),
        When("human", "wall", StepBack()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("quiet", win=False),
        Timeout(limit=1000, win=True),
    ],
    mapping={
        ".": "floor",
        "A": "floor avatar",
        "c": "floor quiet",
        "g": "floor george",
    },
)
