"""Rooms that are filled with boxes and holes around one walk to the exit, which stays possible."""

import itertools

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Cell, Sketch, Ways
from edsgym.games.generators.terrain import add_rooms

BOX, HOLE, EXIT = "1", "h", "x"


def draw(rng: Rng) -> Sketch:
    sketch = Sketch(13, 9)
    add_rooms(sketch, rng, depth=rng.between(2, 3), smallest=2, door=1)
    avatar = sketch.place(rng, "A", [cell for cell in sketch.inside if cell[0] <= 2])
    ways = Ways(sketch, avatar)
    walk = ways.to(sketch.place(rng, EXIT, ways.farthest(8)))
    aside = [cell for cell in sketch.inside if cell not in walk]
    sketch.scatter(rng, HOLE * rng.between(2, 5), aside, gap=3)
    for cell in rng.shuffled(walk)[: len(walk) // 2] + rng.shuffled(aside)[: rng.between(6, 14)]:
        _try_box(sketch, cell, walk)
    for _ in sketch.inside:  # box up the ways that need no push
        ways = Ways(sketch, avatar, FLOOR + EXIT)
        free_way = ways.to(walk[-1]) if walk[-1] in ways.steps else []
        if not any(_try_box(sketch, cell, walk) for cell in rng.shuffled(free_way)):
            break
    return sketch.flip(rng)


def _try_box(sketch: Sketch, cell: Cell, walk: list[Cell]) -> bool:
    if sketch[cell] != FLOOR:
        return False
    sketch[cell] = BOX
    if not _can_push_along(sketch.copy(), walk):
        sketch[cell] = FLOOR
    return sketch[cell] == BOX


def _can_push_along(cells: dict[Cell, str], walk: list[Cell]) -> bool:
    for (from_x, from_y), (x, y) in itertools.pairwise(walk):
        if cells[x, y] == BOX:
            ahead = 2 * x - from_x, 2 * y - from_y
            if cells[ahead] == FLOOR:
                cells[ahead] = BOX
            elif cells[ahead] != HOLE:
                return False
            cells[x, y] = FLOOR
    return True
