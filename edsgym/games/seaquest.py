"""Rescue divers in a submarine, among sharks and whales, and come up for air.

Turn and steer with the arrows; USE fires a torpedo ahead. A shark, a whale, or one of the piranhas
that whales let out is worth +1 when hit, and sinks you at a touch. Pick up four divers and surface
with them for +1,000. Your air is your health: it drops by one every 26 ticks, and rises by one on
each tick at the surface.

You win by lasting 1,000 ticks, and lose if you are sunk or run out of air.
"""

from edsgym.vgdl import EDGE, Rules, Timed, When
from edsgym.vgdl.actions import Direction
from edsgym.vgdl.effects import (
    AddHealthPoints,
    ChangeResource,
    KillBoth,
    KillSprite,
    SpawnIfHasMore,
    StepBack,
    SubtractHealthPoints,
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
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("sky"),
        Immovable("water"),
        Immovable("saved"),
        Group(
            "holes",
            [
                SpawnPoint("sharkhole", spawns="shark", prob=0.01, portal=True),
                SpawnPoint("whalehole", spawns="whale", prob=0.005, portal=True),
                Group(
                    "diverhole",
                    [
                        SpawnPoint("normaldiverhole", spawns="diver", prob=0.005, portal=True),
                        SpawnPoint("oftendiverhole", spawns="diver", prob=0.025, portal=True),
                    ],
                ),
            ],
        ),
        Group(
            "moving",
            [
                ShootAvatar("avatar", spawns="torpedo", health=18, health_limit=20),
                Missile("torpedo"),
                Group(
                    "fish",
                    [
                        Missile("shark", orientation=Direction.LEFT, speed=0.25),
                        Bomber("whale", spawns="pirana", prob=0.02, speed=0.1),
                        Missile("pirana", orientation=Direction.RIGHT, speed=0.25),
                    ],
                ),
                RandomNPC("diver", speed=0.5, persistence=2),
            ],
        ),
        Resource("crew", limit=4),
    ],
    interactions=[
        Timed("avatar", SubtractHealthPoints(), every=26),
        When("avatar", EDGE, StepBack()),
        When("diver", EDGE, StepBack()),
        When("sky", EDGE, StepBack()),
        When("fish", EDGE, KillSprite()),
        When("fish", "torpedo", KillBoth(score=1)),
        When("avatar", "fish", KillSprite()),
        When("avatar", "sky", AddHealthPoints()),
        When("avatar", "sky", SpawnIfHasMore("saved", "crew", limit=4, spend=4)),
        When("saved", "sky", KillSprite(score=1000)),
        When("avatar", "diver", ChangeResource("crew")),
        When("diver", "avatar", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        Timeout(limit=1000, win=True),
    ],
    mapping={
        ".": "water",
        "a": "sky",
        "A": "water avatar",
        "1": "water sharkhole",
        "2": "water whalehole",
        "3": "water normaldiverhole",
        "4": "water oftendiverhole",
    },
)
