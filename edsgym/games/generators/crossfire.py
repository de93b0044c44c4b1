"""A long walk through wide doorways and past cover, with no turret near either end."""

from edsgym.games.generators.difficulty import Difficulty
from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import Sketch, Ways, apart
from edsgym.games.generators.terrain import arena


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = arena(rng, rng.between(25, 31), rng.between(13, 15), smallest=4, door=3)
    avatar = sketch.place(rng, "A", [cell for cell in sketch.inside if cell[0] <= 3])
    ways = Ways(sketch, avatar)
    goal = sketch.place(rng, "g", ways.farthest(40))
    posts = [cell for cell in ways.steps if apart(cell, avatar) > 5 and apart(cell, goal) > 2]
    turrets = rng.between(*difficulty.span((1, 2), (4, 10), (18, 24)))
    sketch.scatter(rng, "t" * turrets, posts, gap=difficulty.whole(5, 5, 3))
    return sketch.flip(rng)
