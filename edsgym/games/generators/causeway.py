"""A box puzzle in which pits must be filled, made by pulling each box out of its pit."""

from edsgym._core.drawing.primitives import (
    BOX,
    FLOOR,
    WALL,
    Cell,
    Rng,
    Sketch,
    Yard,
    clear_of,
    rectangle,
)


def causeway(
    rng: Rng, size: Cell, *, pits: int, pulls: int, strokes: int, characters: str
) -> tuple[Sketch, list[Cell]]:
    """A prize behind a line of up to so many pits, a box for each, and the floor of their yard.

    `characters` are those of the prize, a pit and a box.
    """
    prize, pit, box_character = list(characters)
    sketch = Sketch(*size, inside=WALL)
    x, mouth_y = rng.between(1, sketch.width - 2), pits + 2
    mouth, run_up = (x, mouth_y), (x, mouth_y + 1)
    allowed = clear_of(sketch.inside, rectangle(x - 1, 1, 3, mouth_y - 1))
    yard = Yard(sketch, rng, allowed, run_up)
    sketch[mouth] = FLOOR
    yard.dig(strokes)
    line = rectangle(x, 2, 1, pits)  # the deepest pit is the last to be filled
    count = 0
    while count < pits and not clear_of([mouth, run_up], yard.reach()):
        count += 1
        yard.stand(run_up)
        box = mouth
        sketch[box] = BOX
        for _ in range(pulls):
            box = yard.pull(box, mouth)
    floor = sketch.find(FLOOR + BOX)
    sketch[rng.pick(yard.reach())] = "A"
    sketch.paint(sketch.find(BOX), box_character)
    sketch.paint(line, FLOOR)
    sketch.paint(line[:count], pit)
    sketch[x, 1] = prize
    return sketch, floor
