"""A small market with coins enough for the cheapest loan, and too few for the dearest."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch, Ways, add_obstacles, add_rooms

INVESTORS = "skp"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(13, 7)
    add_rooms(sketch, rng, depth=rng.between(0, 2), smallest=2, door=rng.between(1, 2))
    add_obstacles(sketch, rng, tries=8, longest=3, mirror=rng.chance(0.5))
    ways = Ways(sketch, sketch.place(rng, "A", sketch.inside))
    # No investor stands in the way of anything, so no loan is forced on the player.
    sketch.scatter(rng, INVESTORS + rng.pick(["", "", "k", "p"]), ways.ends(), gap=3)
    coins = rng.between(*difficulty.span((6, 6), (3, 6), (3, 3)))
    sketch.scatter(rng, "c" * coins, sketch.inside, gap=2)
    return sketch.flip(rng)
