"""Push the boxes aside to reach the exit.

Walk with the arrows, and push one box at a time. Walls, the exit and other boxes stop a box. A hole
swallows any number of boxes and stays open. Reach the exit to win, for +1. You lose after 1,000
ticks or, for -1, if you step in a hole.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import BounceForward, KillSprite, StepBack, UndoAll
from edsgym.vgdl.sprites import Door, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        MovingAvatar("avatar"),
        Passive("box"),
        Door("exit"),
        Immovable("hole", portal=True),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("box", "avatar", BounceForward()),
        When("box", ["wall", "exit", "box"], UndoAll()),
        When("avatar", "hole", KillSprite(score=-1)),
        When("exit", "avatar", KillSprite(score=1)),
        When("box", "hole", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("exit", win=True),
        Timeout(limit=1000, win=False),
    ],
    mapping={
        ".": "floor",
        "A": "avatar floor",
        "1": "box floor",
        "h": "hole floor",
        "x": "exit floor",
    },
)
