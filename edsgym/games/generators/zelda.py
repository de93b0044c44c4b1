"""Rooms with a distant key and door, and monsters that start out of the avatar's reach."""

from edsgym._core.drawing.primitives import (
    Difficulty,
    Rng,
    Sketch,
    Ways,
    add_obstacles,
    add_rooms,
    clear_of,
)

KEY, DOOR = "+", "g"
MONSTERS = "333332211"  # from the slowest


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(difficulty.whole(9, 13, 13), difficulty.whole(7, 9, 9))
    depth = rng.between(*difficulty.span((0, 1), (1, 3), (3, 4)))
    add_rooms(sketch, rng, depth=depth, smallest=2, door=difficulty.whole(2, 2, 1))
    add_obstacles(sketch, rng, tries=6, longest=3, mirror=False)
    avatar = sketch.place(rng, "A", sketch.inside)
    ways = Ways(sketch, avatar)
    sketch.place(rng, DOOR, ways.ends())  # it blocks the way until the key is found
    sketch.place(rng, KEY, ways.farthest(difficulty.whole(25, 25, 6)))
    first = difficulty.whole(0, 4, 5)
    count = rng.between(*difficulty.span((1, 1), (2, 4), (12, 15)))
    monsters = "".join(rng.pick(MONSTERS[first : first + 4]) for _ in range(count))
    lairs = clear_of(ways.cells, [avatar], 3)
    sketch.scatter(rng, monsters, lairs, gap=difficulty.whole(2, 2, 1))
    return sketch
