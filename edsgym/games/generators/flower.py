"""A connected garden, in which harder levels have more beds, and so more shoots to tread on."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch
from edsgym.games.generators.arena import arena

BED = "s"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    width = rng.between(*difficulty.span((8, 10), (11, 13), (14, 15)))
    height = rng.between(*difficulty.span((6, 7), (7, 8), (9, 9)))
    sketch = arena(rng, width, height, smallest=2, door=1)
    sketch.place(rng, "A", sketch.inside)
    beds = rng.between(*difficulty.span((1, 2), (4, 6), (12, 16)))
    sketch.scatter(rng, BED * beds, sketch.inside, gap=2)
    return sketch.flip(rng)
