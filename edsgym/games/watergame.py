"""Fill the water with boxes to reach the door.

Walk with the arrows. You push one box at a time, and not into a wall or another box. A box pushed
into water fills it, and both are gone. There are no points.

You win at the door. You lose if you step into water, or when time runs out.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import BounceForward, KillBoth, KillSprite, StepBack, UndoAll
from edsgym.vgdl.sprites import Door, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("background"),
        Door("door"),
        Immovable("wall"),
        Immovable("water"),
        Passive("box"),
        MovingAvatar("avatar"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("box", "avatar", BounceForward()),
        When("box", ["wall", "box"], UndoAll()),
        When("wall", "box", UndoAll()),
        When("water", "box", KillBoth()),
        When("avatar", "water", KillSprite()),
        When("door", "avatar", KillSprite()),
    ],
    terminations=[
        SpriteCounter("door", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "background",
        "w": "wall",
        "A": "background avatar",
        "c": "background box",
        "x": "background water",
        "o": "background door",
    },
    square_size=80,
)
