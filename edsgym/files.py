"""Writing a file so that the old one stays whole until the new one is on the disk."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` if the block ends without an error."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():  # a pipe or a device; a folder raises
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()  # a link goes on pointing at it
    if not target.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {target.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{target} is read-only")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def only_writer(lock: Path, refusal: str) -> Iterator[None]:
    """Hold a lock, which ends with the process, or refuse if another has it."""
    import filelock

    try:
        held = filelock.FileLock(lock, blocking=False).acquire()
    except filelock.Timeout:
        raise ValueError(refusal) from None
    with held:
        yield


def write_file(path: StrPath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
