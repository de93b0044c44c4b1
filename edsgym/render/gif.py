"""Animated GIFs, encoded a frame at a time.

Pillow's own writer holds every frame in memory. This one keeps only the previous frame, and stores
only the pixels that changed, so what stands still costs nothing and cannot flicker.
"""

import base64
import math
import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from edsgym.render.palette import Pixels
from edsgym.vgdl.files import StrPath

# Delays are in hundredths of a second.
_SHORTEST_DELAY = 2  # browsers play anything shorter at a tenth of a second
_LONGEST_DELAY = 0xFFFF
_FINAL_HOLD = 150
_MOST_COLOURS = 255  # one more index means "as before"
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


def save_gif(frames: Iterable[Pixels], path: StrPath, fps: float = 15) -> None:
    """Write RGB frames of one shape as a looping GIF that rests a moment on the last.

    Colours are exact unless more than 255 change at once. GIFs play at 50 frames a second at most.
    """
    Path(path).write_bytes(encode_gif(frames, fps))


class Animation:
    """Frames that play as the value of a notebook's cell, or through `display`."""

    def __init__(self, frames: Iterable[Pixels], fps: float = 15) -> None:
        self.gif = encode_gif(frames, fps)

    def save(self, path: StrPath) -> None:
        Path(path).write_bytes(self.gif)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img alt="An episode" src="data:image/gif;base64,{data}">'


def encode_gif(frames: Iterable[Pixels], fps: float) -> bytes:
    if not 0 < fps < math.inf:
        raise ValueError(f"fps must be a positive number, not {fps}")
    period = min(max(100 / fps, _SHORTEST_DELAY), _LONGEST_DELAY - _FINAL_HOLD - 1)
    stream = map(_checked, frames)
    previous, frame = None, next(stream, None)
    if frame is None:
        raise ValueError("a GIF needs at least one frame")
    data = bytearray(b"GIF89a" + struct.pack("<HH3x", frame.shape[1], frame.shape[0]))
    data += _LOOP_FOREVER
    count = 0
    while frame is not None:
        following = next(stream, None)
        if following is not None and following.shape != frame.shape:
            raise ValueError(f"frame {count + 1} has shape {following.shape}, not {frame.shape}")
        # Rounding the running time, and not each delay, keeps the average rate true.
        delay = round((count + 1) * period) - round(count * period)
        data += _encode(frame, previous, delay + _FINAL_HOLD * (following is None))
        previous, frame, count = frame, following, count + 1
    return bytes(data + b";")


def _checked(frame: Pixels) -> Pixels:
    frame = np.array(frame)  # a copy, since the caller may draw the next frame in the same array
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise ValueError(
            f"a frame is uint8 of shape (height, width, 3), not {frame.dtype} of {frame.shape}"
        )
    return frame


def _encode(frame: Pixels, previous: Pixels | None, delay: int) -> bytes:
    if previous is None:
        changed = np.ones(frame.shape[:2], np.bool_)
    else:
        differs = frame != previous
        changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
        changed[0, 0] |= not changed.any()  # a frame cannot be empty
    rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    palette, indices = _indexed(frame[box][changed[box]])
    patch = np.full(changed[box].shape, len(palette), np.uint8)
    patch[changed[box]] = indices
    image = Image.fromarray(patch)
    image.putpalette(palette.tobytes() + bytes(3))
    chunks = GifImagePlugin.getdata(
        image,
        (int(columns[0]), int(rows[0])),
        duration=delay * 10,
        transparency=len(palette),
        disposal=1,  # leave the frame in place under the next
        include_color_table=True,
    )
    return b"".join(chunks)


def _indexed(pixels: Pixels) -> tuple[Pixels, NDArray[np.integer]]:
    """A palette of shape (colours, 3) for a list of pixels, and each pixel's index in it."""
    packed = pixels.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    _, firsts, indices = np.unique(packed, return_index=True, return_inverse=True)
    if len(firsts) <= _MOST_COLOURS:
        return pixels[firsts], indices
    reduced = Image.fromarray(pixels[None]).quantize(_MOST_COLOURS)
    palette = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    return palette[:_MOST_COLOURS], np.asarray(reduced)[0]
