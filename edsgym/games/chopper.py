"""Bomb the tanks from a helicopter before they shoot down the satellites.

Fly with the arrows, within the middle layer of the sky. You start unarmed: each supply that you
catch gives 5 bombs, and you can carry 20. USE throws one the way you face, one at a time. Each base
sends out twenty tanks, worth +1 each, whose missiles rise until they hit something: a cloud, a
bomb, you, or a satellite, which costs 1. You lose if you are hit or no satellite is left. You win
once the bases are spent and no tank is left.
"""

from edsgym.vgdl import EDGE, Direction, Rules, When
from edsgym.vgdl.effects import (
    ChangeResource,
    KillBoth,
    KillSprite,
    ReverseDirection,
    StepBack,
    WrapAround,
)
from edsgym.vgdl.sprites import (
    Bomber,
    Group,
    Immovable,
    Missile,
    RandomNPC,
    Resource,
    ShootAvatar,
    SpawnPoint,
)
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter

RULES = Rules(
    sprites=[
        Group(
            "layers",
            [
                Immovable("stratosphere", hidden=True),
                Immovable("thermosphere", hidden=True),
                Immovable("troposphere", hidden=True),
            ],
        ),
        RandomNPC("satellite", persistence=1),
        ShootAvatar(
            "avatar",
            spawns="bomb",
            ammo="bullet",
            orientation=Direction.DOWN,
            rotate_in_place=False,
        ),
        Group(
            "missile",
            [
                Missile("sam", orientation=Direction.UP, speed=0.25),
                Missile("bomb", orientation=Direction.DOWN, speed=0.75, singleton=True),
            ],
        ),
        Group(
            "cloud",
            [
                Missile("leftCloud", orientation=Direction.LEFT, speed=0.05),
                Missile("fastLeftCloud", orientation=Direction.LEFT, speed=0.2),
                Missile("rightCloud", orientation=Direction.RIGHT, speed=0.05),
                Missile("fastRightCloud", orientation=Direction.RIGHT, speed=0.2),
            ],
        ),
        Bomber("tank", spawns="sam", prob=0.03, cooldown=5, speed=0.6),
        Group(
            "portal",
            [
                SpawnPoint("portalBase", spawns="tank", cooldown=40, total=20, portal=True),
                SpawnPoint("portalAmmo", spawns="supply", cooldown=10, prob=0.15, portal=True),
            ],
        ),
        Missile("supply", orientation=Direction.LEFT, speed=0.25),
        Resource("bullet", limit=20),
    ],
    interactions=[
        When("avatar", ["wall", EDGE], StepBack()),
        When("avatar", "sam", KillSprite()),
        When("sam", ["avatar", "wall", EDGE], KillSprite()),
        When("tank", "bomb", KillSprite(score=1)),
        When("bomb", ["tank", "wall", EDGE], KillSprite()),
        When("bomb", "sam", KillBoth()),
        When("tank", ["wall", EDGE], ReverseDirection()),
        When("tank", ["wall", EDGE], StepBack()),
        When("satellite", "sam", KillBoth(score=-1)),
        When("satellite", ["wall", EDGE], StepBack()),
        When("avatar", "supply", ChangeResource("bullet", value=5, kill_second=True)),
        When("supply", ["wall", EDGE], KillSprite()),
        When("avatar", ["portal", "thermosphere", "troposphere"], StepBack()),
        When("satellite", "stratosphere", StepBack()),
        When("cloud", "sam", KillBoth()),
        When("cloud", EDGE, WrapAround()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("satellite", win=False),
        MultiSpriteCounter("portalBase", "tank", win=True),
    ],
    mapping={
        "t": "thermosphere",
        "s": "stratosphere",
        "p": "troposphere",
        "A": "avatar stratosphere",
        "c": "satellite thermosphere",
        "b": "portalBase troposphere",
        "a": "portalAmmo stratosphere",
        "l": "leftCloud stratosphere",
        "d": "fastLeftCloud stratosphere",
        "r": "rightCloud stratosphere",
        "e": "fastRightCloud stratosphere",
    },
)
