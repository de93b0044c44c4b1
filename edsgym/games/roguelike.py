"""Loot a dungeon of spiders and phantoms, and get out alive.

Turn and walk with the arrows. Once you have found the weapon (+2), USE swings a sword ahead, which
kills a wandering spider for +2 and a pursuing phantom for +1. Gold is worth +1, and you can carry
eleven pieces. The key is worth +1 too, and opens every lock.

You start with one point of health. Each tick in touch with a spider costs two, and with a phantom
one. A potion gives one, and a market sells you one for each piece of gold, up to nine in all.

You win at the exit, for +10, and lose when your health or the time runs out.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import (
    AddHealthPoints,
    CollectResource,
    KillIfOtherHasMore,
    KillSprite,
    SpawnIfHasMore,
    StepBack,
    SubtractHealthPoints,
)
from edsgym.vgdl.sprites import (
    Chaser,
    Door,
    Flicker,
    Group,
    Immovable,
    RandomNPC,
    Resource,
    ShootAvatar,
)
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Door("exit"),
        Flicker("sword", limit=5, singleton=True),
        Resource("weapon", value=10_000, limit=10_000),
        Resource("health", limit=10),
        Immovable("lock"),
        Resource("gold", limit=11),
        Resource("key", limit=1),
        Immovable("market"),
        Immovable("transaction", invisible=True),
        Group(
            "moving",
            [
                ShootAvatar("avatar", spawns="sword", ammo="weapon", health=1, health_limit=10),
                RandomNPC("spider", cooldown=4, persistence=3),
                Chaser("phantom", target="avatar", cooldown=6, speed=0.5),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("weapon", "avatar", CollectResource(score=2)),
        When("gold", "avatar", CollectResource(score=1)),
        When("key", "avatar", CollectResource(score=1)),
        When("lock", "avatar", KillIfOtherHasMore("key", limit=1)),
        When("moving", ["wall", "lock"], StepBack(pixel_perfect=True)),
        When("exit", "avatar", KillSprite(score=10)),
        When("avatar", "spider", SubtractHealthPoints(2)),
        When("spider", "sword", KillSprite(score=2)),
        When("avatar", "phantom", SubtractHealthPoints(1)),
        When("phantom", "sword", KillSprite(score=1)),
        When("avatar", "market", SpawnIfHasMore("health", "gold", limit=1, spend=1)),
        When("avatar", "health", AddHealthPoints(1, kill_second=True)),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        SpriteCounter("exit", win=True),
    ],
    mapping={
        ".": "floor",
        "A": "avatar floor",
        "s": "weapon floor",
        "g": "gold floor",
        "h": "health floor",
        "m": "market floor",
        "k": "key floor",
        "l": "lock floor",
        "r": "spider floor",
        "p": "phantom floor",
        "x": "exit floor",
    },
    square_size=25,
)
