"""Shoot down the invaders before they land.

Each portal releases twenty aliens, which sweep across the screen, sink at its edges and drop bombs.
Move LEFT and RIGHT; USE fires upwards, one shot at a time. An alien is worth +2. A block of the
bases stops one bomb or one shot, and is worth +1 if you shoot it. You lose, for -1, when a bomb or
an alien hits you. You win once the portals are spent and no alien is left.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import KillBoth, KillSprite, StepBack, TurnAround
from edsgym.vgdl.sprites import Bomber, FlakAvatar, Group, Immovable, Missile, SpawnPoint
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter

RULES = Rules(
    square_size=32,
    sprites=[
        Immovable("background", hidden=True),
        Immovable("base"),
        FlakAvatar("avatar", spawns="sam"),
        Group(
            "missile",
            [
                Missile("sam", orientation=Direction.UP, singleton=True),
                Missile("bomb", orientation=Direction.DOWN, speed=0.5),
            ],
        ),
        Group(
            "alien",
            [
                Bomber(name, spawns="bomb", prob=0.01, cooldown=3, speed=0.8)
                for name in ("alienGreen", "alienBlue")
            ],
        ),
        Group(
            "portal",
            [
                SpawnPoint(name, spawns=alien, cooldown=gap, total=20, invisible=True, hidden=True)
                for name, alien, gap in [
                    ("portalSlow", "alienBlue", 16),
                    ("portalFast", "alienGreen", 12),
                ]
            ],
        ),
    ],
    interactions=[
        When("avatar", EDGE, StepBack()),
        When("alien", EDGE, TurnAround()),
        When("missile", EDGE, KillSprite()),
        When("base", "bomb", KillBoth()),
        When("base", "sam", KillBoth(score=1)),
        When("base", "alien", KillSprite()),
        When("avatar", ["alien", "bomb"], KillSprite(score=-1)),
        When("alien", "sam", KillSprite(score=2)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        MultiSpriteCounter("portal", "alien", win=True),
    ],
    mapping={
        ".": "background",
        "0": "background base",
        "1": "background portalSlow",
        "2": "background portalFast",
        "A": "background avatar",
    },
)
