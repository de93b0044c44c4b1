"""A long walk through wide doorways and past cover, with no turret near either end."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch, Ways, clear_of, rectangle
from edsgym.games.generators.arena import arena


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = arena(rng, rng.between(25, 31), rng.between(13, 15), smallest=4, door=3)
    avatar = sketch.place(rng, "A", rectangle(1, 1, 3, sketch.height - 2))
    ways = Ways(sketch, avatar)
    goal = sketch.place(rng, "g", ways.farthest(40))
    posts = clear_of(clear_of(ways.cells, [avatar], 5), [goal], 2)
    turrets = rng.between(*difficulty.span((1, 2), (4, 10), (18, 24)))
    sketch.scatter(rng, "t" * turrets, posts, gap=difficulty.whole(5, 5, 3))
    return sketch.flip(rng)
