"""Reading a game or level file."""

import os
from pathlib import Path

from edsgym.vgdl.errors import VGDLError

MAX_FILE_SIZE = 1_000_000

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
    return text.removeprefix("\ufeff").splitlines()
