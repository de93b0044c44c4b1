"""One or two portals high in the sky, over a row of bases that share a random shape."""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Sketch, rectangle

WIDTH, HEIGHT = 30, 11
BASE, SLOW_PORTAL, FAST_PORTAL = "0", "1", "2"


def draw(rng: Rng) -> Sketch:
    sketch = Sketch(WIDTH, HEIGHT, rim=FLOOR)
    portals = rng.pick([SLOW_PORTAL, FAST_PORTAL, SLOW_PORTAL * 2, SLOW_PORTAL + FAST_PORTAL])
    # Aliens sink at each edge, so high portals on the left leave the most time to shoot them.
    for portal, y in zip(portals, rng.shuffled(range(3)), strict=False):
        sketch[rng.between(0, WIDTH // 2), y] = portal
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
        sketch.paint([(left + index * pitch + x, top - lift + y) for x, y in shape], BASE)
