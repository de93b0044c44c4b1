"""Levels: rectangles of characters, each standing for the sprites in one cell."""

import functools
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from edsgym._core.display import cell_html
from edsgym.files import StrPath
from edsgym.vgdl import slc
from edsgym.vgdl.boards import Section
from edsgym.vgdl.errata import mended
from edsgym.vgdl.errors import VGDLError, warn_of
from edsgym.vgdl.files import (
    MAX_COLLECTION_LINES,
    MAX_COLLECTION_SIZE,
    MAX_FILE_SIZE,
    MAX_LINES,
    expect_utf8,
    read_text,
    split_lines,
)
from edsgym.vgdl.outline import Line, read_mapping
from edsgym.vgdl.sections import sections

MAX_LEVEL_SIDE = 256
EMPTY = " "
T = TypeVar("T")


@dataclass(frozen=True, init=False)
class Level:
    """Rows of characters. `file`, `first_line` and `lines` only serve error messages.

    A `mapping`, as pairs of a character and sprite names, takes the place of the game's.
    `number` is its place, from 0, in a file of several. `lines` has the line of each row, if
    they do not simply follow the first.
    """

    rows: tuple[str, ...]
    file: str = field(default="<level>", compare=False)
    first_line: int = field(default=1, compare=False)
    mapping: tuple[tuple[str, str], ...] = ()
    number: int | None = field(default=None, compare=False)
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    width: ClassVar[int]  # no fields, as they follow from the rows
    height: ClassVar[int]

    def __init__(
        self,
        rows: Iterable[str],
        file: str = "<level>",
        first_line: int = 1,
        mapping: Iterable[tuple[str, str]] | Mapping[str, str] = (),
        number: int | None = None,
        lines: Iterable[int] = (),
    ) -> None:
        """Written out, as a frozen dataclass's own would take a tenth of generating a level."""
        if isinstance(rows, str):
            raise TypeError("a Level takes a sequence of rows; vgdl.parse_level reads one text")
        rows, own = tuple(rows), self.__dict__
        own["rows"], own["file"], own["first_line"], own["number"] = rows, file, first_line, number
        own["mapping"] = tuple(sorted(dict(mapping).items())) if mapping else ()
        if lines:
            own["lines"] = tuple(lines)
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
        return _name(self.file, self.number)

    def _repr_html_(self) -> str | None:
        return cell_html("level", self)

    def __repr__(self) -> str:
        return f"<Level {self.name}, {self.width} by {self.height}>"

    def error(self, row: int | None, cause: str) -> VGDLError:
        if row is None:
            return VGDLError(self.file, None if self.number is None else self.first_line, cause)
        line = self.lines[row] if row < len(self.lines) else self.first_line + row
        return VGDLError(self.file, line, cause)


class UnreadLevel(VGDLError):
    """The mistake that keeps one level of a file from being read, with that level's `name`."""

    name = ""


def _name(file: str, number: int | None) -> str:
    path = Path(file)
    stem = path.stem if path.suffix[1:].isalnum() else path.name  # as in "(difficulty 0.25)"
    return stem if number is None else f"{stem}:{number}"


def parse_level(text: str, file: str = "<level>") -> Level:
    """Read a level. A space is an empty cell, and so is what a short row leaves out.

    As GVGAI's level generators write it, it may start with a LevelMapping of its own. Titles
    and comments are passed over, as in `load_levels`.
    """
    if slc.is_xml(text):
        return _read_section(_only(_sections(text, file), file), file)
    # Before the limits on a single level, which most collections exceed.
    if isinstance(text, str) and (len(text) > MAX_FILE_SIZE or text.count("\n") > MAX_LINES):
        start = text[:MAX_FILE_SIZE].removeprefix("\ufeff").splitlines()[:MAX_LINES]
        _only(sections(start, file), file)
    return _read_section(_only(sections(mended(split_lines(text, file)), file), file), file)


def _sections(text: str, file: str) -> list[Section]:
    lines = split_lines(text, file, MAX_COLLECTION_SIZE, MAX_COLLECTION_LINES)
    return slc.sections(text, file) if slc.is_xml(text) else sections(mended(lines), file)


def _only(found: list[Section], file: str) -> Section:
    if len(found) > 1:
        cause = f"a second level starts here, and one was expected, such as {file}:0"
        cure = "vgdl.load_levels reads a file that holds several levels"
        raise VGDLError(file, found[1].numbers[0], f"{cause}; {cure}")
    return found[0] if found else Section([], [1])


