"""Levels: rectangles of characters, each standing for the sprites in one cell."""

import re
from dataclasses import dataclass, field

from edsgym.files import StrPath
from edsgym.vgdl.errata import mended
from edsgym.vgdl.errors import VGDLError, warn_of
from edsgym.vgdl.files import read_text, split_lines
from edsgym.vgdl.outline import Line, read_mapping

MAX_LEVEL_SIDE = 256
EMPTY = " "


@dataclass(frozen=True)
class Level:
    """Rows of characters. `file` and `first_line` only serve error messages.

    A `mapping`, as pairs of a character and sprite names, takes the place of the game's.
    """

    rows: tuple[str, ...]
    file: str = field(default="<level>", compare=False)
    first_line: int = field(default=1, compare=False)
    mapping: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise TypeError("a Level takes a sequence of rows; vgdl.parse_level reads one text")
        object.__setattr__(self, "rows", tuple(self.rows))
        object.__setattr__(self, "mapping", tuple(sorted(dict(self.mapping).items())))
        if not any(self.rows):
            raise VGDLError(self.file, None, "the level is empty")
        if max(self.height, self.width) > MAX_LEVEL_SIDE:
            size = f"{self.width} by {self.height} cells"
            cause = f"the level is {size}, and a side has at most {MAX_LEVEL_SIDE}"
            raise VGDLError(self.file, None, cause)

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def height(self) -> int:
        return len(self.rows)

    def error(self, row: int | None, cause: str) -> VGDLError:
        return VGDLError(self.file, None if row is None else self.first_line + row, cause)


def parse_level(text: str, file: str = "<level>") -> Level:
    """Read a level. A space is an empty cell, and so is what a short row leaves out.

    As GVGAI's level generators write it, it may start with a LevelMapping of its own.
    """
    lines = mended(split_lines(text, file))
    mapping, start = _own_mapping(lines, file)
    drawn = [number for number in range(start, len(lines)) if lines[number].strip()]
    if not drawn:
        raise VGDLError(file, None, "the level is empty")
    top, bottom = drawn[0], drawn[-1] + 1
    rows = [line.rstrip() for line in lines[top:bottom]]
    if _draws_with_spaces(rows):
        widest = max(map(len, rows))
        width = max(widest, len(lines[top]) * ("\t" not in lines[top]))
        blank = EMPTY * max(widest, min(len(line.rstrip("\t")) for line in lines[top:bottom]))
        while top > start and lines[top - 1].startswith(blank):
            top -= 1
            width = max(width, len(lines[top].rstrip("\t")))
        while bottom < len(lines) and lines[bottom].startswith(blank):
            bottom += 1
        rows = [line.rstrip().ljust(min(width, len(line))) for line in lines[top:bottom]]
    elif lines[top] != rows[0] and not (_is_walled(rows) or "." in "".join(rows)):
        warn_of(file, top + 1, "the spaces after the rows are dropped; draw empty cells with '.'")
    return Level(tuple(rows), file, top + 1, tuple(mapping.items()))


def _own_mapping(lines: list[str], file: str) -> tuple[dict[str, str], int]:
    """The level's own LevelMapping, if it has one, and where its rows start."""
    titles = [line.strip().lower() for line in lines]
    if next(filter(None, titles), "") not in ("levelmapping", "leveldescription"):
        return {}, 0
    if "leveldescription" not in titles:
        raise VGDLError(file, None, "the level has a LevelMapping, but no LevelDescription")
    end = titles.index("leveldescription")
    entries = [
        Line(number, "", line.strip())
        for number, line in enumerate(lines[:end], 1)
        if titles[number - 1] not in ("", "levelmapping")
    ]
    return read_mapping(entries, file)[0], end + 1


def _draws_with_spaces(rows: list[str]) -> bool:
    """Whether the spaces around these rows are cells, and not an editor's leavings."""
    text = "".join(rows)
    if _is_walled(rows):
        return False
    is_block = len(set(map(len, rows))) == 1 and min(len(rows), len(rows[0])) > 2
    return EMPTY in text or not (is_block or "." in text)


def _is_walled(rows: list[str]) -> bool:
    """Whether one wall closes every row, so that nothing could reach the spaces behind it."""
    ends = {row[-1:] for row in rows}
    if len(ends) != 1:
        return False
    wall = re.escape(*ends)
    solid = [re.fullmatch(f" *{wall}{{3,}}", row) for row in (rows[0], rows[-1])]
    return all(solid) or (ends <= {"w", "#"} and (len(rows) > 2 or EMPTY not in "".join(rows)))


def load_level(path: StrPath) -> Level:
    return parse_level(read_text(path), str(path))
