"""Find the exit of a maze whose coloured walls open to the matching coat.

Walk with the arrows. A coat is worth +3, and lets you through the walls of its colour, red or
blue. You wear one at a time, and the one that you take off is gone, so the order matters.

You win at the exit, for +1. You lose in a trap, for -1, or after 1,000 ticks.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Door, Group, Immovable, MovingAvatar, Resource
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("trap"),
        Door("exit"),
        Group("wall", [Immovable("normalWall"), Immovable("redWall"), Immovable("blueWall")]),
        Resource("redcoat", limit=1, value=0),
        Resource("bluecoat", limit=1, value=0),
        Group(
            "avatar",
            [MovingAvatar("avatarNormal"), MovingAvatar("avatarRed"), MovingAvatar("avatarBlue")],
        ),
    ],
    interactions=[
        When("avatar", "normalWall", StepBack()),
        When("avatarNormal", "wall", StepBack()),
        When("avatarBlue", "redWall", StepBack()),
        When("avatarRed", "blueWall", StepBack()),
        When("avatar", "redcoat", TransformTo("avatarRed", kill_second=True, score=3)),
        When("avatar", "bluecoat", TransformTo("avatarBlue", kill_second=True, score=3)),
        When("exit", "avatar", KillSprite(score=1)),
        When("avatar", "trap", KillSprite(score=-1)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("exit", win=True),
        Timeout(limit=1000, win=False),
    ],
    mapping={
        ".": "floor",
        "w": "floor normalWall",
        "r": "floor redWall",
        "b": "floor blueWall",
        "A": "floor avatarNormal",
        "1": "floor redcoat",
        "2": "floor bluecoat",
        "t": "floor trap",
        "x": "floor exit",
    },
)
