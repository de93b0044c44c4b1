"""Find the way out of a maze before you starve.

Fly with the arrows. You have 5 health points, and lose one every 15 ticks. A meal restores 15, and
can be eaten only when you have fewer than 15. You start on one, which is left behind if your first
move takes you off it. A feeder holds three meals and then an unseen fourth, which is worth +40. You
lose when your health runs out. Reach the exit to win, for +100.
"""

from edsgym.vgdl import Rules, Timed, When
from edsgym.vgdl.effects import AddHealthPoints, KillSprite, StepBack, SubtractHealthPoints
from edsgym.vgdl.sprites import Door, Immovable, MovingAvatar, Resource
from edsgym.vgdl.terminations import SpriteCounter

RULES = Rules(
    sprites=[
        Immovable("floor", hidden=True),
        MovingAvatar("avatar", health=5, health_limit=30),
        Immovable("foodbank", invisible=True),
        Immovable("wall"),
        Door("goal"),
        Resource("food"),
    ],
    interactions=[
        Timed("avatar", SubtractHealthPoints(), every=15),
        When("avatar", "food", AddHealthPoints(value=15, kill_second=True)),
        When("avatar", "foodbank", AddHealthPoints(value=15, kill_second=True, score=40)),
        When("goal", "avatar", KillSprite(score=100)),
        When("avatar", "wall", StepBack()),
    ],
    terminations=[
        SpriteCounter("goal", win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "wall floor",
        "A": "avatar food floor",
        "f": "foodbank food food food floor",
        "g": "goal floor",
    },
)
