"""Cities on the ground, an avatar who starts over them, and missiles high above."""

from edsgym._core.drawing.primitives import Difficulty, Rng, Sketch, rectangle

WIDTH, HEIGHT = 24, 12
CITY, SLOW, FAST = "c", "m", "f"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(WIDTH, HEIGHT)
    count = rng.between(*difficulty.span((3, 3), (2, 3), (2, 2)))
    cities = sketch.scatter(rng, CITY * count, rectangle(2, HEIGHT - 3, WIDTH - 4, 2), gap=4)
    x, y = rng.pick(cities)
    sketch.place(rng, "A", rectangle(x - 1, y - 3, 3, 2))
    # No fewer missiles than cities, or standing still would win.
    count = rng.between(*difficulty.span((3, 3), (4, 6), (12, 16)))
    fast = difficulty.real(0, 0.25, 0.7)
    missiles = "".join(FAST if rng.chance(fast) else SLOW for _ in range(count))
    sketch.scatter(rng, missiles, rectangle(1, 1, WIDTH - 2, 2), gap=2)
    return sketch
