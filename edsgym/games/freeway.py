"""Cross a busy road, again and again, without being run over.

Walk with the arrows. A goal appears at random on the far side; reaching it is worth +10 and puts
you back at the start. Each place yields one goal. A truck that hits you takes one of your 5 health
points, and you drift helplessly down to the wall before you can walk again. You lose when your
health runs out, and win by lasting 1,900 ticks, so the contest is for the score.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import (
    KillSprite,
    StepBack,
    SubtractHealthPoints,
    TeleportToExit,
    TransformTo,
    WrapAround,
)
from edsgym.vgdl.sprites import (
    Group,
    Immovable,
    Missile,
    MissileAvatar,
    MovingAvatar,
    Portal,
    SpawnPoint,
)
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("crossing", hidden=True),
        Portal("goal", exit="start", singleton=True),
        Group(
            "truck",
            [
                Group(
                    "rightTruck",
                    [
                        Missile("fastRtruck", orientation=Direction.RIGHT, speed=0.9),
                        Missile("slowRtruck", orientation=Direction.RIGHT, speed=0.7),
                    ],
                ),
                Group(
                    "leftTruck",
                    [
                        Missile("fastLtruck", orientation=Direction.LEFT, speed=0.9),
                        Missile("slowLtruck", orientation=Direction.LEFT, speed=0.7),
                    ],
                ),
            ],
        ),
        Immovable("start", invisible=True, hidden=True),
        Immovable("tree"),
        SpawnPoint(
            "input", spawns="goal", cooldown=16, prob=0.05, total=1, invisible=True, hidden=True
        ),
        Group(
            "avatar",
            [
                MovingAvatar("moving", health=5),
                MissileAvatar("dead", orientation=Direction.DOWN, health=5),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("goal", "moving", KillSprite(score=10)),
        When("moving", "goal", TeleportToExit()),
        When("moving", "tree", StepBack()),
        When("moving", "truck", SubtractHealthPoints()),
        When("moving", "truck", TransformTo("dead")),
        When("dead", "wall", TransformTo("moving")),
        When("moving", "wall", StepBack()),
        When("truck", EDGE, WrapAround()),
    ],
    terminations=[
        Timeout(limit=1900, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "+": "crossing",
        "t": "crossing tree",
        "-": "floor slowRtruck",
        "x": "floor fastRtruck",
        "_": "floor slowLtruck",
        "l": "floor fastLtruck",
        "i": "crossing input",
        "S": "crossing start moving",
    },
)
