"""Finds the boards of a Sokoban collection, among its titles, banners, comments and solutions."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edsgym.vgdl import run_lengths
from edsgym.vgdl.errors import VGDLError
from edsgym.vgdl.files import MAX_COLLECTION_LINES, MAX_COLLECTION_SIZE

SOKOBAN_FLOOR = " -_"
WORD = re.compile(r"([^\W\d_])(?!\1\1)[^\W\d_]{2}")
_CELLS = re.compile(r"[-_ #@+$*.]*")
_RUN_LENGTHS = re.compile(r"[-_ #@+$*.0-9|()]*")
_NUMBERED_TITLE = re.compile(r"#+( [0-9][0-9. ]*#*|[0-9]+\.?)")
_SIDE = 256  # no level is larger, so no more of one is searched
_PLAYER = re.compile(r"[@+]")

# What a row can be. One in doubt has no wall, or is a banner, or has a slip in it.
_WALLED, _IN_DOUBT, _BLANK, _TEXT = "wdbt"


class Section(NamedTuple):
    """The lines of one level, and the number that each has in its file."""

    lines: Sequence[str]
    numbers: Sequence[int]


class _Row(NamedTuple):
    cells: str
    number: int
    kind: str


def boards(lines: Sequence[str], file: str) -> list[Section]:
    """There are none unless one at least has walls, a player and a box."""
    if not _has_pieces("".join(lines)):
        return []
    rows, size = [], 0
    for row in _rows(lines):
        rows.append(row)
        size += len(row.cells)
        if size > MAX_COLLECTION_SIZE or len(rows) > MAX_COLLECTION_LINES:
            cause = f"run-length rows may make at most {MAX_COLLECTION_SIZE:,} cells in a file"
            raise VGDLError(file, row.number, f"{cause}, in {MAX_COLLECTION_LINES:,} rows")
    cells, numbers = [row.cells for row in rows], [row.number for row in rows]
    found = [
        Section(cells[span], numbers[span])
        for span in _spans(cells, "".join(row.kind for row in rows))
        if _is_meant_as_level(cells[span])
    ]
    return found if any(_is_board(each.lines) for each in found) else []


def reached(rows: Sequence[str], starts: str, walls: str) -> set[tuple[int, int]]:
    """The (x, y) that lie open to the characters in `starts`, with the first step off the rows."""
    queue = [(x, y) for y, row in enumerate(rows) for x, at in enumerate(row) if at in starts]
    found = set(queue)
    for x, y in queue:
        for near in (x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y):
            is_on = 0 <= near[1] < len(rows) and 0 <= near[0] < len(rows[near[1]])
            if near not in found and not (is_on and rows[near[1]][near[0]] in walls):
                found.add(near)
                queue += [near] * is_on
    return found


def is_run_length(row: str) -> bool:
    return "#" in row and bool(_RUN_LENGTHS.fullmatch(row)) and not _CELLS.fullmatch(row)


def _rows(lines: Sequence[str]) -> Iterator[_Row]:
    numbered = enumerate(lines, 1)
    for _, group in itertools.groupby(numbered, lambda each: _is_drawn(each[1].strip())):
        block = list(group)
        if _is_rectangle([line.rstrip() for _, line in block]):
            yield from (_Row(line, number, _WALLED) for number, line in block)
            continue
        goes_on = False
        for number, line in block:
            rows = _rows_of(line, number)
            ends_in_bar = line.rstrip().endswith("|")
            is_whole = len(rows) > 2 and not (goes_on or ends_in_bar) and _has_pieces(line)
            apart = [_Row("", number, _TEXT)] * is_whole
            yield from (*apart, *rows, *apart)
            goes_on = ends_in_bar


def _is_drawn(text: str) -> bool:
    """Whether a line may be a part of a board."""
    if not text or text.startswith(";"):
        return False
    ends = text.strip(SOKOBAN_FLOOR)
    if "#" in (ends[:1], ends[-1:]) or _CELLS.fullmatch(text):
        return True
    return bool(re.search(r"[-_#|]", text) and _RUN_LENGTHS.fullmatch(text))


def _is_rectangle(rows: Sequence[str]) -> bool:
    """Such a board is taken as it stands, as another game may give digits and letters a meaning."""
    is_framed = len(set(map(len, rows))) == 1 and all(row[:1] == row[-1:] == "#" for row in rows)
    return is_framed and _is_board(rows) and not any(map(WORD.search, rows))


def _rows_of(line: str, number: int) -> list[_Row]:
    if not _is_drawn(text := line.strip()):
        return [_Row(line, number, _TEXT if text else _BLANK)]
    rows = [line := line.lstrip("\t")]
    is_packed = _RUN_LENGTHS.fullmatch(text) or ("|" in text and not WORD.search(text))
    if is_packed and not _CELLS.fullmatch(text):
        rows = (run_lengths.expand(line.rstrip()) or line).removesuffix("|").split("|")
    is_title = _NUMBERED_TITLE.fullmatch(text)
    sure = ["#" in row and _CELLS.fullmatch(row.strip()) and not is_title for row in rows]
    kinds = [_WALLED if each else _IN_DOUBT for each in sure]
    return [_Row(row, number, kind) for row, kind in zip(rows, kinds, strict=True)]


def _spans(cells: Sequence[str], kinds: str) -> Iterator[slice]:
    """Runs of walled rows, with the rows in doubt that belong between and beside them."""
    spans: list[slice] = []
    last = slice(0, 0)
    has_player = False  # of the latest span
    for match in re.finditer(f"{_WALLED}+", kinds):
        run = slice(*match.span())
        gap = slice(last.stop, run.start)
        brings_player = any(map(_PLAYER.search, cells[run]))
        may_join = spans and not (has_player and brings_player) and _TEXT not in kinds[gap]
        if may_join and _are_one(cells[last], cells[gap], cells[run], _BLANK in kinds[gap]):
            spans[-1] = slice(spans[-1].start, run.stop)
            has_player |= brings_player or any(map(_PLAYER.search, cells[gap]))
        else:
            spans.append(run)
            has_player = brings_player
        last = run
    for span in spans:
        rows = cells[span]
        above = _spill(cells, kinds, rows[::-1], range(span.start - 1, -1, -1))
        below = _spill(cells, kinds, rows, range(span.stop, len(kinds)))
        yield slice(span.start - above, span.stop + below)


def _spill(cells: Sequence[str], kinds: str, rows: Sequence[str], beyond: range) -> int:
    """How many rows in doubt a board needs beyond its last; -1 if that is a banner's frame."""
    doubted = list(itertools.takewhile(lambda at: kinds[at] == _IN_DOUBT, beyond))
    if not doubted:
        return 0
    if _opens_down(rows):
        return 1
    is_frame = [cells[at] for at in beyond[len(doubted) :][:1]] == [rows[-1]]
    is_frame &= all(cells[at][:1] == "#" and len(cells[at]) == len(rows[-1]) for at in doubted)
    return -(is_frame and len(rows) > 3 and not _opens_down(rows[:-1]))


