"""Round up the flock together. Cooperative.

Walk with the arrows. A sheep runs from the nearer dog at a third of your speed, and is penned, for
+1 to both, when it is driven onto the hay. Both win when all are penned, and lose if a dog falls in
a pond, or after 1,000 ticks.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack
from edsgym.vgdl.sprites import Door, Fleeing, Group, Immovable, MovingAvatar
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    players=2,
    sprites=[
        Immovable("floor", hidden=True),
        Door("hay"),
        Immovable("pond"),
        Fleeing("sheep", target="avatar", cooldown=3),
        Group("avatar", [MovingAvatar("blue"), MovingAvatar("red")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("sheep", ["wall", "pond"], StepBack()),
        When("avatar", "pond", KillSprite()),
        When("sheep", "hay", KillSprite(score=(1, 1))),
    ],
    terminations=[
        SpriteCounter("avatar", limit=1, win=(False, False)),
        SpriteCounter("sheep", win=(True, True)),
        Timeout(limit=1000, win=(False, False)),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor blue",
        "B": "floor red",
        "s": "floor sheep",
        "h": "floor hay",
        "o": "floor pond",
    },
)
