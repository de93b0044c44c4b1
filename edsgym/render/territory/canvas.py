"""Where hexagons lie, and smooth shapes to draw on them."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from edsgym._core.territory.engine import Board
from edsgym.render.lettering import font_of
from edsgym.render.palette import BACKDROP, RGB, Pixels

Point = complex  # x + iy, with y downwards

_FINENESS = 2  # shapes are drawn larger and then shrunk, to smooth their edges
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

    def centre(self, cell: int) -> Point:
        row, column = (part - self.board.radius for part in divmod(cell, self.board.width))
        offset = complex(math.sqrt(3) * (column + row / 2), 1.5 * row)
        return complex(self.width, self.height) / 2 + self.size * offset

    def footing(self, cell: int) -> Point:
        """Where an army stands, below the scenery."""
        return self.centre(cell) + 0.17j * self.size

    def corners(self, cell: int, scale: float = 1) -> list[Point]:
        """Corners n and n + 1 bound the side towards neighbour n."""
        return [self.centre(cell) + self.size * scale * corner for corner in _CORNERS]

    def cell_at(self, x: float, y: float) -> int | None:
        gaps = abs(self._centres - complex(x, y))
        return int(gaps.argmin()) if gaps.min() <= self.size else None

    @functools.cached_property
    def _centres(self) -> NDArray[np.complex128]:
        return np.array([self.centre(cell) for cell in range(self.board.width**2)])


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _FINENESS, height * _FINENESS), BACKDROP)
        self._draw = ImageDraw.Draw(self._image)

    def pixels(self) -> Pixels:
        return np.array(self._image.reduce(_FINENESS))

    def polygon(self, points: Sequence[Point], fill: RGB, outline: RGB | None = None) -> None:
        self._draw.polygon(_fine(points), fill)
        if outline is not None:
            self.line([*points, points[0]], outline, 1)

    def line(self, points: Sequence[Point], colour: RGB, width: float) -> None:
        self._draw.line(_fine(points), colour, max(1, round(width * _FINENESS)), "curve")

    def disc(self, centre: Point, radius: float, fill: RGB) -> None:
        self._draw.ellipse(_fine([centre - radius * (1 + 1j), centre + radius * (1 + 1j)]), fill)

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
        font, rim = font_of(round(size * _FINENESS)), round(size * _FINENESS / 6) if halo else 0
        self._draw.text(
            _fine([at])[0], words, colour, font, anchor, stroke_width=rim, stroke_fill=halo
        )

    def arrow(self, start: Point, end: Point, colour: RGB, width: float, edge: RGB) -> None:
        along = (end - start) / abs(end - start) * width
        neck, side = end - 2.6 * along, along * 0.5j
        outline = [start + side, neck + side, neck + 3 * side, end, neck - 3 * side, neck - side]
        self.polygon([*outline, start - side], colour, edge)

    def dots(self, start: Point, end: Point, colour: RGB, radius: float) -> None:
        count = max(1, round(abs(end - start) / (3.5 * radius)))
        for step in range(count + 1):
            self.disc(start + (end - start) * step / count, radius, colour)


def mix(first: RGB, second: RGB, share: float) -> RGB:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def _fine(points: Sequence[Point]) -> list[tuple[float, float]]:
    return [(point.real * _FINENESS, point.imag * _FINENESS) for point in points]
