"""Steer a ship that never stops, and sweep up every gem under fire.

The arrows set your course. A gem is worth +1. A power gem turns into a plain one, for +1, once you
have flown over it. Two gunships patrol the top and the bottom, and fire across the field.

You lose, for -10, if you touch a wall, a shot, a gunship or its lane. You win once no gem of either
kind is left.
"""

from edsgym.vgdl import Direction, Rules, When
from edsgym.vgdl.effects import ChangeResource, KillSprite, ReverseDirection, Spawn, SpawnIfHasMore
from edsgym.vgdl.sprites import Flicker, Group, Immovable, Missile, OngoingAvatar, Passive, Resource
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter

RULES = Rules(
    square_size=25,
    sprites=[
        Immovable("floor"),
        Immovable("enemyground"),
        OngoingAvatar("avatar", speed=0.15),
        Passive("powerblib"),
        Flicker("powerblibturning", limit=8),
        Passive("blib"),
        Group(
            "enemy",
            [
                Missile("top", orientation=Direction.RIGHT, cooldown=3),
                Missile("btm", orientation=Direction.LEFT, cooldown=3),
            ],
        ),
        Group(
            "shot",
            [
                Missile("upshot", orientation=Direction.UP, speed=0.15),
                Missile("downshot", orientation=Direction.DOWN, speed=0.15),
            ],
        ),
        Resource("res", value=0, limit=4),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", ["wall", "enemy", "enemyground", "shot"], KillSprite(score=-10)),
        When("blib", "avatar", KillSprite(score=1)),
        When("powerblib", "powerblibturning", SpawnIfHasMore("blib", "res", limit=2)),
        When("powerblibturning", "avatar", KillSprite()),
        When("powerblib", "blib", KillSprite(score=1)),
        When("powerblib", "avatar", Spawn("powerblibturning")),
        When("powerblib", "powerblibturning", ChangeResource("res")),
        When("enemy", "wall", ReverseDirection()),
        When("btm", "enemyground", Spawn("upshot", prob=0.02)),
        When("top", "enemyground", Spawn("downshot", prob=0.02)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        MultiSpriteCounter("blib", "powerblib", win=True),
    ],
    mapping={
        "+": "floor",
        ".": "enemyground",
        "w": "wall",
        "A": "floor avatar",
        "b": "floor blib",
        "p": "floor powerblib",
        "1": "floor btm enemyground",
        "2": "floor top enemyground",
    },
)
