"""Two one-way corridors to a room with a box: few coins at once, or more after a long walk."""

from edsgym._core.drawing.primitives import FLOOR, WALL, Cell, Difficulty, Rng, Sketch, rectangle

WIDTH = 17
ROOM = WIDTH - 5  # the first of its four columns
COIN, SWITCH, BOX, HOLE, PIRANHA = "c", "s", "1", "0", "e"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    height = rng.between(*difficulty.span((7, 8), (8, 11), (11, 12)))
    sketch = Sketch(WIDTH, height, inside=WALL)
    sketch.paint(rectangle(ROOM, 1, 4, height - 2), FLOOR)
    poor, rich = rectangle(2, 1, ROOM - 2, 1), _winding(rng, height)
    porch = rectangle(1, 1, 1, rich[0][1])
    sketch.paint([*porch, *poor, *rich], FLOOR)
    sketch.paint([poor[0], poor[-1], rich[0], rich[-1]], SWITCH)
    sketch[rng.pick(porch[1:-1])] = "A"  # a switch walls up the cell that it is entered from
    few = rng.between(1, 3)
    sketch.paint(poor[1 : 1 + few], COIN)
    sketch.paint(rich[-1 - few - rng.between(1, 3) : -1], COIN)
    # The box keeps off the room's walls, so it can be pushed down its column and then across.
    x, y = box = rng.between(ROOM + 1, ROOM + 2), rng.between(2, height - 4)
    far = min(height - 3, y + rng.between(*difficulty.span((1, 1), (1, 2), (3, 6))))
    sketch[box] = BOX
    sketch[ROOM + 3 if rng.chance(difficulty.real(0, 0.3, 1)) else x, far] = HOLE
    piranhas = PIRANHA * difficulty.whole(0, 0, 2)
    sketch.scatter(rng, piranhas, rectangle(ROOM + 1, height - 2, 3, 1))
    return sketch.flip(rng)


def _winding(rng: Rng, height: int) -> list[Cell]:
    """From the porch to the room, with a wall between each bend and the next."""
    y = rng.between(3, height - 2)
    cells = [(2, y)]
    for x in range(3, ROOM - 2, 2):
        turn = rng.between(3, height - 2)
        bend = rectangle(x, min(y, turn), 1, abs(turn - y) + 1)
        cells += bend if turn >= y else bend[::-1]
        cells.append((x + 1, turn))
        y = turn
    return [*cells, (ROOM - 1, y)]
