"""Games and agents from a user's Python file, as in `mine.py:voice`."""

import importlib.util
import os
import sys
import traceback
import types
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from typing import Any

import cloudpickle

from edsgym.files import StrPath
from edsgym.opened import Opened, contents, listening

# A file runs as a submodule whose name spells its path, so that a pickle finds it in any process.
PREFIX = f"{__name__}.file_"
__path__: list[str] = []
_runs: dict[str, Opened] = {}  # what each file read when it last ran
_neighbours: set[str] = set()  # the user's modules that they imported


def object_in(file: StrPath, name: str) -> Any:
    """The file runs once, and again if it has changed, or any file that it read has."""
    path = Path(file).expanduser().resolve()
    path.read_bytes()  # so that a missing file is named as such
    module = PREFIX + os.fsencode(path).hex()
    if module in _runs and any(contents(each) != old for each, old in _runs[module].read.items()):
        sys.modules.pop(module, None)
    try:
        names = vars(importlib.import_module(module))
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


class _Importer(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith(PREFIX):
            return None
        path = os.fsdecode(bytes.fromhex(name.removeprefix(PREFIX)))
        return importlib.util.spec_from_file_location(name, path, loader=cls(name, path))

    def exec_module(self, module: types.ModuleType) -> None:
        """It may import its neighbours, as a script can, and does not get another script's."""
        for name in _neighbours:
            sys.modules.pop(name, None)
        _neighbours.clear()
        importlib.invalidate_caches()
        folder, loaded = os.path.dirname(self.path), set(sys.modules)
        cloudpickle.register_pickle_by_value(module)  # a tournament's workers need no file
        _runs[self.name] = opened = Opened()
        sys.path.insert(0, folder)
        try:
            with listening(opened.hear):
                exec(self.source_to_code(self.get_data(self.path), self.path), vars(module))
        finally:
            sys.path.remove(folder)
            sys.path += [folder] * (folder not in sys.path)
            for name in sys.modules.keys() - loaded:
                file = getattr(sys.modules[name], "__file__", None) or ""
                if os.path.dirname(file) == folder and file.endswith(".py"):
                    _neighbours.add(name)


sys.meta_path.append(_Importer)
