"""Rooms that are filled with boxes and holes around one walk to the exit, which stays possible."""

from edsgym._core.drawing.primitives import (
    FLOOR,
    Cell,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    add_rooms,
    can_push_along,
    clear_of,
    rectangle,
)

BOX, HOLE, EXIT = "1", "h", "x"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(13, 9)
    depth = rng.between(*difficulty.span((1, 2), (2, 3), (3, 4)))
    add_rooms(sketch, rng, depth=depth, smallest=2, door=1)
    avatar = sketch.place(rng, "A", rectangle(1, 1, 2, sketch.height - 2))
    ways = Ways(sketch, avatar)
    walk = ways.to(sketch.place(rng, EXIT, ways.farthest(8)))
    aside = clear_of(sketch.inside, walk)
    # A hole swallows a box that would jam, so the hardest levels have few.
    holes = rng.between(*difficulty.span((0, 2), (2, 5), (0, 1)))
    sketch.scatter(rng, HOLE * holes, aside, gap=3)
    ahead = rng.shuffled(walk)[: int(len(walk) * difficulty.real(0.1, 0.5, 1))]
    around = rng.shuffled(aside)[: rng.between(*difficulty.span((1, 4), (6, 14), (14, 20)))]
    for cell in ahead + around:
        _try_box(sketch, cell, walk)
    # Box up the ways that need no push.
    area = len(sketch.inside)
    for _ in range(difficulty.whole(0, area, area)):
        free_way = Ways(sketch, avatar, FLOOR + EXIT).to(walk[-1])
        if not any(_try_box(sketch, cell, walk) for cell in rng.shuffled(free_way)):
            break
    return sketch.flip(rng)


def _try_box(sketch: Sketch, cell: Cell, walk: list[Cell]) -> bool:
    if sketch[cell] != FLOOR:
        return False
    sketch[cell] = BOX
    if can_push_along(sketch, walk, BOX, HOLE):
        return True
    sketch[cell] = FLOOR
    return False
