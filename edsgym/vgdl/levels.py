"""Levels: rectangles of characters, each standing for the sprites in one cell."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from edsgym.files import StrPath
from edsgym.vgdl.errata import mended
from edsgym.vgdl.errors import VGDLError, warn_of
from edsgym.vgdl.files import MAX_FILE_SIZE, MAX_LINES, read_text, split_lines
from edsgym.vgdl.outline import Line, read_mapping
from edsgym.vgdl.sections import sections

MAX_LEVEL_SIDE = 256
MAX_COLLECTION_SIZE = 5_000_000
MAX_COLLECTION_LINES = 500_000
EMPTY = " "


@dataclass(frozen=True, init=False)
class Level:
    """Rows of characters. `file` and `first_line` only serve error messages.

    A `mapping`, as pairs of a character and sprite names, takes the place of the game's.
    `number` is its place, from 0, in a file of several.
    """

    rows: tuple[str, ...]
    file: str = field(default="<level>", compare=False)
    first_line: int = field(default=1, compare=False)
    mapping: tuple[tuple[str, str], ...] = ()
    number: int | None = field(default=None, compare=False)
    width: ClassVar[int]  # no fields, as they follow from the rows
    height: ClassVar[int]

    def __init__(
        self,
        rows: Iterable[str],
        file: str = "<level>",
        first_line: int = 1,
        mapping: Iterable[tuple[str, str]] | Mapping[str, str] = (),
        number: int | None = None,
    ) -> None:
        """Written out, as a frozen dataclass's own would take a tenth of generating a level."""
        if isinstance(rows, str):
            raise TypeError("a Level takes a sequence of rows; vgdl.parse_level reads one text")
        rows, own = tuple(rows), self.__dict__
        own["rows"], own["file"], own["first_line"], own["number"] = rows, file, first_line, number
        own["mapping"] = tuple(sorted(dict(mapping).items())) if mapping else ()
        own["width"] = width = max(map(len, rows)) if rows else 0
        own["height"] = height = len(rows)
        if not width:
            raise VGDLError(file, None, "the level is empty")
        if width > MAX_LEVEL_SIDE or height > MAX_LEVEL_SIDE:
            cause = (
                f"the level is {width} by {height} cells, and a side has at most {MAX_LEVEL_SIDE}"
            )
            raise VGDLError(file, None if number is None else first_line, cause)

    @property
    def name(self) -> str:
        """The stem of its file, and its number if that holds several: "hard", or "hard:7"."""
        path = Path(self.file)
        stem = path.stem if path.suffix[1:].isalnum() else path.name  # as in "(difficulty 0.25)"
        return stem if self.number is None else f"{stem}:{self.number}"

    def error(self, row: int | None, cause: str) -> VGDLError:
        return VGDLError(self.file, None if row is None else self.first_line + row, cause)


def parse_level(text: str, file: str = "<level>") -> Level:
    """Read a level. A space is an empty cell, and so is what a short row leaves out.

    As GVGAI's level generators write it, it may start with a LevelMapping of its own. Titles
    and comments are passed over, as in `load_levels`.
    """
    # Before the limits on a single level, which most collections exceed.
    is_long = isinstance(text, str) and (len(text) > MAX_FILE_SIZE or text.count("\n") > MAX_LINES)
    if is_long:
        _only_section(text[:MAX_FILE_SIZE].removeprefix("\ufeff").splitlines()[:MAX_LINES], file)
    lines = mended(split_lines(text, file))
    return _read_section(lines, _only_section(lines, file), file)


def _only_section(lines: list[str], file: str) -> range:
    found = sections(lines)
    if len(found) > 1:
        cause = "a second level starts here, and one was expected"
        cure = "vgdl.load_levels reads a file that holds several levels"
        raise VGDLError(file, found[1].start + 1, f"{cause}; {cure}")
    return found[0] if found else range(0)


def _read_section(whole: list[str], section: range, file: str, place: int | None = None) -> Level:
    lines, first_line = whole[section.start : section.stop], section.start + 1
    mapping, start = _own_mapping(lines, file, first_line)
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
        cause = "the spaces after the rows are dropped; draw empty cells with '.'"
        warn_of(file, first_line + top, cause)
    return Level(tuple(rows), file, first_line + top, tuple(mapping.items()), place)


def _own_mapping(lines: list[str], file: str, first_line: int) -> tuple[dict[str, str], int]:
    """The level's own LevelMapping, if it has one, and where its rows start."""
    titles = [line.strip().lower() for line in lines]
    if next(filter(None, titles), "") not in ("levelmapping", "leveldescription"):
        return {}, 0
    if "leveldescription" not in titles:
        raise VGDLError(file, None, "the level has a LevelMapping, but no LevelDescription")
    end = titles.index("leveldescription")
    entries = [
        Line(first_line + index, "", line.strip())
        for index, line in enumerate(lines[:end])
        if titles[index] not in ("", "levelmapping")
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
    """The level in a text file. `load_levels` reads a file of several."""
    return parse_level(read_text(path), str(path))


def load_levels(path: StrPath) -> list[Level]:
    """Every level of a file, in order. A line that starts with `;` is a comment, and ends a level.

    An empty line also parts levels that are filled rectangles with an `A` each. Between boards in
    the usual Sokoban characters, any text may stand.
    """
    file, text = str(path), read_text(path, MAX_COLLECTION_SIZE)
    lines = split_lines(text, file, MAX_COLLECTION_SIZE, MAX_COLLECTION_LINES)
    if not (found := sections(lines)):
        raise VGDLError(file, None, "the file holds no level")
    if len(found) == 1:
        return [parse_level(text, file)]
    return [_read_section(lines, section, file, place) for place, section in enumerate(found)]
