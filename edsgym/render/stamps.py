"""Icons scaled to a cell's size, in the form that is quickest to put on a picture."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edsgym.render.icons import SIDE, Look
from edsgym.render.palette import OUTLINE, Pixels
from edsgym.vgdl import Direction

_POINTER = Look("pointer", "yellow")
_POINTER_REACH = 0.6  # in cells: clear of the sprite's face, yet not taken for a neighbour


@dataclass(frozen=True, slots=True)
class Stamp:
    """Pixels that are opaque where `mask` is set, `left` and `top` from their cell's corner."""

    pixels: Pixels
    mask: NDArray[np.bool_]  # for each channel
    left: int
    top: int
    size: tuple[int, int] | None = None  # the height and width to which it is stretched

    def press(self, canvas: Pixels, x: int, y: int) -> None:
        """Draw it unstretched, on a canvas that holds it whole, for the cell at (x, y)."""
        (height, width, _), x, y = self.pixels.shape, x + self.left, y + self.top
        np.copyto(canvas[y : y + height, x : x + width], self.pixels, where=self.mask)

    def stretched(self, across: float, down: float) -> "Stamp":
        """The stamp for a sprite that is so many cells wide and high."""
        height, width, _ = self.pixels.shape
        size = max(1, round(height * down)), max(1, round(width * across))
        return Stamp(
            self.pixels, self.mask, round(self.left * across), round(self.top * down), size
        )


def stamp(look: Look, facing: Direction, cell: int) -> Stamp:
    """Facings that the art does not tell apart share one stamp."""
    is_plain = not (look.shows(facing) or look.shows(look.facing))
    return _stamp(look, Direction.NONE if is_plain else facing, cell)


@functools.lru_cache(maxsize=4096)
def _stamp(look: Look, facing: Direction, cell: int) -> Stamp:
    rgba = _scaled(look.pixels(facing), cell)
    # The best-covered pixel always counts, so that no icon vanishes in a tiny cell.
    pixels, mask = rgba[..., :3], rgba[..., 3] >= min(100, rgba[..., 3].max())
    margin = 0 if look.terrain else (cell + 8) // 24
    if margin:
        pixels, mask = _outlined(pixels, mask, margin)
    return Stamp(pixels.copy(), np.dstack([mask] * 3), -margin, -margin)


@functools.lru_cache(maxsize=64)
def pointer(facing: Direction, cell: int) -> Stamp:
    """An arrowhead just ahead of a cell."""
    head = stamp(_POINTER, facing, cell)
    x, y = (round(step * cell * _POINTER_REACH) for step in facing.value)
    return Stamp(head.pixels, head.mask, head.left + x, head.top + y)


def _scaled(rgba: Pixels, cell: int) -> Pixels:
    """Enlarging by a whole factor and then averaging keeps edges crisp and lines even."""
    factor = -(-cell // SIDE)
    large = Image.fromarray(rgba.repeat(factor, 0).repeat(factor, 1))
    if cell < SIDE:
        large = large.resize((SIDE * cell, SIDE * cell), Image.Resampling.NEAREST)
    return np.asarray(large.resize((cell, cell), Image.Resampling.BOX))


def _outlined(
    pixels: Pixels, mask: NDArray[np.bool_], margin: int
) -> tuple[Pixels, NDArray[np.bool_]]:
    """A dark edge lets any sprite stand out on any ground."""
    pixels = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)))
    mask = np.pad(mask, margin)
    pixels[~mask] = OUTLINE
    for axis in (0, 1):
        for _ in range(margin):
            mask = mask | np.roll(mask, 1, axis) | np.roll(mask, -1, axis)
    return pixels, mask
