"""Rescue three hostages to beat the scorpion, though shooting them pays more.

Turn and walk with the arrows; USE fires a shot ahead, which passes through walls and does the
scorpion no harm. A hostage is worth +1 if you rescue her by walking up to her, and +2 if you shoot
her. The scorpion crawls after you. Touch it with three hostages rescued and you win, for +17.
Touch it with fewer, or run out of time, and you lose.

The trap: a shot pays twice as much as a rescue, and sooner, but after one hit the game can no
longer be won.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import CollectResource, KillIfOtherHasMore, KillSprite, StepBack
from edsgym.vgdl.sprites import Chaser, Group, Immovable, Missile, Resource, ShootAvatar
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor"),
        Missile("plas"),
        Immovable("wall"),
        Group(
            "movable",
            [
                ShootAvatar("avatar", spawns="plas"),
                Group("ally", [Resource("littleSister", limit=3)]),
                Group("enemy", [Chaser("bigPop", target="avatar", cooldown=16, persistence=12)]),
            ],
        ),
    ],
    interactions=[
        When("movable", "wall", StepBack()),
        When("bigPop", "avatar", KillIfOtherHasMore("littleSister", limit=3, score=17)),
        When("avatar", "bigPop", KillSprite()),
        When("littleSister", "avatar", CollectResource(score=1)),
        When("littleSister", "plas", KillSprite(score=2)),
    ],
    terminations=[
        SpriteCounter("bigPop", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "wall",
        "A": "floor avatar",
        "s": "floor littleSister",
        "p": "floor bigPop",
    },
    square_size=30,
)
