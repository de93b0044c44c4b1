"""A hall of waiters, with one door to a maze whose far end they seldom reach."""

from edsgym._core.drawing.primitives import (
    FLOOR,
    WALL,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    clear_of,
    maze,
    rectangle,
    shifted,
)

WIDTH, HEIGHT = 13, 9
DOOR = 6  # the column between the hall and the maze
MINT, WAITER = "m", "e"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(WIDTH, HEIGHT, inside=WALL)
    sketch.paint(shifted(maze(rng, WIDTH - DOOR, HEIGHT).find(FLOOR), DOOR, 0), FLOOR)
    entries = [Ways(sketch, (DOOR + 1, y)) for y in (1, 3, 5)]
    (_, door), *_, refuge = max((ways.to(ways.farthest(1)[0]) for ways in entries), key=len)
    hall = rectangle(1, 1, DOOR - 1, rng.between(5, HEIGHT - 2))
    sketch.paint([*hall, (DOOR, door)], FLOOR)
    avatar = sketch.place(rng, "A", hall)
    way_out = Ways(sketch, avatar).to(refuge)
    waiters = rng.between(*difficulty.span((1, 1), (3, 5), (8, 10)))
    sketch.scatter(rng, WAITER * waiters, clear_of(hall, [avatar], 1), gap=2)
    # The way out leaves room for a few more mints, but eating all that lie about is always fatal.
    in_the_way = rng.between(*difficulty.span((0, 1), (3, 4), (5, 6)))
    eaten = sketch.scatter(rng, MINT * in_the_way, way_out)
    others = 11 - len(eaten) + rng.between(0, 2)
    sketch.scatter(rng, MINT * others, clear_of(sketch.inside, way_out))
    return sketch.flip(rng)