def _are_one(above: Sequence[str], gap: Sequence[str], below: Sequence[str], blank: bool) -> bool:
    text = "".join(gap)
    pieces = len(set(text) & set("@+$*."))
    if not blank and (_CELLS.fullmatch(text) or pieces > (2 if WORD.search(text) else 1)):
        return True
    if blank:  # it parts two boards, unless one was cut through
        return all(len(rows) > 1 and _opens_down(rows, "@+$.*") for rows in (above, below[::-1]))
    return _opens_down(above) or _opens_down(below[::-1])


def _opens_down(rows: Sequence[str], starts: str = "@+$.") -> bool:
    """Whether the board goes on below these rows."""
    if not rows[-1].strip().strip("#"):
        return False
    rows = [row[:_SIDE] for row in rows[-_SIDE:]]
    return any(y == len(rows) for _, y in reached(rows, starts, "#"))


def _is_meant_as_level(rows: Sequence[str]) -> bool:
    """It may have mistakes, but is no ruler, decoration or key to the characters."""
    if len(rows) == 1:
        return bool(re.fullmatch(r"#[^@+]*[@+][^@+]*#", rows[0].strip())) and _has_pieces(rows[0])
    return bool(re.search(r"[@+$]", "".join(rows)))


def _has_pieces(text: str) -> bool:
    return "#" in text and ("@" in text or "+" in text) and ("$" in text or "*" in text)


def _is_board(rows: Sequence[str]) -> bool:
    is_closed = all(re.fullmatch(r"[-_\s#*]*", row) and "#" in row for row in (rows[0], rows[-1]))
    return (is_closed or all(map(_CELLS.fullmatch, rows))) and _has_pieces("".join(rows))
