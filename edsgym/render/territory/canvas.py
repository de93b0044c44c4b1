"""Where hexagons lie, and smooth shapes to draw on them."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec

import numpy as np
from PIL import Image, ImageDraw

from edsgym._core.territory.engine import Board, Shape, paint
from edsgym.render.lettering import font_of
from edsgym.render.palette import BACKDROP, RGB, Pixels

Point = complex  # x + iy, with y downwards
Placed = tuple[Shape, int, int]  # with the x and y of its top left corner
Mark = tuple[Shape, int, int, RGB]
P = ParamSpec("P")

_FINENESS = 2  # shapes are drawn larger, and `paint` shrinks them, to smooth their edges
_CORNERS = [complex(math.sin(n * math.pi / 3), -math.cos(n * math.pi / 3)) for n in range(1, 8)]


class Hexes:
    """The pixels of a board's cells. `size` is from a cell's centre to its corners."""

    def __init__(self, board: Board, size: int | None = None) -> None:
        self.board = board
        self.size = max(18, min(38, 240 // board.radius)) if size is None else size
        if not 8 <= self.size <= 100:
            raise ValueError(f"size is from 8 to 100 pixels, not {size}")
        self.width = round(math.sqrt(3) * self.size * board.width) + 16
        self.height = self.size * (3 * board.radius + 2) + 16
        self._centres = _centres(board.radius, self.size, complex(self.width, self.height) / 2)

    def centre(self, cell: int) -> Point:
        return self._centres[cell]

    def footing(self, cell: int) -> Point:
        """Where an army stands, below the scenery."""
        return self.centre(cell) + 0.17j * self.size

    def cell_at(self, x: float, y: float) -> int | None:
        gaps = abs(np.array(self._centres) - complex(x, y))
        return int(gaps.argmin()) if gaps.min() <= self.size else None


@functools.lru_cache(maxsize=16)
def _centres(radius: int, size: int, middle: Point) -> list[Point]:
    steps = range(-radius, radius + 1)
    return [
        middle + size * complex(math.sqrt(3) * (column + row / 2), 1.5 * row)
        for row in steps
        for column in steps
    ]


def corners(centre: Point, size: float) -> list[Point]:
    """Corners n and n + 1 of a cell bound the side towards its neighbour n."""
    return [centre + size * corner for corner in _CORNERS]


def cached(
    draw: Callable[Concatenate["Canvas", P], None],
) -> Callable[Concatenate["Canvas", P], None]:
    """Keep the marks of a drawing function, for which its hashable arguments must settle all."""

    @functools.lru_cache(maxsize=2**13)
    def marks_of(*args: Any, **kwargs: Any) -> list[Mark]:
        draw(canvas := Canvas(0, 0), *args, **kwargs)
        return canvas.marks

    @functools.wraps(draw)
    def drawn(canvas: "Canvas", /, *args: Any, **kwargs: Any) -> None:
        canvas.marks += marks_of(*args, **kwargs)

    return drawn


class Canvas:
    """Collects marks, which are drawn when `pixels` are asked for."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height, self.marks = width, height, list[Mark]()

    def pixels(self) -> Pixels:
        return paint(tuple(self.marks), self._width, self._height, BACKDROP)

    def polygon(self, points: Sequence[Point], fill: RGB, outline: RGB | None = None) -> None:
        self.marks.append((*_shape("polygon", tuple(points)), fill))
        if outline is not None:
            self.line([*points, points[0]], outline, 1)

    def line(self, points: Sequence[Point], colour: RGB, width: float) -> None:
        pixels = max(1, round(width * _FINENESS))
        self.marks.append((*_shape("line", tuple(points), pixels), colour))

    def disc(self, centre: Point, radius: float, fill: RGB) -> None:
        box = centre - radius * (1 + 1j), centre + radius * (1 + 1j)
        self.marks.append((*_shape("ellipse", box), fill))

    def words(
        self,
        at: Point,
        words: str,
        size: float,
        colour: RGB,
        anchor: str = "mm",
        halo: RGB | None = None,
    ) -> None:
        """A `halo` in the colour of the ground parts the words from what lies under them."""
        (x, across), (y, down) = divmod(at.real * _FINENESS, 1), divmod(at.imag * _FINENESS, 1)
        layers = [(round(size * _FINENESS / 6), halo)] if halo else []
        for rim, ink in [*layers, (0, colour)]:
            shape, left, top = _lettering(words, round(size * _FINENESS), anchor, rim, across, down)
            self.marks.append((shape, int(x) + left, int(y) + top, ink))

    def arrow(self, start: Point, end: Point, colour: RGB, width: float, edge: RGB) -> None:
        along = (end - start) / abs(end - start) * width
        neck, side = end - 2.6 * along, along * 0.5j
        outline = [start + side, neck + side, neck + 3 * side, end, neck - 3 * side, neck - side]
        self.polygon([*outline, start - side], colour, edge)

    def dots(self, start: Point, end: Point, colour: RGB, radius: float) -> None:
        count = max(1, round(abs(end - start) / (3.5 * radius)))
        for step in range(count + 1):
            self.disc(start + (end - start) * step / count, radius, colour)


@functools.lru_cache(maxsize=2**15)
def _shape(method: str, points: tuple[Point, ...], width: int = 0) -> Placed:
    """What a method of Pillow's covers. Its rounding depends on x, so only y is shifted."""
    xs, ys = [each.real * _FINENESS for each in points], [each.imag * _FINENESS for each in points]
    left, top = (max(int(min(each)) - width - 1, 0) for each in (xs, ys))
    right, bottom = (max(int(max(each)), 0) + width + 2 for each in (xs, ys))
    mask, options = Image.new("L", (right, bottom - top)), (width, "curve") if width else ()
    shifted = [(x, y - top) for x, y in zip(xs, ys, strict=True)]
    getattr(ImageDraw.Draw(mask), method)(shifted, 255, *options)
    return Shape(mask.crop((left, 0, right, bottom - top)).tobytes(), right - left), left, top


@functools.lru_cache(maxsize=4096)
def _lettering(words: str, size: int, anchor: str, rim: int, across: float, down: float) -> Placed:
    """Words that are anchored that far into the pixel at the origin."""
    font = font_of(size)
    left, top, right, bottom = map(int, font.getbbox(words, anchor=anchor, stroke_width=rim))
    left, top = min(left - 1, 0), min(top - 1, 0)
    draw = ImageDraw.Draw(mask := Image.new("L", (right + 2 - left, bottom + 2 - top)))
    draw.text((across - left, down - top), words, 255, font, anchor, stroke_width=rim)
    return Shape(mask.tobytes(), mask.width), left, top


def mix(first: RGB, second: RGB, share: float) -> RGB:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
