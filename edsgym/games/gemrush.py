"""Race the other player for the gems. Competitive.

Walk with the arrows. A gem is worth +1, and a crown +3; if you both reach one on the same tick, it
is still there, as you bump and step back. A slime sends you to one of the pads, at random. When
nothing is left to take, or after 300 ticks, the higher score wins, and with equal scores both do.
At 0 to 0, both lose.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TeleportToExit, UndoAll
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, Portal
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    players=2,
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("pad"),
        Portal("slime", exit="pad"),
        Group("treasure", [Immovable("gem"), Immovable("crown")]),
        Group("avatar", [MovingAvatar("blue"), MovingAvatar("red")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("blue", "red", UndoAll()),
        When("avatar", "slime", TeleportToExit()),
        When("gem", "blue", KillSprite(score=(1, 0))),
        When("gem", "red", KillSprite(score=(0, 1))),
        When("crown", "blue", KillSprite(score=(3, 0))),
        When("crown", "red", KillSprite(score=(0, 3))),
    ],
    terminations=[SpriteCounter("treasure", by_score=True), Timeout(limit=300, by_score=True)],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor blue",
        "B": "floor red",
        "g": "floor gem",
        "c": "floor crown",
        "s": "floor slime",
        "p": "floor pad",
    },
)
