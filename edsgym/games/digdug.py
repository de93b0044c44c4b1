"""Tunnel through a mine, and clear it of gems, gold and monsters.

Turn and walk with the arrows. USE digs out the wall ahead, and twice running throws a boulder,
which kills monsters for +2 each. There is one boulder: once it has come to rest, walk over it to
throw it again. A gem is worth +1. Gold that is struck by the shovel or the boulder falls to the
next wall, and crushes anyone on the way. Each entrance lets in five monsters, 200 ticks apart.

You lose if you are crushed or, for -1, if a monster touches you. You win as soon as there is no
gem, gold or monster on the board.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import FlipDirection, KillSprite, StepBack, TransformTo, TransformToAll
from edsgym.vgdl.sprites import Group, Immovable, Missile, OrientedFlicker, ShootAvatar, SpawnPoint
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter

RULES = Rules(
    square_size=30,
    sprites=[
        Immovable("floor", hidden=True),
        Group("goodies", [Immovable("gold"), Immovable("gem")]),
        OrientedFlicker("shovel", limit=2),
        Group("weapon", [Immovable("resting"), Missile("boulder", speed=0.2)], singleton=True),
        Group(
            "moving",
            [
                ShootAvatar("avatar", spawns="shovel"),
                Missile("monster", orientation=Direction.DOWN, cooldown=4),
                Missile("falling", orientation=Direction.DOWN, speed=0.5),
            ],
        ),
        SpawnPoint("entrance", spawns="monster", total=5, cooldown=200, portal=True),
        Immovable("wall"),
    ],
    interactions=[
        When("gold", ["shovel", "boulder"], TransformTo("falling")),
        When("gem", "avatar", KillSprite(score=1)),
        When("boulder", "wall", TransformToAll("boulder", "resting")),
        When("resting", "wall", StepBack()),
        When("avatar", "gold", StepBack()),
        When("avatar", "monster", KillSprite(score=-1)),
        When("monster", ["wall", EDGE, "resting"], FlipDirection()),
        When("monster", "boulder", KillSprite(score=2)),
        When("falling", "wall", KillSprite()),
        When("shovel", "shovel", TransformTo("boulder")),
        When("boulder", EDGE, StepBack()),
        When("resting", EDGE, StepBack()),
        When("boulder", "avatar", KillSprite()),
        When("resting", "avatar", KillSprite()),
        When("wall", "shovel", KillSprite()),
        When("moving", ["wall", EDGE, "resting"], StepBack()),
        When("moving", "falling", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        MultiSpriteCounter("goodies", "monster", win=True),
    ],
    mapping={
        ".": "floor",
        "w": "wall floor",
        "A": "avatar floor",
        "0": "gem floor",
        "1": "gold floor",
        "e": "entrance floor",
        "m": "monster floor",
    },
)
