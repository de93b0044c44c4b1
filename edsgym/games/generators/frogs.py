"""Lanes of trucks with gaps to wait in, a bank to rest on, and a river that never runs dry."""

from edsgym._core.drawing.primitives import WALL, Difficulty, Rng, Sketch, Span, clear_of, rectangle

WIDTH = 20
GRASS, ROAD, WATER, LOG, DENSE, SPARSE = "+", ".", "0", "=", "1", "3"
SLOW_TRUCKS, FAST_TRUCKS = "-_", "xl"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    rivers = rng.between(*difficulty.span((1, 1), (2, 3), (4, 4)))
    roads = rng.between(*difficulty.span((1, 2), (2, 4), (4, 4)))
    sketch = Sketch(WIDTH, rivers + roads + 4, inside=GRASS, rim=GRASS)
    sketch.paint(rectangle(0, 0, WIDTH, 1), WALL)
    bank = 2 + rivers
    lengths, gaps = difficulty.span((3, 5), (2, 4), (1, 2)), difficulty.span((1, 2), (2, 4), (4, 7))
    for y in range(2, bank):
        _add_lane(sketch, rng, y, WATER, LOG, lengths, gaps)
        sketch[WIDTH - 1, y] = SPARSE if rng.chance(difficulty.real(0, 0.2, 0.6)) else DENSE
    lengths, gaps = (1, difficulty.whole(1, 2, 3)), difficulty.span((6, 9), (3, 6), (3, 4))
    for y in range(bank + 1, bank + 1 + roads):
        trucks = FAST_TRUCKS if rng.chance(difficulty.real(0.1, 0.4, 0.8)) else SLOW_TRUCKS
        _add_lane(sketch, rng, y, ROAD, rng.pick(trucks), lengths, gaps)
    # Logs drift left, so a flag on the right would leave little time to cross.
    flag = rng.between(2, WIDTH - 6)
    sketch[flag, 1] = "g"
    landing = difficulty.whole(8, 5, 1)
    sketch.paint(clear_of(rectangle(0, 1, WIDTH, 1), [(flag, 1)], landing), WALL)
    sketch[rng.between(1, WIDTH - 2), sketch.height - 1] = "A"
    return sketch


def _add_lane(
    sketch: Sketch, rng: Rng, y: int, ground: str, mover: str, lengths: Span, gaps: Span
) -> None:
    (shortest, longest), (narrowest, widest) = lengths, gaps
    lane, between, last_start = "", rng.between, WIDTH - longest - narrowest
    while len(lane) <= last_start:
        lane += mover * between(shortest, longest) + ground * between(narrowest, widest)
    lane, shift = lane.ljust(WIDTH, ground)[:WIDTH], rng.between(0, WIDTH - 1)
    sketch.write((0, y), lane[-shift:] + lane[:-shift])
