"""A connected garden, whose cocoons are all in the butterflies' reach but none at their side."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch, Ways, clear_of, rectangle
from edsgym.games.generators.arena import arena

COCOON, BUTTERFLY = "0", "1"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = arena(rng, rng.between(24, 28), rng.between(10, 12), smallest=3, door=2)
    last = sketch.place(rng, COCOON, rectangle(1, 1, 2, sketch.height - 2))
    ways = Ways(sketch, last)
    avatar = sketch.place(rng, "A", ways.beyond(2))
    head_start = difficulty.whole(12, 12, 5)  # from any butterfly to the last cocoon
    meadow = clear_of(ways.beyond(head_start), [avatar], 2)
    count = rng.between(*difficulty.span((1, 2), (4, 9), (16, 22)))
    butterflies = sketch.scatter(rng, BUTTERFLY * count, meadow, gap=difficulty.whole(3, 3, 2))
    quiet = clear_of(ways.cells, butterflies, 2)
    count = rng.between(*difficulty.span((10, 14), (6, 12), (0, 1)))
    sketch.scatter(rng, COCOON * count, quiet, gap=3)
    return sketch.flip(rng)
