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
    mask: NDArray[np.bool_]  # for each channel, as a mask that must be broadcast is much slower
    left: int
    top: int

    def press(self, canvas: Pixels, x: int, y: int) -> None:
        """Draw it for the cell whose corner is at (x, y), leaving out what is off the canvas."""
        pixels, mask = self.pixels, self.mask
        x, y = x + self.left, y + self.top
        if x < 0 or y < 0:
            inside = np.s_[max(-y, 0) :, max(-x, 0) :]
            pixels, mask, x, y = pixels[inside], mask[inside], max(x, 0), max(y, 0)
        height, width, _ = pixels.shape
        area = canvas[y : y + height, x : x + width]
        if area.shape != pixels.shape:
            height, width, _ = area.shape
            pixels, mask = pixels[:height, :width], mask[:height, :width]
        np.copyto(area, pixels, where=mask)


class Stretched:
    """A stamp for a sprite that is so many cells wide and high.

    It may be far larger than any picture, so only the part on the canvas is ever made.
    """

    def __init__(self, icon: Stamp, across: float, down: float) -> None:
        height, width, _ = icon.pixels.shape
        self._rows, self._columns = (
            np.linspace(0, side, max(1, round(side * factor)), endpoint=False).astype(int)
            for side, factor in ((height, down), (width, across))
        )
        self._icon, self._left, self._top = icon, round(icon.left * across), round(icon.top * down)

    def press(self, canvas: Pixels, x: int, y: int) -> None:
        x, y = x + self._left, y + self._top
        rows = self._rows[max(-y, 0) : max(canvas.shape[0] - y, 0)]
        columns = self._columns[max(-x, 0) : max(canvas.shape[1] - x, 0)]
        pixels = self._icon.pixels.take(columns, 1).take(rows, 0)
        mask = self._icon.mask.take(columns, 1).take(rows, 0)
        Stamp(pixels, mask, 0, 0).press(canvas, max(x, 0), max(y, 0))


@functools.lru_cache(maxsize=4096)
def stamp(look: Look, facing: Direction, cell: int) -> Stamp:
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
