"""Territory's canvas gives the very pixels that Pillow draws."""

import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from edsgym._core.territory.engine import Shape, paint
from edsgym.render.lettering import font_of
from edsgym.render.palette import BACKDROP
from edsgym.render.territory.canvas import Canvas

WIDTH, HEIGHT, RED = 97, 61, (255, 0, 0)


@pytest.mark.parametrize("seed", range(8))
def test_shapes_and_words_are_as_pillow_draws_them_also_over_the_edges(seed):
    rng, canvas = random.Random(seed), Canvas(WIDTH, HEIGHT)
    draw = ImageDraw.Draw(image := Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), BACKDROP))
    for _ in range(3):
        points = [complex(rng.uniform(-9, 110), rng.uniform(-9, 70)) for _ in range(6)]
        fine = [(2 * point.real, 2 * point.imag) for point in points]
        ink = [tuple(rng.randbytes(3)) for _ in range(4)]
        canvas.polygon(points[:3], ink[0])
        draw.polygon(fine[:3], ink[0])
        canvas.line(points[2:5], ink[1], width := rng.randint(1, 6))
        draw.line(fine[2:5], ink[1], 2 * width, "curve")
        canvas.disc(points[5], 8, ink[2])
        draw.ellipse([each + side for side in (-16, 16) for each in fine[5]], ink[2])
        x, y, anchor = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), rng.choice(["mm", "lm", "rm"])
        canvas.words(complex(x, y), "Jéy 12", 12, ink[3], anchor)
        draw.text((2 * x, 2 * y), "Jéy 12", ink[3], font_of(24), anchor)
    assert np.array_equal(canvas.pixels(), image.reduce(2))


def test_a_shape_far_outside_the_picture_is_left_out():
    shape, far = Shape(b"\xff" * 4, 2), 2**31 - 1
    marks = [(shape, x, y, RED) for x in (-far, 0, far) for y in (-far, 0, far)]
    assert paint(tuple(marks), 2, 1, (0, 0, 9)).tolist() == [[[*RED], [0, 0, 9]]]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Shape(b"abc", 2),
        lambda: Shape(b"", 0),
        lambda: paint((), 0, 1, RED),
        lambda: paint((), 1, 1, (1, 2)),
        lambda: paint((None,), 1, 1, RED),
        lambda: paint(((None, 0, 0, RED),), 1, 1, RED),
        lambda: paint(((b"", 0, 0, RED),), 1, 1, RED),
    ],
)
def test_a_mistake_is_an_error_and_no_crash(mistake):
    with pytest.raises((TypeError, ValueError, IndexError)):
        mistake()
