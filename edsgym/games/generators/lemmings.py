"""Caves in the rock, with an unbroken ridge between the entrance and the exit.

The easiest settings may leave the ridge out.
"""

from edsgym._core.drawing.primitives import (
    FLOOR,
    WALL,
    Cell,
    Difficulty,
    Rng,
    Sketch,
    Span,
    clear_of,
    rectangle,
)

WIDTH, HEIGHT = 21, 11
HOLE = "h"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(WIDTH, HEIGHT, inside=WALL)
    entrance = rng.between(1, 5), rng.between(1, HEIGHT - 2)
    way_out = rng.between(WIDTH - 6, WIDTH - 2), rng.between(1, HEIGHT - 2)
    home = _add_cave(sketch, rng, entrance)
    caves = difficulty.span((30, 40), (4, 12), (1, 3))
    for cell in [way_out, *rng.shuffled(sketch.inside)[: rng.between(*caves)]]:
        _add_cave(sketch, rng, cell)
    _add_ridge(sketch, rng, difficulty.span((0, 1), (2, 3), (3, 3)))
    sketch[entrance], sketch[way_out] = "e", "x"
    sketch.place(rng, "A", [cell for cell in home if cell[0] < WIDTH // 2 - 3])
    trail = _trail(sketch, rng, entrance, way_out)
    _add_holes(sketch, rng, trail, rng.between(*difficulty.span((0, 2), (3, 7), (8, 12))))
    return sketch.flip(rng)


def _add_cave(sketch: Sketch, rng: Rng, around: Cell) -> list[Cell]:
    width, height = rng.between(3, 6), rng.between(2, 5)
    left = max(1, min(around[0] - rng.between(0, width - 1), WIDTH - 1 - width))
    top = max(1, min(around[1] - rng.between(0, height - 1), HEIGHT - 1 - height))
    cave = rectangle(left, top, width, height)
    sketch.paint(cave, FLOOR)
    return cave


def _add_ridge(sketch: Sketch, rng: Rng, thicknesses: Span) -> None:
    first, last = WIDTH // 2 - 3, WIDTH // 2 + 2
    x, thickness = rng.between(first, last), rng.between(*thicknesses)
    for y in range(1, HEIGHT - 1):
        sketch.paint(rectangle(x, y, thickness, 1), WALL)
        x = max(first, min(x + rng.between(-1, 1), last))


def _trail(sketch: Sketch, rng: Rng, entrance: Cell, way_out: Cell) -> set[Cell]:
    """Where lemmings can get to, if a wall is dug out wherever they would be stuck."""
    trail = {entrance}
    down = 1 if way_out[1] > entrance[1] else -1
    for x in range(entrance[0], way_out[0] + 1):
        for y in range(entrance[1], way_out[1] + down, down):
            if (x, y) in trail and (x, y) != way_out:
                ahead = [(x + 1, y)] * (x != way_out[0]) + [(x, y + down)] * (y != way_out[1])
                clear = [cell for cell in ahead if sketch[cell] != WALL or cell in trail]
                trail.update(clear or [rng.pick(ahead)])
    return trail


def _add_holes(sketch: Sketch, rng: Rng, trail: set[Cell], wanted: int) -> None:
    """Holes keep off the trail, so that every lemming can be saved by careful digging.

    They never touch each other or the avatar, who can therefore get round each one.
    """
    for x, y in clear_of(rng.shuffled(sketch.inside), trail, 1):
        if not wanted:
            break
        around = rectangle(x - 1, y - 1, 3, 3)
        if sketch.find(FLOOR + WALL, around) == around:
            sketch[x, y] = HOLE
            wanted -= 1
