"""Cross a road and a river to reach the flag.

Walk with the arrows. Trucks drive along the lanes at two speeds, and come round again. Logs drift
to the left, carry you with them, and sink at the edge. You lose if a truck hits you, or if you are
in the water with no log under you. Reach the flag to win, for +1; nothing else scores.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import KillSprite, PullWithIt, ShieldFrom, StepBack, WrapAround
from edsgym.vgdl.sprites import Group, Immovable, Missile, MovingAvatar, SpawnPoint
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("grass", hidden=True),
        Immovable("highway", hidden=True),
        SpawnPoint("forestDense", spawns="log", prob=0.4, cooldown=10),
        SpawnPoint("forestSparse", spawns="log", prob=0.1, cooldown=5),
        Immovable("water"),
        Immovable("goal"),
        Missile("log", orientation=Direction.LEFT, speed=0.1),
        Group(
            "truck",
            [
                Missile("fastRtruck", orientation=Direction.RIGHT, speed=0.2),
                Missile("slowRtruck", orientation=Direction.RIGHT, speed=0.1),
                Missile("fastLtruck", orientation=Direction.LEFT, speed=0.2),
                Missile("slowLtruck", orientation=Direction.LEFT, speed=0.1),
            ],
        ),
        MovingAvatar("avatar"),
        Immovable("wall"),
    ],
    interactions=[
        When("goal", "avatar", KillSprite(score=1)),
        When("avatar", "log", ShieldFrom("water", "killSprite")),
        When("avatar", "log", PullWithIt()),
        When("avatar", ["wall", EDGE], StepBack()),
        When("avatar", ["truck", "water"], KillSprite()),
        When("log", EDGE, KillSprite()),
        When("truck", EDGE, WrapAround()),
    ],
    terminations=[
        SpriteCounter("goal", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        "+": "grass",
        ".": "highway grass",
        "w": "wall grass",
        "A": "avatar grass",
        "B": "avatar log water",
        "g": "grass goal",
        "0": "water grass",
        "=": "log water",
        "1": "forestDense water",
        "2": "forestDense log",
        "3": "forestSparse water",
        "4": "forestSparse log",
        "-": "highway slowRtruck",
        "x": "highway fastRtruck",
        "_": "highway slowLtruck",
        "l": "highway fastLtruck",
    },
)
