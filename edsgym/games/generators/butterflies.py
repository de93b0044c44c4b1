"""A connected garden, whose cocoons are all in the butterflies' reach but none at their side."""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import Sketch, Ways, apart
from edsgym.games.generators.terrain import arena

COCOON, BUTTERFLY = "0", "1"
HEAD_START = 12  # the steps from any butterfly to the last cocoon, which keeps the game alive


def draw(rng: Rng) -> Sketch:
    sketch = arena(rng, rng.between(24, 28), rng.between(10, 12), smallest=3, door=2)
    last = sketch.place(rng, COCOON, [cell for cell in sketch.inside if cell[0] <= 2])
    ways = Ways(sketch, last)
    avatar = sketch.place(rng, "A", ways.beyond(2))
    meadow = [cell for cell in ways.beyond(HEAD_START) if apart(cell, avatar) > 2]
    butterflies = sketch.scatter(rng, BUTTERFLY * rng.between(4, 9), meadow, gap=3)
    quiet = [cell for cell in ways.steps if all(apart(cell, one) > 2 for one in butterflies)]
    sketch.scatter(rng, COCOON * rng.between(6, 12), quiet, gap=3)
    return sketch.flip(rng)
