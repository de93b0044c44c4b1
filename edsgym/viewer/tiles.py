"""Frames as square tiles, each of which is stored once however often it shows."""

import base64
import io
import math
from typing import Any

import numpy as np
from PIL import Image

from edsgym.parts import Pixels
from edsgym.render.gif import checked_frame

SIDE = 24  # a grid game's usual cell, so that its tiles repeat wherever a sprite stands
COLUMNS = 64  # of a sheet, which has at most as many rows


class TiledFrames:
    """For each frame, `changes` lists a place and a tile in turn, wherever the last one differs."""

    def __init__(self) -> None:
        self.changes: list[list[int]] = []
        self.height = self.width = 0
        self._numbers: dict[bytes, int] = {}

    def add(self, frame: Pixels) -> None:
        shape = (self.height, self.width, 3) if self.changes else None
        frame = checked_frame(frame, len(self.changes), shape)
        if not self.changes:
            self.height, self.width = frame.shape[:2]
            rows, columns = (math.ceil(side / SIDE) for side in frame.shape[:2])
            self._now, self._last = np.zeros((2, rows, SIDE, columns, SIDE * 3), np.uint8)
        now, last = self._now, self._last = self._last, self._now
        rows, _, columns, _ = now.shape
        now.reshape(rows * SIDE, -1, 3)[: self.height, : self.width] = frame
        differs = (now.view(np.uint64) != last.view(np.uint64)).any(1).any(2) | (not self.changes)
        numbers, changes = self._numbers, list[int]()
        for place in np.flatnonzero(differs).tolist():
            tile = now[place // columns, :, place % columns].tobytes()
            changes += place, numbers.setdefault(tile, len(numbers))
        self.changes.append(changes)

    def saved(self) -> dict[str, Any]:
        """The sizes and the changes, as the page's script reads them."""
        sizes = {"width": self.width, "height": self.height, "side": SIDE, "columns": COLUMNS}
        return sizes | {"changes": self.changes}

    def sheets(self) -> list[str]:
        """The tiles in the order of their numbers, row by row, as the addresses of images."""
        tiles, found = list(self._numbers), []
        for first in range(0, len(tiles), COLUMNS**2):
            part = tiles[first : first + COLUMNS**2]
            part += part[-1:] * (-len(part) % COLUMNS)
            pixels = np.frombuffer(b"".join(part), np.uint8).reshape(-1, COLUMNS, SIDE, SIDE, 3)
            found.append(image_address(pixels.swapaxes(1, 2).reshape(-1, COLUMNS * SIDE, 3)))
        return found


def image_address(pixels: Pixels) -> str:
    """A `data:` address of the exact picture."""
    Image.fromarray(pixels).save(file := io.BytesIO(), "webp", lossless=True, method=1, quality=0)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
