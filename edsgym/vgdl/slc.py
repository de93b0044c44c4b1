"""Sokoban collections in XML, known as `.slc`: each `<Level>` has an `<L>` for each row."""

import re
from xml.parsers import expat

from edsgym.vgdl.boards import Section
from edsgym.vgdl.errors import VGDLError

_START = re.compile(r"\ufeff?\s*(?=<(\?xml|!DOCTYPE|!--|SokobanLevels|LevelCollection))")


def is_xml(text: str) -> bool:
    return isinstance(text, str) and bool(_START.match(text))


def sections(text: str, file: str) -> list[Section]:
    body = text.lstrip("\ufeff \t\r\n")  # XML allows nothing before its declaration
    skipped = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()
    levels: list[tuple[list[list[str]], list[int]]] = []

    def start(tag: str, _: object) -> None:
        line = skipped + parser.CurrentLineNumber
        if tag == "Level":
            levels.append(([[]], [line]))  # an empty row, so that an empty level has a line
        elif tag == "L" and levels:
            levels[-1][0].append(parts := list[str]())
            levels[-1][1].append(line)
            parser.CharacterDataHandler = parts.append

    def end(_: str) -> None:
        parser.CharacterDataHandler = None

    def doctype(_name: str, _system: str | None, _public: str | None, declares: int) -> None:
        if declares:
            cause = "a level file may not declare entities, or anything else, in its DOCTYPE"
            raise VGDLError(file, skipped + parser.CurrentLineNumber, cause)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise VGDLError(file, skipped + error.lineno, cause) from None
    return [Section(["".join(row).strip("\n") for row in rows], lines) for rows, lines in levels]
