"""Open each other's gates, and both get home. Cooperative.

Walk with the arrows. Only the blue player can take a blue key, and only the red player a red one.
Each key is worth +1 to both, and a blue key opens the red gates, and a red key the blue ones. Each
player must then take their own flag, for +1. Both win with the second flag, and lose if either
falls in a hole, or after 500 ticks.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillAll, KillSprite, StepBack
from edsgym.vgdl.sprites import Door, Group, Immovable, MovingAvatar
from edsgym.vgdl.terminations import SpriteCounter, Timeout

BOTH = (1, 1)

RULES = Rules(
    players=2,
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("hole"),
        Group("gate", [Immovable("blueGate"), Immovable("redGate")]),
        Immovable("blueKey"),
        Immovable("redKey"),
        Group("flag", [Door("blueFlag"), Door("redFlag")]),
        Group("avatar", [MovingAvatar("blue"), MovingAvatar("red")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", ["wall", "gate"], StepBack()),
        When("avatar", "hole", KillSprite()),
        When("blueKey", "blue", KillAll("redGate")),
        When("blueKey", "blue", KillSprite(score=BOTH)),
        When("redKey", "red", KillAll("blueGate")),
        When("redKey", "red", KillSprite(score=BOTH)),
        When("blueFlag", "blue", KillSprite(score=BOTH)),
        When("redFlag", "red", KillSprite(score=BOTH)),
    ],
    terminations=[
        SpriteCounter("avatar", limit=1, win=(False, False)),
        SpriteCounter("flag", win=(True, True)),
        Timeout(limit=500, win=(False, False)),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor blue",
        "B": "floor red",
        "o": "floor hole",
        "a": "floor blueKey",
        "b": "floor redKey",
        "1": "floor blueGate",
        "2": "floor redGate",
        "x": "floor blueFlag",
        "y": "floor redFlag",
    },
)
