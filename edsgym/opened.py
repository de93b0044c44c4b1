"""The files that a user's code opens, as Python's audit events tell of them."""

import functools
import hashlib
import importlib.util
import logging
import os
import re
import site
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from edsgym._core.audit import file_listeners

_NOT_THE_USERS = tuple(
    os.path.join(folder, "")
    for folder in (
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *(*site.getsitepackages(), site.getusersitepackages(), os.path.dirname(__file__)),
        *("/dev", "/proc", "/sys", "/etc", "/usr/share"),
    )
)
_WEIGHTS = (".safetensors", ".onnx", ".h5", ".gguf", ".tflite")
_hashing = threading.local()


@dataclass
class Opened:
    """`read` has each file's or folder's `contents` as they were first read. Paths are as typed."""

    read: dict[str, str] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if getattr(_hashing, "now", False):
            return
        if event == "open" and arguments[0] not in sys.path:
            access = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            self._add(arguments[0], reads=access != os.O_WRONLY, writes=access != os.O_RDONLY)
        elif event == "sqlite3.connect":
            self._add(arguments[0], reads=True, writes=True)
        elif event in ("os.listdir", "os.scandir"):
            self._add(arguments[0] or ".", reads=not _is_looking_for_modules())
        elif event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
            for path in arguments[: 1 + (event == "os.rename")]:
                self._add(path, writes=True)

    def _add(self, given: object, reads: bool = False, writes: bool = False) -> None:
        if not isinstance(given, str | bytes | os.PathLike):  # a descriptor
            return
        if "__pycache__" in (path := os.path.normpath(os.fsdecode(given))):
            if writes or not path.endswith(".pyc"):
                return
            with suppress(ValueError):
                path = importlib.util.source_from_cache(path)
        if not is_installed(path):
            if reads and path not in self.read:
                self.read[path] = contents(path)
            if writes:  # which changes the folder's list too
                self.written |= {path, os.path.dirname(path) or "."}


@contextmanager
def listening(listener: Any) -> Iterator[None]:
    """Call a function such as `Opened.hear` for each event, in any thread."""
    file_listeners().append(listener)
    try:
        yield
    finally:
        file_listeners().remove(listener)


def _is_looking_for_modules() -> bool:
    """Whether a folder is being listed for an import, or for a package's metadata."""
    callers = (
        str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe(2))
    )
    return any(re.search("importlib|pkgutil|pkg_resources", n) for n in islice(callers, 4))


def is_installed(path: str) -> bool:
    """Whether a file is part of Python, of a library, of edsgym or of the system."""
    in_a_library = {"site-packages", "dist-packages"} & set(path.split(os.sep))
    return bool(in_a_library) or path.startswith(_NOT_THE_USERS)


def named_files(texts: set[str]) -> set[str]:
    """The user's files that these strings name, alone or as a folder and a name.

    Of a folder, they are also the weights that only compiled code can read.
    """
    paths = {os.path.expanduser(re.sub(r":\d+$", "", text)) for text in texts if text}
    folders = [path for path in paths if os.path.isdir(path) and not is_installed(path)]
    names = [path for path in paths if re.search(r"\.\w+$", path)]
    paths = {*names, *(path for path in paths if os.path.dirname(path))}  # a bare word is no path
    for folder in folders:
        paths.update(os.path.join(folder, name) for name in names)
        with suppress(OSError):
            paths.update(
                os.path.join(folder, n) for n in os.listdir(folder) if n.endswith(_WEIGHTS)
            )
    found = (os.path.normpath(path) for path in paths if os.path.isfile(path))
    loggers = logging.root, *logging.root.manager.loggerDict.values()
    handlers = (each for logger in loggers for each in getattr(logger, "handlers", ()))
    logs = {each.baseFilename for each in handlers if isinstance(each, logging.FileHandler)}
    found = (path for path in found if not (path.endswith(".log") or os.path.abspath(path) in logs))
    return {path for path in found if not is_installed(path)}


def as_now(path: str, began: str) -> str:
    """Its `contents`. In a project that was copied from `began`, it may be either of two files."""
    there, here = contents(path), contents(path.removeprefix(began))
    return here or there if "" in (here, there) or here == there else "one of two"


def contents(path: str) -> str:
    """A digest of a file, or of the names in a folder. It is empty if there is neither."""
    _hashing.now = True
    try:
        if os.path.isdir(path):
            return hashlib.sha256(ascii(sorted(os.listdir(path))).encode()).hexdigest()[:16]
        if not os.path.isfile(path):  # to read a pipe would empty it
            return ""
        status = os.stat(path)
        return _hash(os.path.abspath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return ""
    finally:
        _hashing.now = False


@functools.lru_cache(maxsize=1024)
def _hash(path: str, *size_and_times: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