def _read_section(section: Section, file: str, place: int | None = None) -> Level:
    lines, numbers = section
    for line, number in zip(lines, numbers, strict=False):
        expect_utf8(line, file, number)
    mapping, start = _own_mapping(section, file)
    drawn = [number for number in range(start, len(lines)) if lines[number].strip()]
    if not drawn:
        raise VGDLError(file, None if place is None else numbers[0], "the level is empty")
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
        warn_of(file, numbers[top], cause)
    own = list(numbers[top:bottom])
    uneven = own != list(range(own[0], own[0] + len(own)))
    return Level(rows, file, own[0], tuple(mapping.items()), place, own if uneven else ())


def _own_mapping(section: Section, file: str) -> tuple[dict[str, str], int]:
    """The level's own LevelMapping, if it has one, and where its rows start."""
    lines, numbers = section
    titles = [line.strip().lower() for line in lines]
    if next(filter(None, titles), "") not in ("levelmapping", "leveldescription"):
        return {}, 0
    if "leveldescription" not in titles:
        raise VGDLError(file, None, "the level has a LevelMapping, but no LevelDescription")
    end = titles.index("leveldescription")
    entries = [
        Line(numbers[index], "", line.strip())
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
    """The level in a text file, or one of several, as in "puzzles.txt:7"."""
    if (part := file_and_numbers(path)) is None:
        return parse_level(read_text(path, MAX_COLLECTION_SIZE), str(path))
    if len(found := read_levels(path)) > 1:
        cause = f"{path} is {len(found):,} levels, and one was expected"
        raise ValueError(f"{cause}, such as {part[0]}:{part[1][0]}")
    return checked(found[0])


def load_levels(path: StrPath) -> list[Level]:
    """Every level of a file, in order; or some, as in "puzzles.txt:0-9".

    A line that starts with `;` is a comment, and ends a level. An empty line also parts levels
    that are filled rectangles with an `A` each. Between boards in the usual Sokoban characters,
    any text may stand. Those may have run-length rows, or be in the XML of an `.slc` file.
    """
    return list(map(checked, read_levels(path)))


def read_levels(path: StrPath) -> list[Level | VGDLError]:
    """As `load_levels`, but a level that cannot be read leaves its error in its place."""
    if (part := file_and_numbers(path)) is None:
        return _read_file(os.fspath(path))
    file, numbers = os.path.expanduser(part[0]), part[1]
    stat = os.stat(file)
    found = _remembered(file, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    if numbers[-1] >= len(found):
        raise ValueError(f"{file} has levels 0 to {len(found) - 1}, not {numbers[-1]}")
    return found[numbers.start : numbers.stop]


def checked(level: T | VGDLError) -> T:
    if isinstance(level, VGDLError):
        raise VGDLError(*level.args)
    return level


def split_numbers(name: str) -> tuple[str, range] | None:
    """The two parts of "name:7" or "name:0-9", where both ends count."""
    if not (match := re.fullmatch(r"(?s)(.+):([0-9]{1,18})(?:-([0-9]{1,18}))?", name)):
        return None
    if not (numbers := range(int(match[2]), int(match[3] or match[2]) + 1)):
        raise ValueError(f"in {name}, the first number is above the last")
    return match[1], numbers


def file_and_numbers(path: StrPath) -> tuple[str, range] | None:
    """None for the name of a whole file."""
    part = split_numbers(name := os.fspath(path))
    return None if part is None or os.path.isfile(os.path.expanduser(name)) else part


@functools.lru_cache(maxsize=8)
def _remembered(file: str, version: object) -> list[Level | VGDLError]:
    return _read_file(file)


def _read_file(file: str) -> list[Level | VGDLError]:
    text = read_text(file, MAX_COLLECTION_SIZE)
    if not (found := _sections(text, file)):
        raise VGDLError(file, None, "the file holds no level")
    if len(found) == 1:
        split_lines(text, file)  # for the limits on a single level
    levels: list[Level | VGDLError] = []
    for place, section in enumerate(found):
        number = place if len(found) > 1 else None
        try:
            levels.append(_read_section(section, file, number))
        except VGDLError as error:
            levels.append(unread := UnreadLevel(*error.args))
            unread.name = _name(file, number)
    return levels
