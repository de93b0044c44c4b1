"""What level generators draw with: Python's own random sequence, and errors in place of crashes."""

import random

import pytest

from edsgym._core.drawing import primitives as draw
from edsgym._core.drawing.primitives import FLOOR, WALL, Difficulty, Rng, Sketch, Ways, Yard


@pytest.mark.parametrize("seed", [0, 1, -1, 2**31, -(2**64), 7**8000], ids=lambda n: hex(n)[:20])
def test_draws_are_pythons(seed):
    rng, python = Rng(seed), random.Random(2 * seed if seed >= 0 else -2 * seed - 1)
    for _ in range(700):  # past the generator's first two refills
        assert rng.between(0, 2**30 - 1) == int(python.random() * 2**30)
    for count in 0, 1, 5, 4096:
        assert rng.shuffled(range(count)) == sorted(range(count), key=lambda _: python.random())
    assert rng.some(range(99), 0.3) == [at for at in range(99) if python.random() < 0.3]


def test_walks_stop_at_the_edge_of_the_largest_sketch():
    ways = Ways(Sketch(62, 62, rim=FLOOR), (0, 0))
    assert sorted(ways.cells) == sorted(draw.rectangle(0, 0, 62, 62))
    assert ways.beyond(121) == ways.farthest(1) == [(61, 61)]
    assert (len(ways.to((61, 61))), ways.to((62, 61))) == (123, [])


def test_extreme_counts_and_distances_are_clipped():
    sketch, most = Sketch(5, 5), 2**31 - 1
    ways = Ways(sketch, (1, 1))
    assert ways.farthest(most) == ways.within(most) == ways.beyond(-most) == ways.cells
    assert ways.farthest(-most) == draw.clear_of(sketch.inside, [(62, -1)], most) == []
    assert sorted(sketch.scatter(Rng(0), "x" * 99, sketch.inside, gap=most)) == sorted(ways.cells)


@pytest.mark.parametrize(
    ("error", "cause", "misuse"),
    [
        (ValueError, "a side has 3 to 62", lambda *_: Sketch(63, 5)),
        (ValueError, "a side has 3 to 62", lambda *_: Sketch(5, -1)),
        (ValueError, "one character", lambda *_: Sketch(5, 5, "")),
        (ValueError, "ASCII", lambda sketch, _: sketch.paint([(1, 1)], "é")),
        (ValueError, "NUL", lambda sketch, _: Ways(sketch, (1, 1), ".w\0")),
        (TypeError, "as a str", lambda sketch, _: sketch.find(None)),
        (TypeError, "two integers", lambda sketch, _: sketch[1, 1.0]),
        (TypeError, "two integers", lambda sketch, _: sketch.paint([(1,)], WALL)),
        (IndexError, r"\(5, 1\) is off the sketch", lambda sketch, _: sketch[5, 1]),
        (IndexError, "off the sketch", lambda sketch, _: sketch.paint([(1, -1)], WALL)),
        (IndexError, "off the sketch", lambda sketch, _: sketch.write((3, 4), "abc")),
        (IndexError, "off the sketch", lambda sketch, rng: Yard(sketch, rng, [(5, 0)], (1, 1))),
        (IndexError, "off any sketch", lambda sketch, _: Ways(sketch, (1, 10**6))),
        (IndexError, "off any sketch", lambda *_: draw.rectangle(1, 1, 2**31 - 1, 1)),
        (IndexError, "off any sketch", lambda *_: draw.shifted([(1, 1)], 2**31 - 1, 0)),
        (IndexError, "off any sketch", lambda *_: draw.neighbours([(0, -1)])),
        (ValueError, "at most 4096", lambda *_: draw.neighbours([(1, 1)] * 1025)),
        (ValueError, "at most 4096", lambda sketch, _: sketch.paint([(1, 1)] * 4097, WALL)),
        (ValueError, "at most 4096", lambda _, rng: rng.shuffled(range(4097))),
        (ValueError, "one of 0", lambda sketch, rng: sketch.place(rng, "A", [(0, 0)])),
        (ValueError, "from 2 to 1", lambda _, rng: rng.between(2, 1)),
        (TypeError, "a seed is", lambda *_: Rng(0.5)),
        (TypeError, "rng", lambda sketch, _: sketch.flip(None)),
        (ValueError, "from 0 to 1", lambda *_: Difficulty(float("nan"))),
        (ValueError, "5 by 5", lambda _, rng: draw.maze(rng, 4, 9)),
        (ValueError, "wide", lambda *both: draw.add_rooms(*both, depth=1, smallest=0, door=1)),
        (ValueError, "length", lambda *two: draw.add_obstacles(*two, tries=1, longest=0, mirror=0)),
        (ValueError, "beside", lambda one, _: draw.can_push_along(one, [(0, 0), (4, 4)], "w", "h")),
    ],
)
def test_misuse_is_refused(error, cause, misuse):
    with pytest.raises(error, match=cause):
        misuse(Sketch(5, 5), Rng(0))
