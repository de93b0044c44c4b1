"""Take your seat in a cafe, and stay in it until breakfast comes.

Walk with the arrows, a quarter of a cell at a time. Touch the chair at the empty table to sit
down; the other tables' chairs are not for you. Sooner or later a waiter brings breakfast from the
kitchen.

You win, for +1, by leaning from your seat into the table once it is served. You lose if you leave
your seat, if you touch the exit, or after 1,500 ticks.
"""

from edsgym.vgdl import EDGE, Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Chaser, Group, Immovable, MovingAvatar, SpawnPoint
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter, Timeout

_SIDES = ("front", "back", "left", "right")

RULES = Rules(
    sprites=[
        Immovable("ground"),
        Immovable("floor", hidden=True),
        Immovable("exit", portal=True),
        Immovable("wall"),
        Immovable("othertable"),
        Group("table", [Immovable("emptytable"), Immovable("tablewb"), Immovable("endtable")]),
        SpawnPoint("kitchen", spawns="waiterwb", prob=0.05, portal=True),
        Group("chair", [Immovable(side) for side in _SIDES]),
        Group("singlechair", [Immovable(f"single{side}") for side in _SIDES]),
        Group(
            "avatar",
            [
                MovingAvatar("standingavatar", speed=0.25),
                MovingAvatar("leavingavatar", speed=0.25),
                Group("satavatar", [MovingAvatar(f"sat{side}", speed=0.25) for side in _SIDES]),
            ],
        ),
        Group(
            "waiter",
            [
                Chaser("waiterwb", target="table", speed=0.5),
                Chaser("waiternb", target="table", speed=0.5),
            ],
            singleton=True,
        ),
    ],
    interactions=[
        When("tablewb", "satavatar", TransformTo("endtable", score=1)),
        When("emptytable", "waiterwb", TransformTo("tablewb")),
        When("exit", "avatar", KillSprite()),
        When("satavatar", "ground", TransformTo("leavingavatar")),
        *(
            When(guest, f"single{side}", TransformTo(f"sat{side}"))
            for guest in ("leavingavatar", "standingavatar")
            for side in _SIDES
        ),
        When("waiter", ["table", "othertable", "wall", EDGE], StepBack()),
        When("avatar", ["othertable", "wall", EDGE, "table"], StepBack()),
    ],
    terminations=[
        MultiSpriteCounter("emptytable", "tablewb", win=True),
        MultiSpriteCounter("leavingavatar", limit=1, win=False),
        SpriteCounter("exit", win=False),
        Timeout(limit=1500, win=False),
    ],
    mapping={
        ".": "ground",
        "A": "standingavatar floor",
        "e": "exit floor",
        "k": "kitchen floor",
        "t": "emptytable floor",
        "0": "singlefront floor",
        "1": "singleback floor",
        "2": "singleleft floor",
        "3": "singleright floor",
        "o": "othertable floor",
        "f": "front floor",
        "b": "back floor",
        "l": "left floor",
        "r": "right floor",
    },
)
