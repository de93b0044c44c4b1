"""Levels: rectangles of characters, each standing for the sprites in one cell."""

from dataclasses import dataclass, field

from edsgym.vgdl.errata import mended
from edsgym.vgdl.errors import VGDLError
from edsgym.vgdl.files import StrPath, read_text, split_lines

MAX_LEVEL_SIDE = 256
EMPTY = " "


@dataclass(frozen=True)
class Level:
    """Levels are equal when their rows are; `file` and `first_line` serve error messages."""

    rows: tuple[str, ...]
    file: str = field(default="<level>", compare=False)
    first_line: int = field(default=1, compare=False)

    def __post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise TypeError("a Level takes a sequence of rows; vgdl.parse_level reads one text")
        object.__setattr__(self, "rows", tuple(self.rows))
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
    """Read a level. A space is an empty cell, and so is what a short row leaves out."""
    lines = mended(split_lines(text, file))
    # White space after the rows is an editor's, unless the level draws its right edge with spaces.
    drawn = [line.rstrip() for line in lines if line.strip()]
    has_solid_edge = len(drawn) > 2 and len(set(map(len, drawn))) == 1
    if any(EMPTY in line for line in drawn) and not has_solid_edge:
        width = next(len(line) for line in lines if line)
        lines = [line[:width] + line[width:].rstrip() for line in lines]
    else:
        lines = [line.rstrip() for line in lines]
    filled = [index for index, line in enumerate(lines) if line] or [0]
    return Level(tuple(lines[filled[0] : filled[-1] + 1]), file, filled[0] + 1)


def load_level(path: StrPath) -> Level:
    return parse_level(read_text(path), str(path))
