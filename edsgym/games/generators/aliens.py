"""Up to three portals high in the sky, over a row of bases that share a random shape."""

from edsgym._core.drawing.primitives import FLOOR, Difficulty, Rng, Sketch, rectangle, shifted

WIDTH, HEIGHT = 30, 11
BASE = "0"
PORTALS = ("1", "1", "1", "1", "2", "11", "12", "22", "112", "122", "222")  # 1 is slow, 2 fast


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(WIDTH, HEIGHT, rim=FLOOR)
    first, drop = difficulty.whole(0, 3, 7), difficulty.whole(0, 0, 3)
    portals = rng.pick(PORTALS[first : first + 4])
    # Aliens sink at each edge, so high portals on the left leave the most time to shoot them.
    for portal, y in zip(portals, rng.shuffled(range(3)), strict=False):
        sketch[rng.between(0, WIDTH // 2), y + drop] = portal
    _add_bases(sketch, rng)
    sketch[rng.between(1, WIDTH - 2), HEIGHT - 1] = "A"
    return sketch


def _add_bases(sketch: Sketch, rng: Rng) -> None:
    width, height, gap = rng.between(2, 6), rng.between(1, 3), rng.between(2, 5)
    half = rng.shuffled(rectangle(0, 0, (width + 1) // 2, height))
    half = half[: rng.between(len(half) // 2 + 1, len(half))]
    shape = half + [(width - 1 - x, y) for x, y in half]
    count = rng.between(2, (WIDTH - 2 + gap) // (width + gap))
    pitch = (WIDTH + gap - 2) // count
    left = (WIDTH - (count - 1) * pitch - width) // 2
    top, stagger = HEIGHT - 2 - height, rng.between(0, 1)
    for index in range(count):
        lift = stagger * (index % 2)
        sketch.paint(shifted(shape, left + index * pitch, top - lift), BASE)
