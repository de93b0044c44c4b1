"""Animated GIFs, encoded a frame at a time.

Pillow's own writer holds every frame in memory. This one keeps only the previous frame, and stores
only the pixels that changed, so what stands still costs nothing and cannot flicker.
"""

import base64
import math
import struct
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from edsgym.files import StrPath, replacing, write_file
from edsgym.render.palette import Pixels

# Delays are in hundredths of a second.
_SHORTEST_DELAY = 2  # browsers play anything shorter at a tenth of a second
_LONGEST_DELAY = 0xFFFF
_FINAL_HOLD = 150
_MOST_COLOURS = 255  # one more index means "as before"
_LONGEST_SIDE = 4096  # pixels; the format allows 65,535, which no viewer can show
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


def save_gif(frames: Iterable[Pixels], path: StrPath, fps: float = 15) -> None:
    """Write RGB frames of one shape as a looping GIF that rests a moment on the last.

    Colours are exact unless more than 255 change at once. GIFs play at 50 frames a second at most.
    Frames with a side of over 4,096 pixels are shrunk.
    """
    with replacing(path) as file:
        file.writelines(_chunks(frames, fps))


class Animation:
    """Frames that play as the value of a notebook's cell, or through `display`."""

    def __init__(self, frames: Iterable[Pixels], fps: float = 15) -> None:
        self.gif = b"".join(_chunks(frames, fps))

    def save(self, path: StrPath) -> None:
        write_file(path, self.gif)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img alt="An episode" src="data:image/gif;base64,{data}">'


def _chunks(frames: Iterable[Pixels], fps: float) -> Iterator[bytes]:
    if not 0 < fps < math.inf:
        raise ValueError(f"fps must be a positive number, not {fps}")
    period = min(max(100 / fps, _SHORTEST_DELAY), _LONGEST_DELAY - _FINAL_HOLD - 1)
    stream = _checked(frames)
    previous, frame = None, next(stream, None)
    if frame is None:
        raise ValueError("a GIF needs at least one frame")
    yield b"GIF89a" + struct.pack("<HH3x", frame.shape[1], frame.shape[0]) + _LOOP_FOREVER
    count = 0
    while frame is not None:
        following = next(stream, None)
        # Rounding the running time, and not each delay, keeps the average rate true.
        delay = round((count + 1) * period) - round(count * period)
        yield _encode(frame, previous, delay + _FINAL_HOLD * (following is None))
        previous, frame, count = frame, following, count + 1
    yield b";"


def checked_frame(given: Pixels, count: int, shape: tuple[int, ...] | None) -> Pixels:
    """The frame of that number in a film, which must have the `shape` of any before it."""
    frame = np.asarray(given)
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise ValueError(
            f"a frame is uint8 of shape (height, width, 3), not {frame.dtype} of {frame.shape}"
        )
    if shape and frame.shape != shape:
        raise ValueError(f"frame {count} has shape {frame.shape}, not {shape}")
    return frame


def _checked(frames: Iterable[Pixels]) -> Iterator[Pixels]:
    shape = None
    for count, given in enumerate(frames):
        frame = checked_frame(given, count, shape)
        shape = frame.shape
        step = math.ceil(max(shape) / _LONGEST_SIDE)
        yield frame[::step, ::step].copy()  # the caller may draw the next frame in the same array


def _encode(frame: Pixels, previous: Pixels | None, delay: int) -> bytes:
    if previous is None:
        changed = np.ones(frame.shape[:2], np.bool_)
    else:
        differs = frame != previous
        changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
        changed[0, 0] |= not changed.any()  # a frame cannot be empty
    rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    palette, indices = _indexed(frame[box].reshape(-1, 3).compress(changed[box].ravel(), 0))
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
    packed = np.zeros(len(pixels), np.int32)
    for channel in pixels.T:
        packed <<= 8
        packed |= channel
    if len(colours := np.unique(packed)) <= _MOST_COLOURS:
        palette = (colours[:, None] >> [16, 8, 0]).astype(np.uint8)
        return palette, colours.searchsorted(packed)
    reduced = Image.fromarray(pixels[None]).quantize(_MOST_COLOURS)
    palette = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    return palette[:_MOST_COLOURS], np.asarray(reduced)[0]
