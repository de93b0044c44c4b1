"""Let the flowers grow before you pick them.

Walk with the arrows. Each seed bed sends up a shoot, which grows through three more stages. Walk
over a plant to pick it: the stages are worth 0, +1, +3 and +10, and the bed then starts again. You
win by lasting 1,500 ticks, and nothing can harm you, so what counts is the score.

The trap: a bud pays at once, but a player who picks every bud never sees a flower in bloom.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import KillSprite, StepBack
from edsgym.vgdl.sprites import Immovable, MovingAvatar, SpawnPoint
from edsgym.vgdl.terminations import SpriteCounter, Timeout

RULES = Rules(
    square_size=40,
    sprites=[
        Immovable("floor"),
        MovingAvatar("avatar"),
        Immovable("wall"),
        SpawnPoint("seed", spawns="flower1", cooldown=20, total=200),
        SpawnPoint("flower1", spawns="flower2", cooldown=40, total=200),
        SpawnPoint("flower2", spawns="flower3", cooldown=60, total=200),
        SpawnPoint("flower3", spawns="flower4", cooldown=100, total=200),
        Immovable("flower4"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("flower1", "avatar", KillSprite()),
        When("flower2", "avatar", KillSprite(score=1)),
        When("flower3", "avatar", KillSprite(score=3)),
        When("flower4", "avatar", KillSprite(score=10)),
        # Each stage gives way to any later one.
        When("flower1", "flower2", KillSprite()),
        When("flower2", "flower3", KillSprite()),
        When("flower1", ["flower3", "flower4"], KillSprite()),
        When("flower2", "flower4", KillSprite()),
        When("flower3", "flower4", KillSprite()),
    ],
    terminations=[
        Timeout(limit=1500, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "s": "floor seed",
    },
)
