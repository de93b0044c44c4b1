"""Push every box onto a goal.

Walk with the arrows, and push one box at a time; a box cannot be pulled. Pushing a box onto a goal
is worth +1, and pushing it off again costs 1. You win once all boxes are on goals, and lose when
time runs out.

The rules are those of GVGAI's `realsokoban`. A level may also be written in the usual Sokoban
characters, `# @ + $ * .` and space, as Boxoban's are.
"""

from edsgym.games import xsb
from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import BounceForward, StepBack, TransformTo, UndoAll
from edsgym.vgdl.sprites import Group, Immovable, MovingAvatar, Passive
from edsgym.vgdl.terminations import SpriteCounter

TRANSLATE = xsb.translate
RULES = Rules(
    square_size=50,
    sprites=[
        Immovable("floor", hidden=True),
        Immovable("ground", hidden=True),
        Immovable("hole"),
        MovingAvatar("avatar"),
        Group("bbox", [Passive("box"), Passive("boxin")]),
        Immovable("wall"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("bbox", "avatar", BounceForward()),
        When("bbox", ["wall", "bbox"], UndoAll()),
        When("box", "hole", TransformTo("boxin", score=1)),
        When("boxin", "ground", TransformTo("box", score=-1)),
    ],
    terminations=[SpriteCounter("box", win=True)],
    mapping={
        ".": "ground",
        "w": "ground wall",
        "A": "avatar ground",
        "*": "box ground",
        "o": "floor hole",
        "B": "floor hole boxin",
        "P": "floor hole avatar",
    },
)
