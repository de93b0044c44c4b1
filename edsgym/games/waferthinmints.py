"""Sit out a banquet without eating an eleventh mint.

Walk with the arrows. Waiters wander about and put down mints, and you eat every mint in your cell,
even one that is served where you stand. You lose on eating the eleventh, and win by lasting 2,000
ticks. Nothing scores, as in GVGAI's file. That file has no win at all, so the last tick's outcome
is the one thing in which these rules differ from it.

The trap: ten mints do no harm, so a player learns that they are safe, and has no room left when a
waiter comes by.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import CollectResource, KillIfHasMore, KillSprite, StepBack
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, RandomBomber, Resource
from edsgym.vgdl.terminations import LAST_TICK, SpriteCounter, Timeout

RULES = Rules(
    sprites=[
        Immovable("wall"),
        Immovable("floor"),
        Group(
            "moving",
            [MovingAvatar("avatar"), RandomBomber("waiter", spawns="wfm", prob=0.2, cooldown=4)],
        ),
        Resource("wfm", limit=11),
    ],
    interactions=[
        When("moving", "wall", StepBack()),
        When("wfm", "avatar", CollectResource()),
        When("avatar", "wfm", KillIfHasMore("wfm", limit=11)),
        When("wfm", "avatar", KillSprite()),
    ],
    terminations=[
        SpriteCounter("avatar", win=False),
        Timeout(limit=LAST_TICK, win=True),
    ],
    mapping={
        ".": "floor",
        "w": "wall",
        "A": "floor avatar",
        "m": "floor wfm",
        "e": "floor waiter",
    },
)
