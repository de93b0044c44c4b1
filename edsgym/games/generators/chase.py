"""A connected pasture with corners to drive the goats into."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch, Ways
from edsgym.games.generators.arena import arena

GOAT = "0"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    width = rng.between(*difficulty.span((10, 13), (16, 22), (22, 24)))
    sketch = arena(rng, width, difficulty.whole(8, 10, 11), smallest=3, door=2)
    ways = Ways(sketch, sketch.place(rng, "A", sketch.inside))
    goats = rng.between(*difficulty.span((1, 1), (2, 3), (8, 11)))
    sketch.scatter(rng, GOAT * goats, ways.beyond(2), gap=4)
    return sketch
