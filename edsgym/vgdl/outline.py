"""The layout of a VGDL file: comments, sections, and the nesting of sprites."""

import re
from dataclasses import dataclass, field

from edsgym.vgdl.errata import mended
from edsgym.vgdl.errors import VGDLError, unknown
from edsgym.vgdl.files import expect_utf8, split_lines

SECTIONS = ("SpriteSet", "InteractionSet", "TerminationSet", "LevelMapping", "ParameterSet")
TAB_WIDTHS = (1, 4, 8)  # GVGAI's, and those that editors show
_HASH_MAPPING = re.compile(r"\s*# > [\w\s]+")  # "# > wall" is no comment in a LevelMapping


@dataclass
class Line:
    number: int
    indent: str
    text: str
    children: list["Line"] = field(default_factory=list)


def outline(text: str, file: str) -> tuple[Line, dict[str, Line]]:
    """The game's heading, and each section with its lines as children."""
    lines, in_mapping = [], False
    for number, raw in enumerate(mended(split_lines(text, file)), 1):
        mapped = in_mapping and _HASH_MAPPING.fullmatch(raw)
        code = (raw if mapped else raw.partition("#")[0]).rstrip()
        if code:
            expect_utf8(code, file, number)
            words = code.lstrip()
            in_mapping = words.lower() == "levelmapping" if words.isalpha() else in_mapping
            lines.append(Line(number, code[: len(code) - len(words)], words))
    if not lines:
        raise VGDLError(file, None, "the file is empty")

    titles = {title.lower(): title for title in SECTIONS}
    sections: dict[str, Line] = {}
    section = None
    for line in lines[1:]:
        if title := titles.get(line.text.lower()):
            section = sections.setdefault(title, line)
        elif section is None or (line.text.isalpha() and line.text.lower() != "timeout"):
            raise VGDLError(file, line.number, unknown("section", line.text, SECTIONS))
        else:
            section.children.append(line)
    if "SpriteSet" in sections:
        _nest(sections["SpriteSet"], file)
    return lines[0], sections


def _nest(section: Line, file: str) -> None:
    """Nest by indentation, at whichever width of tab gives a tidy outline."""
    lines, section.children = section.children, []
    readings = [_parents(section, lines, width) for width in TAB_WIDTHS]
    candidates = [parents for parents, tidy in readings if tidy] or [each for each, _ in readings]
    for line, *parents in zip(lines, *candidates, strict=True):
        if any(parent is not parents[0] for parent in parents):
            cause = "how this line nests depends on the width of a tab; indent with spaces alone"
            raise VGDLError(file, line.number, cause)
        parents[0].children.append(line)


def _parents(section: Line, lines: list[Line], tab: int) -> tuple[list[Line], bool]:
    """Each line's parent, and whether siblings line up under an unindented heading."""
    open_lines: list[tuple[int, Line]] = []
    child_depths: dict[int, int] = {}
    parents, tidy = [], True
    for line in lines:
        depth = len(line.indent.expandtabs(tab))
        while open_lines and open_lines[-1][0] >= depth:
            open_lines.pop()
        parent = open_lines[-1][1] if open_lines else section
        tidy &= child_depths.setdefault(parent.number, depth) == depth
        tidy &= depth > len(section.indent.expandtabs(tab))
        parents.append(parent)
        open_lines.append((depth, line))
    return parents, tidy


def read_mapping(lines: list[Line], file: str) -> tuple[dict[str, str], dict[str, int]]:
    """The sprites that each character of a LevelMapping stands for, and the line that says so."""
    mapping: dict[str, str] = {}
    numbers: dict[str, int] = {}
    for line in lines:
        if not (match := re.fullmatch(r"(\S)\s*>(.*)", line.text)):
            cause = "expected one character, '>', and the sprites it stands for"
            raise VGDLError(file, line.number, cause)
        character, names = match[1], " ".join(match[2].split())
        if mapping.setdefault(character, names) != names:
            cause = f"{character!r} already has another meaning, in line {numbers[character]}"
            raise VGDLError(file, line.number, cause)
        numbers[character] = line.number
    return mapping, numbers
