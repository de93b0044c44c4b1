"""A cave whose exit and nine diamonds can be dug out without loosing a boulder or a creature."""

from edsgym._core.drawing.primitives import (
    WALL,
    Cell,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    clear_of,
    neighbours,
    rectangle,
    shifted,
)

DIRT, OPEN, BOULDER, DIAMOND, EXIT = ".", "-", "o", "x", "e"
RISKY = "!"
NEEDED = 9


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(difficulty.whole(14, 20, 22), difficulty.whole(9, 11, 12))
    seam = _seam(sketch, rng)
    for _ in range(rng.between(*difficulty.span((0, 0), (1, 2), (5, 7)))):
        _try_den(sketch, rng, seam)
    for _ in range(rng.between(*difficulty.span((0, 1), (2, 3), (3, 5)))):
        x, y = rng.pick(sketch.inside)
        ledge = rectangle(x, y, min(rng.between(2, 6), sketch.width - 1 - x), 1)
        sketch.paint(sketch.find(DIRT, clear_of(ledge, seam)), WALL)
    stony = clear_of(rng.some(sketch.find(DIRT), difficulty.real(0.03, 0.09, 0.3)), seam)
    bases = sketch.find(DIRT + WALL, clear_of(shifted(stony, 0, 1), seam))
    sketch.paint(shifted(bases, 0, -1), BOULDER)
    propping = sketch.find(DIRT, bases)
    sketch.paint(propping, RISKY)
    safe = Ways(sketch, sketch.place(rng, "A", sorted(seam)[:4]))
    sketch.place(rng, EXIT, safe.farthest(difficulty.whole(12, 12, 3)))
    sketch.scatter(rng, DIAMOND * (NEEDED + difficulty.whole(6, 4, 0)), safe.cells, gap=2)
    sketch.paint(sketch.find(RISKY), DIRT)
    sketch.scatter(rng, DIAMOND * rng.between(1, 3), propping)
    return sketch.flip(rng, vertically=False)


def _seam(sketch: Sketch, rng: Rng) -> set[Cell]:
    """An unbroken line of dirt from side to side, which nothing may endanger."""
    lowest = sketch.height - 2
    seam, y = set(), rng.between(1, lowest)
    for x in range(1, sketch.width - 1):
        seam.add((x, y))
        if 1 <= (turn := y + rng.between(-1, 1)) <= lowest:
            y = turn
            seam.add((x, y))
    return seam


def _try_den(sketch: Sketch, rng: Rng, seam: set[Cell]) -> None:
    width, height = rng.between(2, 4), rng.between(1, 3)
    left, top = rng.between(1, sketch.width - 1 - width), rng.between(1, sketch.height - 1 - height)
    den = rectangle(left, top, width, height)
    around = neighbours(den)
    if seam.isdisjoint(around) and sketch.find(DIRT + RISKY, den) == den:
        sketch.paint(sketch.find(DIRT, around), RISKY)
        sketch.paint(den, OPEN)
        sketch[rng.pick(den)] = rng.pick("cb")
