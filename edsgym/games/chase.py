"""Corner the fleeing goats, and beware of those that find a carcass.

Walk with the arrows. Scared goats run from you as fast as you walk; each one you catch is worth +1
and leaves a carcass. A scared goat that comes upon a carcass turns angry and hunts you. You lose,
for -1, if an angry goat touches you. You win once no scared goat is left.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Chaser, Fleeing, Group, Immovable, MovingAvatar
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("carcass"),
        Group("goat", [Chaser("angry", target="avatar"), Fleeing("scared", target="avatar")]),
        MovingAvatar("avatar"),
        Immovable("wall"),
    ],
    interactions=[
        When("goat", ["wall", "goat"], StepBack()),
        When("avatar", "wall", StepBack()),
        When("avatar", "angry", KillSprite(score=-1)),
        When("carcass", "scared", KillSprite()),
        When("scared", "avatar", TransformTo("carcass", score=1)),
        When("scared", "carcass", TransformTo("angry")),
    ],
    terminations=[
        SpriteCounter("scared", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "0": "scared floor",
    },
)
