"""A key behind a line of holes, and for each hole a box that was pulled out of it."""

from edsgym._core.drawing.primitives import WALL, Difficulty, Rng, Sketch, neighbours
from edsgym.games.generators.causeway import causeway


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch, floor = causeway(
        rng,
        (difficulty.whole(7, 11, 13), difficulty.whole(7, 9, 11)),
        pits=rng.between(*difficulty.span((1, 1), (1, 3), (4, 4))),
        pulls=difficulty.whole(1, 2, 4),
        strokes=difficulty.whole(10, 20, 36),
        characters="k01",
    )
    # The door takes the place of a wall, so it is in no box's way.
    sketch[rng.pick(sketch.find(WALL, neighbours(floor)))] = "g"
    return sketch.flip(rng)
