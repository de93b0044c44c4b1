"""Games and agents from a user's Python file, as in `mine.py:voice`."""

import functools
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from edsgym.files import StrPath


def object_in(file: StrPath, name: str) -> Any:
    """The file runs once, and again if it has been edited."""
    path = Path(file).expanduser().resolve()
    source = path.read_bytes()
    try:
        names = _run(path, source)
    except Exception as error:
        lines = [
            each.lineno
            for each in traceback.extract_tb(error.__traceback__)
            if each.filename == str(path)
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise ValueError(f"{path}{where}: {type(error).__name__}: {error}") from error
    if name not in names:
        raise ValueError(f"{path} has no {name}")
    return names[name]


@functools.cache
def _run(path: Path, source: bytes) -> dict[str, Any]:
    """Its classes belong to no module, so they are pickled whole for a tournament's workers."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # it may import its neighbours, as a script can
    return runpy.run_path(str(path))
