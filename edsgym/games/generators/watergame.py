"""A door behind a channel of water, and for each cell of it a box that was pulled out of it."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch
from edsgym.games.generators.causeway import causeway


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch, _ = causeway(
        rng,
        (8, 9),
        pits=rng.between(*difficulty.span((1, 1), (1, 2), (3, 3))),
        pulls=difficulty.whole(0, 2, 4),
        strokes=difficulty.whole(12, 14, 20),
        characters="oxc",
    )
    return sketch.flip(rng)
