"""Shoot the junk food before it rots your teeth.

Each hole lets out five pieces of food: hot dogs go for the lower teeth, and burgers for the upper.
Turn and walk with the arrows; USE shoots fluoride ahead. Food that you hit is worth +2. Food that
reaches a healthy tooth rots it, for -3, and you mend a rotten tooth by stepping on it, for +1.

You lose when no tooth is healthy, and otherwise win once all the holes and the food are gone.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillBoth, KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Chaser, Group, Immovable, Missile, ShootAvatar, SpawnPoint
from edsgym.vgdl.terminations import MultiSpriteCounter, SpriteCounter


def _hole(food: str) -> SpawnPoint:
    return SpawnPoint(f"{food}hole", spawns=food, prob=0.15, cooldown=8, total=5, portal=True)


RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Group("fullMolar", [Immovable("fullMolarInf"), Immovable("fullMolarSup")]),
        Group("deadMolar", [Immovable("deadMolarInf"), Immovable("deadMolarSup")]),
        Group(
            "movable",
            [
                ShootAvatar("avatar", spawns="fluor"),
                Group(
                    "food",
                    [
                        Chaser("hotdog", target="fullMolarInf", speed=0.1),
                        Chaser("burger", target="fullMolarSup", speed=0.1),
                    ],
                ),
            ],
        ),
        Group("holes", [_hole("hotdog"), _hole("burger")]),
        Missile("fluor"),
        Immovable("wall"),
    ],
    interactions=[
        When("movable", "wall", StepBack(pixel_perfect=True)),
        When("food", "fluor", KillBoth(score=2)),
        When("fluor", "wall", KillSprite()),
        When("fullMolarInf", "food", TransformTo("deadMolarInf", kill_second=True, score=-3)),
        When("deadMolarInf", "avatar", TransformTo("fullMolarInf", score=1)),
        When("fullMolarSup", "food", TransformTo("deadMolarSup", kill_second=True, score=-3)),
        When("deadMolarSup", "avatar", TransformTo("fullMolarSup", score=1)),
    ],
    terminations=[
        SpriteCounter("fullMolar", win=False),
        MultiSpriteCounter("holes", "food", win=True),
    ],
    mapping={
        ".": "floor",
        "A": "avatar floor",
        "m": "fullMolarInf floor",
        "n": "fullMolarSup floor",
        "h": "hotdog floor",
        "d": "hotdoghole floor",
        "b": "burger floor",
        "v": "burgerhole floor",
    },
    square_size=25,
)
