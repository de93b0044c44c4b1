"""A maze with a few loops, a distant exit, and a feeder off the way to it.

The meal at the start lasts longer than a walk through every corridor.
"""

from edsgym.games.generators.dice import Dice
from edsgym.games.generators.sketch import FLOOR, Sketch, Ways
from edsgym.games.generators.terrain import maze, thin_walls


def draw(dice: Dice) -> Sketch:
    sketch = maze(dice, dice.between(14, 16), dice.between(11, 14))
    sketch.paint(dice.shuffled(thin_walls(sketch))[: dice.between(1, 5)], FLOOR)
    ways = Ways(sketch, sketch.place(dice, "A", sketch.inside))
    goal = sketch.place(dice, "g", ways.ends()[-2:])
    sketch.place(dice, "f", [cell for cell in ways.ends() if cell != goal])
    return sketch
