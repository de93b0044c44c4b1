"""Reading a game or level file."""

from pathlib import Path

from edsgym.files import StrPath
from edsgym.vgdl.errors import VGDLError

MAX_FILE_SIZE = 1_000_000
MAX_LINES = 10_000
MAX_COLLECTION_SIZE = 5_000_000
MAX_COLLECTION_LINES = 500_000


def read_text(path: StrPath, most: int = MAX_FILE_SIZE) -> str:
    if isinstance(path, str) and "\n" in path.strip():
        cure = "vgdl.parse_rules and vgdl.parse_level read text"
        raise ValueError(f"expected the name of a file, not lines of text; {cure}")
    with Path(path).expanduser().open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(most + 1)
    if "\0" in text:  # as in UTF-16, and in what is no text at all
        raise VGDLError(str(path), None, "this is not UTF-8 text; save it as UTF-8")
    return text


def expect_utf8(line: str, file: str, number: int) -> None:
    """For a line that has a meaning. In a comment, a byte that could not be read does no harm."""
    if (at := line.find("\N{REPLACEMENT CHARACTER}")) >= 0:
        raise VGDLError(file, number, f"column {at + 1} is not UTF-8 text; save it as UTF-8")


def split_lines(
    text: str, file: str, most: int = MAX_FILE_SIZE, most_lines: int = MAX_LINES
) -> list[str]:
    if not isinstance(text, str):
        cure = "vgdl.load_game and vgdl.load_level read files"
        raise TypeError(f"expected one string of text, not a {type(text).__name__}; {cure}")
    if len(text) > most:
        raise VGDLError(file, None, f"a file has at most {most:,} characters")
    lines = text.removeprefix("\ufeff").splitlines()
    if len(lines) > most_lines:
        raise VGDLError(file, None, f"a file has at most {most_lines:,} lines")
    return lines
