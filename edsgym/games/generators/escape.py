"""Rooms that are filled with boxes and holes around one walk to the exit, which stays possible."""

import itertools

from edsgym.games.generators.difficulty import Difficulty
from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Cell, Sketch, Ways
from edsgym.games.generators.terrain import add_rooms

BOX, HOLE, EXIT = "1", "h", "x"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(13, 9)
    depth = rng.between(*difficulty.span((1, 2), (2, 3), (3, 4)))
    add_rooms(sketch, rng, depth=depth, smallest=2, door=1)
    avatar = sketch.place(rng, "A", [cell for cell in sketch.inside if cell[0] <= 2])
    ways = Ways(sketch, avatar)
    walk = ways.to(sketch.place(rng, EXIT, ways.farthest(8)))
    aside = [cell for cell in sketch.inside if cell not in walk]
    # A hole swallows a box that would jam, so the hardest levels have few.
    holes = rng.between(*difficulty.span((0, 2), (2, 5), (0, 1)))
    sketch.scatter(rng, HOLE * holes, aside, gap=3)
    ahead = rng.shuffled(walk)[: int(len(walk) * difficulty.real(0.1, 0.5, 1))]
    around = rng.shuffled(aside)[: rng.between(*difficulty.span((1, 4), (6, 14), (14, 20)))]
    for cell in ahead + around:
        _try_box(sketch, cell, walk)
    # Box up the ways that need no push.
    for _ in range(difficulty.whole(0, len(sketch.inside), len(sketch.inside))):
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
