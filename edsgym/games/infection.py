"""Catch a virus and pass it to everyone, while doctors undo your work.

Turn and walk with the arrows. Touch a virus or an infected person to become a carrier; each healthy
host that you then touch is infected, for +2. Hosts also catch it from viruses and from each other,
for no score. Doctors cure the infected, and cure you for -1. USE swings a sword at the cell ahead,
which kills a doctor for +2; a virus kills them too. Each entrance lets in five doctors, 100 ticks
apart. You win once no healthy host is left, and lose only when time runs out.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack, TransformTo
from edsgym.vgdl.sprites import Flicker, Group, Immovable, RandomNPC, ShootAvatar, SpawnPoint
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        Flicker("sword", limit=5, singleton=True),
        SpawnPoint("entrance", spawns="doctor", total=5, cooldown=100, portal=True),
        Immovable("virus"),
        Group(
            "moving",
            [
                Group(
                    "avatar",
                    [
                        ShootAvatar("normal", spawns="sword"),
                        ShootAvatar("carrier", spawns="sword"),
                    ],
                ),
                Group(
                    "npc",
                    [
                        RandomNPC("host", speed=0.25, persistence=1),
                        RandomNPC("infected", speed=0.5, persistence=1),
                        RandomNPC("doctor", speed=0.2, persistence=1),
                    ],
                ),
            ],
        ),
        Immovable("wall"),
    ],
    interactions=[
        When("doctor", "sword", KillSprite(score=2)),
        When("moving", "wall", StepBack()),
        When("carrier", "doctor", TransformTo("normal", score=-1)),
        When("host", "carrier", TransformTo("infected", score=2)),
        When("infected", "doctor", TransformTo("host")),
        When("normal", ["infected", "virus"], TransformTo("carrier")),
        When("host", ["infected", "virus"], TransformTo("infected")),
        When("doctor", "virus", KillSprite()),
    ],
    terminations=[SpriteCounter("host", win=True)],
    mapping={
        ".": "floor",
        "A": "floor normal",
        "0": "floor host",
        "1": "floor doctor",
        "x": "floor virus",
        "e": "floor entrance",
    },
)
