"""Words for people to read, on a picture or a terminal."""

import functools
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from edsgym.render.palette import RGB, Pixels, blank

BRIGHT: RGB = (240, 242, 248)
DIM: RGB = (150, 158, 182)
TEXT_SIZE = 20  # of a page


def printable(name: str) -> str:
    """The name with a question mark for each control character, line break and the like."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def numeral(score: float) -> str:
    return f"{score + 0.0:.7g}"  # adding zero turns -0 into 0


@functools.lru_cache(maxsize=512)
def lettering(words: str, size: int) -> Pixels:
    """How much ink each pixel has, from 0 to 255. The height depends on the size alone."""
    # A few shades look as smooth as many, and leave room in a GIF's palette.
    return _ink(words, size, 0) // 32 * 36


@functools.lru_cache(maxsize=512)
def glyph(words: str, size: int) -> tuple[Pixels, int, int, int]:
    """The ink in all its shades, its left and top from where it is set, and the width it takes."""
    ink = _ink(words, size, size)
    rows, columns = ink.nonzero()
    top, left, advance = int(rows.min()), int(columns.min()), font_of(size).getlength(words)
    return ink[top : rows.max() + 1, left : columns.max() + 1], left - size, top, math.ceil(advance)


def _ink(words: str, size: int, margin: int) -> Pixels:
    font = font_of(size)
    image = Image.new("L", (math.ceil(font.getlength(words)) + 1 + 2 * margin, line_height(size)))
    ImageDraw.Draw(image).text((margin, 0), words, fill=255, font=font)
    return np.asarray(image)


def line_height(size: int) -> int:
    return size * 4 // 3


def write(canvas: Pixels, x: int, y: int, words: str, size: int, colour: RGB) -> int:
    """Write as much as fits, from the top left corner (x, y). Returns the x of the end."""
    ink = lettering(words, size)
    area = canvas[y : y + ink.shape[0], x : x + ink.shape[1]]
    cover = ink[: area.shape[0], : area.shape[1], None].astype(np.int32)
    area[:] = (area * (255 - cover) + cover * colour) // 255
    return x + int(ink.shape[1])


@functools.lru_cache(maxsize=32)
def font_of(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def page(text: str, like: str) -> Pixels:
    """A picture of `text`, whose size depends only on `like`. It shrinks if it does not fit."""
    height, width, _ = _typeset(like).shape
    sheet = Image.fromarray(blank(height + line_height(TEXT_SIZE), width + 4 * TEXT_SIZE))
    words = Image.fromarray(_typeset(text))
    words.thumbnail(sheet.size)
    sheet.paste(words)
    return np.array(sheet)


@functools.lru_cache(maxsize=2)
def _typeset(text: str) -> Pixels:
    """Lines of text, with each letter in a column of its own, as boards are drawn."""
    size = TEXT_SIZE
    lines, step = text.expandtabs().splitlines() or [""], line_height(size)
    picture = blank((len(lines) + 1) * step, (max(map(len, lines)) + 2) * size * 3 // 4)
    for row, line in enumerate(lines):
        for column, letter in enumerate(printable(line), 1):
            x = column * size * 3 // 4 + (size * 3 // 4 - lettering(letter, size).shape[1]) // 2
            write(picture, x, row * step + step // 2, letter, size, BRIGHT)
    return picture
