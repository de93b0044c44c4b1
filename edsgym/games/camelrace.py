"""Reach the finish before any other camel does.

Walk with the arrows, round whatever walls are in the way. Your rivals are slower than you: some run
straight on at one of three speeds, and some wander. You win, for +1, by reaching a goal first, and
lose, for -1, if a rival does. Nothing else scores, so nothing shows the way until the race is over.
"""

from edsgym.vgdl import Direction, Rules, When
from edsgym.vgdl.effects import StepBack, TransformTo
from edsgym.vgdl.sprites import Door, Group, Immovable, Missile, MovingAvatar, RandomNPC
from edsgym.vgdl.terminations import MultiSpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Group(
            "camel",
            [
                RandomNPC("randomCamel", speed=0.25, persistence=8),
                Group(
                    "straightCamelFast",
                    [
                        Missile("fastR", orientation=Direction.RIGHT, speed=0.6),
                        Missile("fastL", orientation=Direction.LEFT, speed=0.6),
                    ],
                ),
                Group(
                    "straightCamelMedium",
                    [
                        Missile("mediumR", orientation=Direction.RIGHT, speed=0.3),
                        Missile("mediumL", orientation=Direction.LEFT, speed=0.3),
                    ],
                ),
                Group(
                    "straightCamelSlow",
                    [
                        Missile("slowR", orientation=Direction.RIGHT, speed=0.15),
                        Missile("slowL", orientation=Direction.LEFT, speed=0.15),
                    ],
                ),
            ],
        ),
        Group("structure", [Door("goal")]),
        Immovable("winnerNPC"),
        Immovable("winnerPlayer"),
        Group("avatar", [MovingAvatar("left"), MovingAvatar("right")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "goal", TransformTo("winnerPlayer", score=1)),
        When("camel", "goal", TransformTo("winnerNPC", score=-1)),
        When("avatar", "wall", StepBack()),
        When("camel", "wall", StepBack()),
    ],
    terminations=[
        MultiSpriteCounter("winnerPlayer", limit=1, win=True),
        MultiSpriteCounter("winnerNPC", limit=1, win=False),
    ],
    mapping={
        ".": "floor",
        "A": "right floor",
        "B": "left floor",
        "g": "goal floor",
        "r": "randomCamel floor",
        "h": "fastR floor",
        "n": "mediumR floor",
        "t": "slowR floor",
        "f": "fastL floor",
        "m": "mediumL floor",
        "s": "slowL floor",
    },
)
