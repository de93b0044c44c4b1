"""A connected garden, whose cocoons are all in the butterflies' reach but none at their side."""

from edsgym.games.generators.dice import Dice
from edsgym.games.generators.sketch import Sketch, Ways, apart
from edsgym.games.generators.terrain import arena

COCOON, BUTTERFLY = "0", "1"
HEAD_START = 12  # the steps from any butterfly to the last cocoon, which keeps the game alive


def draw(dice: Dice) -> Sketch:
    sketch = arena(dice, dice.between(24, 28), dice.between(10, 12), smallest=3, door=2)
    last = sketch.place(dice, COCOON, [cell for cell in sketch.inside if cell[0] <= 2])
    ways = Ways(sketch, last)
    avatar = sketch.place(dice, "A", ways.beyond(2))
    meadow = [cell for cell in ways.beyond(HEAD_START) if apart(cell, avatar) > 2]
    butterflies = sketch.scatter(dice, BUTTERFLY * dice.between(4, 9), meadow, gap=3)
    quiet = [cell for cell in ways.steps if all(apart(cell, one) > 2 for one in butterflies)]
    sketch.scatter(dice, COCOON * dice.between(6, 12), quiet, gap=3)
    return sketch.flip(dice)
