"""Knowing an agent by its code and settings, alike in every process.

A user's code counts by its instructions and all that they refer to, so comments and docstrings do
not. A library's code counts by its name, and edsgym's own by the release.
"""

import copyreg
import dis
import functools
import hashlib
import importlib.util
import inspect
import random
import site
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_PLAIN = (type(None), bool, int, float, complex, str, type(Ellipsis))
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
)


class Fingerprint:
    """`modules` names those of the user's that were met, and is empty if there is no such code."""

    def __init__(self, thing: object) -> None:
        self.modules: set[str] = set()
        # An agent from an installed package is its user's code too.
        home = thing if inspect.isfunction(thing) else type(thing)
        self._package = str(home.__module__).partition(".")[0]
        self.digest = self._digest(thing)

    def _digest(self, thing: object) -> str:
        digest, stack = hashlib.sha256(), [thing]
        met: dict[int, tuple[int, object]] = {}  # it holds each, so that no id is used again
        while stack:
            thing = stack.pop()
            if isinstance(thing, _GENERATORS):  # luck is no setting, and may be unseeded
                thing = None
            if type(thing) in _PLAIN:
                digest.update(
                    f"{thing:#x},".encode() if type(thing) is int else f"{thing!a},".encode()
                )
            elif type(thing) in (bytes, bytearray):
                digest.update(hashlib.sha256(thing).digest())  # type: ignore[arg-type]
            elif type(thing) in (tuple, list) and id(thing) not in met:
                if type(thing) is list:
                    met[id(thing)] = len(met), thing
                digest.update(b"[%d" % len(thing))  # type: ignore[arg-type]
                stack += thing  # type: ignore[arg-type]
            elif id(thing) in met:
                digest.update(b"@%d" % met[id(thing)][0])
            else:
                met[id(thing)] = len(met), thing
                stack.append(tuple(self._parts(thing)))
        return digest.hexdigest()[:16]

    def _parts(self, thing: Any) -> Iterable[object]:
        torch = sys.modules.get("torch")
        if isinstance(thing, type):
            return self._class(thing)
        if isinstance(thing, types.ModuleType):
            return [thing.__name__]
        if inspect.getattr_static(thing, "fingerprint", None) is not None:
            return ["given", thing.fingerprint]
        if type(thing) is dict or isinstance(thing, types.MappingProxyType):
            return thing.items()
        if isinstance(thing, set | frozenset):
            return sorted(map(self._digest, thing))
        if isinstance(thing, types.FunctionType):
            return self._function(thing)
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, functools.cached_property):
            return [thing.func]
        if inspect.getattr_static(thing, "__wrapped__", None) is not None:
            return [type(thing), thing.__wrapped__]
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            return [str(thing.dtype), thing.shape, thing.tobytes()]
        if torch and isinstance(thing, torch.Tensor):
            flat = thing.detach().to_dense().cpu().contiguous().reshape(-1)
            return [str(thing.dtype), tuple(thing.shape), flat.view(torch.uint8).numpy()]
        if torch and isinstance(thing, torch.nn.Module):
            return self._network(thing)
        return self._instance(thing)

    def _instance(self, thing: Any) -> list[object]:
        try:
            reducer = copyreg.dispatch_table.get(type(thing))
            reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
        except Exception:  # a lock, a file or a connection
            return [type(thing)]
        if isinstance(reduced, str):
            return [type(thing), reduced]
        parts = [list(each) if isinstance(each, Iterator) else each for each in reduced]
        if _is_ours(type(thing).__module__) and len(parts) > 2 and isinstance(parts[2], dict):
            settings = {name: value for name, value in parts[2].items() if name[0] != "_"}
            parts[2] = sorted((settings | parts[2].get("_settings", {})).items())
        return [type(thing), *parts[1:]] if isinstance(parts[0], type) else [type(thing), *parts]

    def _network(self, module: Any) -> Iterator[object]:
        """Without what training and predicting leave in it, such as an optimiser's state."""
        yield from (type(module), dict(module.named_children()))
        yield (
            dict(module.named_parameters(recurse=False)),
            dict(module.named_buffers(recurse=False)),
        )
        users = self._is_users(type(module).__module__)
        for name, value in vars(module).items():
            if name[0] != "_" and name != "training" and (users or type(value) in _PLAIN):
                yield name, value

    def _class(self, cls: type) -> Iterator[object]:
        yield cls.__qualname__
        if not self._is_users(cls.__module__):
            yield cls.__module__.partition(".")[0]
            return
        yield cls.__bases__
        for name, value in vars(cls).items():
            if inspect.isroutine(value) or not name.startswith(("__", "_abc_")):
                yield name, value
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        if file and file.endswith((".so", ".pyd")):
            yield Path(file).read_bytes()

    def _function(self, function: types.FunctionType) -> Iterator[object]:
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # it is empty
                yield cell.cell_contents
        if not self._is_users(module := str(function.__globals__.get("__name__"))):
            yield module.partition(".")[0], function.__qualname__
            return
        yield function.__defaults__, function.__kwdefaults__, vars(function)
        steps = list(_instructions(function.__code__))
        yield steps
        names = dict.fromkeys(name for _, name in steps if isinstance(name, str))
        for operation, name in dict.fromkeys(each for each in steps if isinstance(each[1], str)):
            if operation in ("LOAD_GLOBAL", "LOAD_NAME") and name in function.__globals__:
                yield from self._used(function.__globals__[name], names, set())
            elif operation == "IMPORT_NAME":
                yield self._source(name)

    def _used(self, value: object, names: Iterable[str], met: set[str]) -> Iterator[object]:
        """Of a user's module, what the function may take from it."""
        yield value
        module = value.__name__ if isinstance(value, types.ModuleType) else None
        if module and module not in met and self._is_users(module):
            for name in names:
                if name in vars(value) and not name.startswith("__"):
                    yield from self._used(vars(value)[name], names, met | {module})

    def _source(self, module: str) -> bytes | None:
        """Of a user's module that a function imports only when it runs."""
        with suppress(ImportError, ValueError, OSError):
            spec = importlib.util.find_spec(module.partition(".")[0])
            if spec and spec.origin and not (_is_ours(module) or _is_installed(spec.origin)):
                spec = importlib.util.find_spec(module)
                return Path(spec.origin).read_bytes() if spec and spec.origin else None
        return None

    def _is_users(self, module: str) -> bool:
        package = module.partition(".")[0]
        if _is_ours(module) or package in sys.stdlib_module_names:
            return False
        if package != self._package and not is_local(module):
            return False
        self.modules.add(module)
        return True


def is_local(module: str) -> bool:
    """Whether it is a script, a notebook or a file of the user's, and not an installed package."""
    loaded = sys.modules.get(module) or sys.modules.get(module.partition(".")[0])
    file = getattr(loaded, "__file__", None)
    return module == "__main__" or loaded is None or (bool(file) and not _is_installed(str(file)))


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "edsgym"


@functools.cache
def _is_installed(file: str) -> bool:
    folders = Path(file).parents
    return any(Path(library) in folders for library in _LIBRARIES) or any(
        folder.name in ("site-packages", "dist-packages") for folder in folders
    )


def _instructions(code: types.CodeType) -> Iterator[tuple[str, Any]]:
    yield "takes", (code.co_argcount, code.co_kwonlyargcount, code.co_exceptiontable)
    for step in dis.get_instructions(code):
        if isinstance(step.argval, types.CodeType):
            yield from _instructions(step.argval)
        else:
            yield step.opname, step.argval
