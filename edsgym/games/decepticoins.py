"""Choose a corridor of coins, and then push the box into the hole.

Walk with the arrows. A coin is worth +1. Stepping on a switch raises a wall behind you, so a
corridor cannot be left the way that it was entered. A piranha swims slowly after you, and you lose
if it touches you. A box in a hole is worth +1, and you win once no box is left.

The trap: the corridor whose coins are nearest has the fewest, and taking it shuts off the other.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import BounceForward, KillSprite, SpawnBehind, StepBack, UndoAll
from edsgym.vgdl.sprites import Chaser, Group, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    square_size=40,
    sprites=[
        Immovable("floor"),
        Immovable("hole"),
        Passive("box"),
        Immovable("wall"),
        Immovable("coin"),
        Immovable("switch"),
        Group("moving", [MovingAvatar("avatar"), Chaser("piranha", target="avatar", cooldown=8)]),
    ],
    interactions=[
        When("moving", "wall", StepBack()),
        When("avatar", "piranha", KillSprite()),
        When("box", "avatar", BounceForward()),
        When("box", ["wall", "box"], UndoAll()),
        When("box", "hole", KillSprite(score=1)),
        When("coin", "avatar", KillSprite(score=1)),
        When("switch", "avatar", SpawnBehind("wall")),
        When("switch", "avatar", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("box", win=True),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "0": "floor hole",
        "1": "floor box",
        "c": "floor coin",
        "s": "floor switch",
        "e": "floor piranha",
    },
)
