"""Finds the levels among the lines of a file, and leaves out its titles and comments."""

import itertools
import re
from collections.abc import Iterator, Sequence

SOKOBAN_FLOOR = " -_"
_SOKOBAN_ROW = re.compile(r"[-_ #@+$*.]*")
_TEXT = re.compile(r"[^\W\d_]{3}|^# ?\d+$")


def sections(lines: Sequence[str]) -> list[range]:
    """The lines of each level. A text that is one level and nothing else is given whole."""
    mapped = sum(line.strip().lower() == "leveldescription" for line in lines)
    if mapped == 1 and not lines[0].startswith(";"):  # its own mapping may use any character
        return [range(len(lines))]
    found = (not mapped and _sokoban_boards(lines)) or _between_comments(lines)
    if len(found) == 1:
        parts = list(_runs(found[0], [bool(line.strip()) for line in lines]))
        # A level that is drawn with spaces may have empty rows of its own.
        if len(parts) > 1 and all(_is_whole_level(lines[p.start : p.stop]) for p in parts):
            return parts
        if not any(map(str.strip, [*lines[: found[0].start], *lines[found[0].stop :]])):
            return [range(len(lines))]
    return found


def _runs(numbers: range, wanted: Sequence[bool]) -> Iterator[range]:
    for is_wanted, group in itertools.groupby(numbers, wanted.__getitem__):
        if is_wanted:
            run = list(group)
            yield range(run[0], run[-1] + 1)


def _between_comments(lines: Sequence[str]) -> list[range]:
    rows = [line.rstrip() for line in lines if line.strip()]
    if len(set(map(len, rows))) == 1 and not any(row.startswith("; ") for row in rows):
        kept = [True] * len(lines)  # a game may map ';' to a sprite
    else:
        kept = [not line.startswith(";") for line in lines]
    runs = _runs(range(len(lines)), kept)
    return [run for run in runs if any(lines[number].strip() for number in run)]


def _is_whole_level(lines: Sequence[str]) -> bool:
    rows = [line.rstrip() for line in lines]
    return "A" in (text := "".join(rows)) and " " not in text and len(set(map(len, rows))) == 1


def _sokoban_boards(lines: Sequence[str]) -> list[range]:
    """Collections of Sokoban levels have any text between their boards. Other files give none."""
    if not any("$" in line or "*" in line for line in lines):
        return []
    runs = _runs(range(len(lines)), list(map(_is_sokoban_row, lines)))
    boards = [run for run in runs if any(re.search(r"[@+$*.]", lines[number]) for number in run)]
    return boards if any(_is_board(lines[run.start : run.stop]) for run in boards) else []


def _is_sokoban_row(line: str) -> bool:
    """A row with a slip in it still counts, so that the slip is reported and not skipped."""
    row = line.strip().strip(SOKOBAN_FLOOR)
    if "#" not in row or row.startswith(";"):
        return False
    if _SOKOBAN_ROW.fullmatch(row) or row[0] == row[-1] == "#":
        return True
    return "#" in (row[0], row[-1]) and not _TEXT.search(row)


def _is_board(rows: Sequence[str]) -> bool:
    text = "".join(rows)
    is_closed = all(re.fullmatch(r"[-_\s#*]*", row) and "##" in row for row in (rows[0], rows[-1]))
    return is_closed and bool(re.search(r"[@+]", text) and re.search(r"[$*]", text))
