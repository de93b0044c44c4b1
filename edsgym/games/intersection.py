"""Run errands across a crossroads without being run over.

Walk with the arrows. A goal appears at random, one at a time; reaching it is worth +10 and puts you
back at the start. Each place yields one goal. A car that hits you costs 5, takes one of your 5
health points, and also sends you back. You lose when your health runs out, and win by lasting 1,000
ticks, so the contest is for the score.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import (
    KillSprite,
    Spawn,
    StepBack,
    SubtractHealthPoints,
    TeleportToExit,
    WrapAround,
)
from edsgym.vgdl.sprites import Group, Immovable, Missile, MovingAvatar, Portal, SpawnPoint
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("floorV", hidden=True),
        Immovable("crossing", hidden=True),
        Portal("goal", exit="start", singleton=True),
        Portal("deadPortal", exit="start", singleton=True, invisible=True),
        Group(
            "car",
            [
                Group(
                    "rightcar",
                    [
                        Missile("fastRcar", orientation=Direction.RIGHT, speed=0.9),
                        Missile("slowRcar", orientation=Direction.RIGHT, speed=0.7),
                    ],
                ),
                Group(
                    "downcar",
                    [
                        Missile("fastDcar", orientation=Direction.DOWN, speed=0.9),
                        Missile("slowDcar", orientation=Direction.DOWN, speed=0.7),
                    ],
                ),
            ],
        ),
        Immovable("start", invisible=True),
        Immovable("wall"),
        Immovable("tree"),
        SpawnPoint(
            "input", spawns="goal", cooldown=16, prob=0.05, total=1, invisible=True, hidden=True
        ),
        MovingAvatar("avatar", health=5),
    ],
    interactions=[
        When("goal", "avatar", KillSprite(score=10)),
        When("avatar", "goal", TeleportToExit()),
        When("avatar", "car", SubtractHealthPoints(score=-5)),
        When("avatar", "car", Spawn("deadPortal")),
        When("deadPortal", "avatar", KillSprite()),
        When("avatar", "deadPortal", TeleportToExit()),
        When("avatar", ["tree", "wall"], StepBack()),
        When("car", EDGE, WrapAround()),
    ],
    terminations=[
        Timeout(limit=1000, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "crossing",
        "=": "floor",
        "+": "floorV",
        "t": "crossing tree",
        "-": "floor slowRcar",
        "_": "floor slowRcar",
        "x": "floorV fastDcar",
        "l": "floorV fastDcar",
        "i": "crossing input",
        "s": "crossing start avatar",
    },
)
