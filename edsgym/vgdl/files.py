"""Reading a game or level file."""

import os
from pathlib import Path

from edsgym.vgdl.errors import VGDLError

MAX_FILE_SIZE = 1_000_000
MAX_LINES = 10_000

StrPath = str | os.PathLike[str]


def read_text(path: StrPath) -> str:
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as file:
            return file.read(MAX_FILE_SIZE + 1)
    except UnicodeDecodeError:
        raise VGDLError(str(path), None, "this is not UTF-8 text; save it as UTF-8") from None


def split_lines(text: str, file: str) -> list[str]:
    if len(text) > MAX_FILE_SIZE:
        raise VGDLError(file, None, f"a file has at most {MAX_FILE_SIZE:,} characters")
    lines = text.removeprefix("\ufeff").splitlines()
    if len(lines) > MAX_LINES:
        raise VGDLError(file, None, f"a file has at most {MAX_LINES:,} lines")
    return lines
