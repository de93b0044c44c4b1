"""Fill holes with boxes to fetch the key, and carry it to the door.

Walk with the arrows, and push one box at a time. Walls, mushrooms and other boxes stop a box; one
pushed into a hole fills it, for +1. A mushroom is worth +1. You lose if you step in an open hole.
The door is shut until you hold the key: reach it then to win, for +5.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import BounceForward, KillBoth, KillSprite, StepBack, TransformTo, UndoAll
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    square_size=50,
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("hole"),
        Group("avatar", [MovingAvatar("nokey"), MovingAvatar("withkey")]),
        Immovable("mushroom"),
        Passive("key"),
        Immovable("goal"),
        Passive("box"),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("avatar", "hole", KillSprite()),
        When("box", "avatar", BounceForward()),
        When("box", ["wall", "box", "mushroom"], UndoAll()),
        When("box", "hole", KillBoth(score=1)),
        When("nokey", "key", TransformTo("withkey")),
        When("key", "avatar", KillSprite()),
        When("nokey", "goal", StepBack()),
        When("goal", "withkey", KillSprite(score=5)),
        When("mushroom", "avatar", KillSprite(score=1)),
    ],
    terminations=[
        SpriteCounter("goal", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "A": "nokey floor",
        "0": "hole floor",
        "1": "box floor",
        "k": "key floor",
        "g": "goal floor",
        "m": "mushroom floor",
    },
)
