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
import itertools
import site
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from edsgym.players import Policy
from edsgym.tournament.seeds import GENERATORS, seed_of

_PLAIN = (type(None), bool, int, float, complex, str, type(Ellipsis))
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
        self._names: set[str] = set()  # that the user's code has
        self._held: dict[str, types.ModuleType] = {}  # the user's modules that it can reach
        self._read: set[str] = set()
        digests, taken = [self._digest(thing)], set[tuple[str, str]]()
        while fresh := sorted(set(self._attributes()) - taken):
            taken.update(fresh)
            digests.append(self._digest([vars(self._held[module])[name] for module, name in fresh]))
        self.digest = self._digest(digests)

    def _attributes(self) -> Iterator[tuple[str, str]]:
        """Of those modules, what any of that code may take."""
        for name, module in self._held.items():
            yield from (
                (name, each) for each in self._names & vars(module).keys() if each[:2] != "__"
            )

    def _digest(self, thing: object) -> str:
        digest, stack = hashlib.sha256(), [thing]
        met: dict[int, tuple[int, object]] = {}  # it holds each, so that no id is used again
        while stack:
            top: Any = stack.pop()
            if isinstance(top, GENERATORS):
                top = seed_of(top)
            if type(top) in _PLAIN:
                digest.update((f"{top:#x}," if type(top) is int else f"{top!a},").encode())
            elif type(top) in (bytes, bytearray):
                digest.update(hashlib.sha256(top).digest())
            elif id(top) in met:
                digest.update(b"@%d" % met[id(top)][0])
            elif type(top) is tuple:  # whose sharing is the compiler's choice
                digest.update(b"(%d" % len(top))
                stack += top
            else:
                met[id(top)] = len(met), top
                stack.append(tuple(top if type(top) is list else self._parts(top)))
        return digest.hexdigest()[:16]

    def _parts(self, thing: Any) -> Iterable[object]:
        torch = sys.modules.get("torch")
        if isinstance(thing, type):
            return self._class(thing)
        if isinstance(thing, types.ModuleType):
            if self._is_users(thing.__name__):
                self._held[thing.__name__] = thing
            return [thing.__name__]
        if not inspect.isroutine(inspect.getattr_static(thing, "fingerprint", len)):
            return ["given", thing.fingerprint]
        if isinstance(thing, Policy):
            return [type(thing), sorted(thing.settings().items())]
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
        users, usual = (
            self._is_users(type(module).__module__),
            vars(sys.modules["torch"].nn.Module()),
        )
        for name, value in vars(module).items():
            if name not in usual and (users or (name[0] != "_" and type(value) in _PLAIN)):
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
        self._names.update(name for _, name in steps if isinstance(name, str))
        loaded = (name for operation, name in steps if operation in ("LOAD_GLOBAL", "LOAD_NAME"))
        yield [function.__globals__.get(name) for name in dict.fromkeys(loaded)]
        yield from self._imported(steps, function.__globals__.get("__package__"))

    def _imported(self, steps: list[tuple[str, Any]], package: str | None) -> Iterator[object]:
        """All the code of the user's modules that these steps import when they run."""
        for index, (operation, name) in enumerate(steps):
            if operation != "IMPORT_NAME":
                continue
            level, members = [each[1] for each in steps[:index] if each[0] != "EXTENDED_ARG"][-2:]
            with suppress(ImportError):
                name = importlib.util.resolve_name("." * level + name, package)
                parents = itertools.accumulate(name.split("."), "{}.{}".format)
                for module in (*parents, *(f"{name}.{each}" for each in members or ())):
                    if (code := self._unread_code(module)) is False:
                        break
                    if isinstance(code, tuple):
                        yield (inner := list(_instructions(code[0])))
                        yield from self._imported(inner, code[1])

    def _unread_code(self, module: str) -> tuple[types.CodeType, str | None] | bool | None:
        """With its package. False for a library, whose parts must not be imported to find it."""
        if _is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names:
            return False
        with suppress(ImportError, ValueError, OSError, SyntaxError, AttributeError):
            spec: Any = importlib.util.find_spec(module)
            if spec.origin and _is_installed(spec.origin):
                return False
            if module not in self._read and (code := spec.loader.get_code(module)):
                self._read.add(module)
                return code, spec.parent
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
