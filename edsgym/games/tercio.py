"""Push a crate to its target on a floor whose three colours you cannot mix.

Walk with the arrows. You cannot step from one of black, white and blue to another, except by way
of a grey tile. A crate slides over any colour, but you can push it only while it is on a tile that
you may enter, and never into a wall.

A crate on a target is worth +1. You win once every target has had one, and lose after 1,000 ticks.
"""

from edsgym.vgdl import EDGE, Rules, When
from edsgym.vgdl.effects import BounceForward, StepBack, TransformTo, UndoAll
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("black"),
        Immovable("white"),
        Immovable("blue"),
        Immovable("grey"),
        Immovable("target"),
        Immovable("winTarget"),
        Passive("crate"),
        Group(
            "avatar",
            [
                MovingAvatar("inGrey"),
                MovingAvatar("inBlack"),
                MovingAvatar("inWhite"),
                MovingAvatar("inBlue"),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", EDGE, StepBack()),
        When("inBlack", ["white", "blue"], StepBack()),
        When("inWhite", ["black", "blue"], StepBack()),
        When("inBlue", ["black", "white"], StepBack()),
        When("avatar", "black", TransformTo("inBlack")),
        When("avatar", "white", TransformTo("inWhite")),
        When("avatar", "blue", TransformTo("inBlue")),
        When("avatar", "grey", TransformTo("inGrey")),
        When("crate", "avatar", BounceForward()),
        When("crate", "wall", UndoAll()),
        When("target", "wall", UndoAll()),
        When("avatar", "wall", StepBack()),
        When("target", "crate", TransformTo("winTarget", score=1)),
    ],
    terminations=[
        SpriteCounter("target", win=True),
        Timeout(limit=1000, win=False),
    ],
    mapping={
        ".": "black",
        "+": "white",
        "-": "blue",
        "g": "grey",
        "w": "wall",
        "B": "inBlack black",
        "A": "inWhite white",
        "L": "inBlue blue",
        "*": "crate black",
        "@": "crate white",
        "$": "crate blue",
        "t": "target black",
        "u": "target white",
        "r": "target blue",
    },
    square_size=50,
)
