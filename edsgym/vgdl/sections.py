"""Finds the levels among the lines of a file, and leaves out its titles and comments."""

import itertools
from collections.abc import Iterator, Sequence

from edsgym.vgdl.boards import WORD, Section, boards


def sections(lines: Sequence[str], file: str) -> list[Section]:
    """The lines of each level. A text that is one level and nothing else is given whole."""
    whole = Section(lines, range(1, len(lines) + 1))
    mapped = sum(line.strip().lower() == "leveldescription" for line in lines)
    if mapped == 1 and not lines[0].startswith(";"):  # its own mapping may use any character
        return [whole]
    if mapped or not (found := boards(lines, file)):
        runs = _between_comments(lines)
        runs = _between_empty_lines(lines, runs[0]) if len(runs) == 1 else runs
        found = [Section(lines[a.start : a.stop], whole.numbers[a.start : a.stop]) for a in runs]
    if len(found) == 1 and [*filter(str.strip, found[0].lines)] == [*filter(str.strip, lines)]:
        return [whole]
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


def _between_empty_lines(lines: Sequence[str], run: range) -> list[range]:
    """A level that is drawn with spaces may have empty rows of its own, and is not cut."""
    parts = {
        part: [lines[number].rstrip() for number in part]
        for part in _runs(run, [bool(line.strip()) for line in lines])
    }
    whole = sum(map(_is_whole_level, parts.values()))
    solid = all(len(rows) > 2 and " " not in "".join(rows) for rows in parts.values())
    if len(parts) > 1 and (whole > 1 or (whole and solid)):  # the other parts have mistakes
        return [part for part, rows in parts.items() if not _is_title(rows)]
    return [run]


def _is_whole_level(rows: Sequence[str]) -> bool:
    return "A" in (text := "".join(rows)) and " " not in text and len(set(map(len, rows))) == 1


def _is_title(rows: Sequence[str]) -> bool:
    return len(rows) == 1 and " " in rows[0] and bool(WORD.search(rows[0]))
