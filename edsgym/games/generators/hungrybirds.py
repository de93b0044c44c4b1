"""A maze with a few loops, a distant exit, and a feeder off the way to it.

The meal at the start lasts longer than a walk through every corridor.
"""

from edsgym._core.drawing.primitives import FLOOR, Difficulty, Rng, Sketch, Ways, maze, thin_walls


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    width = rng.between(*difficulty.span((9, 11), (14, 16), (16, 16)))
    sketch = maze(rng, width, rng.between(*difficulty.span((7, 9), (11, 14), (14, 14))))
    loops = difficulty.span((2, 5), (1, 5), (0, 0))
    sketch.paint(rng.shuffled(thin_walls(sketch))[: rng.between(*loops)], FLOOR)
    ways = Ways(sketch, sketch.place(rng, "A", sketch.inside))
    ends = ways.ends()
    ends.remove(sketch.place(rng, "g", ends[-2:]))
    sketch.place(rng, "f", ends or ways.cells)
    return sketch
