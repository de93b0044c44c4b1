"""A track of fences with gaps, beside a rival who needs longer than the shortest way through."""

import math

from edsgym._core.drawing.primitives import FLOOR, WALL, Difficulty, Rng, Sketch, Ways, rectangle

HEIGHT, TOP = 9, 3  # the rival has a lane of its own above the track
SPEEDS = {"h": 0.6, "n": 0.3, "t": 0.15}


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    width = rng.between(*difficulty.span((8, 12), (24, 34), (44, 48)))
    sketch, finish, rows = Sketch(width, HEIGHT), width - 2, HEIGHT - 1 - TOP
    sketch.paint(rectangle(1, TOP - 1, width - 2, 1), WALL)
    pitches, gaps = difficulty.span((2, 4), (3, 6), (2, 3)), difficulty.span((3, 4), (1, 3), (1, 1))
    x = 1
    while (x := x + rng.between(*pitches)) < finish - 1:
        gap = rng.between(*gaps)
        sketch.paint(rectangle(x, TOP, 1, rows), WALL)
        sketch.paint(rectangle(x, TOP + rng.between(0, rows - gap), 1, gap), FLOOR)
    ways = Ways(sketch, sketch.place(rng, "A", rectangle(1, TOP, 1, rows)))
    sketch.paint([(finish, 1), *rectangle(finish, TOP, 1, rows)], "g")
    steps = len(ways.to(sketch.find("g", ways.cells)[0])) - 1  # to the nearest goal
    ticks = steps * difficulty.real(8, 2.5, 1.3)
    # A camel wins on touching the finish, a cell before it stands there.
    lengths = {camel: math.ceil(ticks * speed) + 1 for camel, speed in SPEEDS.items()}
    camel = next((camel for camel in SPEEDS if lengths[camel] < finish), "t")
    sketch[max(1, finish - lengths[camel]), 1] = camel
    return sketch
