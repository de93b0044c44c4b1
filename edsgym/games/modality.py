"""Push a crate to its target on a floor whose two colours you cannot mix.

Walk with the arrows. You cannot step between black and white, except by way of a grey tile. A
crate slides over any colour, but you can push it only while it is on a tile that you may enter,
and never into a wall.

A crate on a target is worth +1. You win once every target has had one, and lose when time runs
out.
"""

from edsgym.vgdl import EDGE, Rules, When
from edsgym.vgdl.effects import BounceForward, StepBack, TransformTo, UndoAll
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("black"),
        Immovable("white"),
        Immovable("grey"),
        Passive("target", portal=True),
        Immovable("winTarget"),
        Passive("crate"),
        Group("avatar", [MovingAvatar("inBlack"), MovingAvatar("inWhite"), MovingAvatar("inGrey")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", EDGE, StepBack()),
        When("inBlack", "white", StepBack()),
        When("inWhite", "black", StepBack()),
        When("inGrey", "black", TransformTo("inBlack")),
        When("inGrey", "white", TransformTo("inWhite")),
        When("avatar", "grey", TransformTo("inGrey")),
        When("crate", "avatar", BounceForward()),
        When("crate", "wall", UndoAll()),
        When("target", "wall", UndoAll()),
        When("avatar", "wall", StepBack()),
        When("target", "crate", TransformTo("winTarget", score=1)),
    ],
    terminations=[SpriteCounter("target", win=True)],
    mapping={
        ".": "black",
        "+": "white",
        "g": "grey",
        "b": "inBlack black",
        "A": "inWhite white",
        "*": "crate black",
        "@": "crate white",
        "t": "target black",
        "u": "target white",
    },
    square_size=50,
)
