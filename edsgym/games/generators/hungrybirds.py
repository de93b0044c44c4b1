"""A maze with a few loops, a distant exit, and a feeder off the way to it.

The meal at the start lasts longer than a walk through every corridor.
"""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Sketch, Ways
from edsgym.games.generators.terrain import maze, thin_walls


def draw(rng: Rng) -> Sketch:
    sketch = maze(rng, rng.between(14, 16), rng.between(11, 14))
    sketch.paint(rng.shuffled(thin_walls(sketch))[: rng.between(1, 5)], FLOOR)
    ways = Ways(sketch, sketch.place(rng, "A", sketch.inside))
    goal = sketch.place(rng, "g", ways.ends()[-2:])
    sketch.place(rng, "f", [cell for cell in ways.ends() if cell != goal])
    return sketch
