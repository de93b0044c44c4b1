"""The one rule for whether saved work still stands, in tournaments, the benchmark and the trainer.

It stands if these are the same: the user's source and all that it refers to, such as settings and
weights; the files that it read; and edsgym's play. A library's code counts by its name.
"""

import ast
import copy
import copyreg
import functools
import hashlib
import inspect
import itertools
import os
import re
import sys
import types
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from edsgym.game import Game
from edsgym.opened import Opened, contents, is_installed
from edsgym.parts import Json, Part
from edsgym.players import Policy
from edsgym.reseeding import is_own_generator, seed_of
from edsgym.sources import (
    definitions,
    imported,
    is_generated,
    is_local,
    is_ours,
    nested,
    tallies_and_caches,
    words,
)
from edsgym.state import State

# These releases play every game and agent alike, so each resumes what another began. Add a release
# only while that holds; after a change to any play, start the list anew.
PLAY_ALIKE = {"0.1.0", "0.2.0", "0.2.1", "0.3.0"}

_PLAIN = (type(None), bool, int, float, complex, str, type(Ellipsis))
# What edsgym may call or read while it plays.
_PLAY = {*dir(Game), *dir(State), *State.__annotations__, *dir(Policy), "__call__", "__getitem__"}
_PLAY = _PLAY - {"__init__", "__repr__", "__str__"} | {"predict", "forward", "takes_part", "gather"}
_before_play: dict[str, tuple[str, Json]] = {}  # the digest and files that this process began with
_unknown = functools.cache(lambda code: uuid.uuid4().hex)  # equal code is known in this process


def play_alike(release: str, other: str) -> bool:
    """Whether two releases of edsgym play the same."""
    return release == other or {release, other} <= PLAY_ALIKE


def changed_file(saved: Json, other: Json, on_disk: bool = True) -> str | None:
    """A file on which two records of `files` disagree, or which has changed since it was read."""
    read = {path: contents(path) for path in saved["read"]} if on_disk else other["read"]
    changed = [path for path, old in saved["read"].items() if read.get(path, old) != old]
    named = {path for path, _ in saved["named"].items() ^ other["named"].items()}
    return min([*changed, *named.difference(saved["written"], other["written"])], default=None)


def add_opened(opened: Opened, own: Json, records: Iterable[Json]) -> None:
    """Add to a record of `files` what its code has opened. What play writes is no change in any."""
    gone = {path for path in opened.written if not os.path.exists(path)}
    own["read"] = {path: old for path, old in opened.read.items() if path not in gone} | own["read"]
    for files in records:
        files["read"] |= {path: contents(path) for path in opened.written & files["read"].keys()}
        files["written"] = sorted({*files["written"], *opened.written - gone})


class Fingerprint:
    """What an agent, a learner or a world is, alike in every process.

    Attributes:
        digest: of its source and values.
        files: the `contents` of those that it has "read", and of those that it has only "named",
            as compiled code opens files unheard; and the paths that play has "written".
        doubt: why the digest will be another in the next process, if it will.
        modules, generators, caches: the user's modules, random generators and cached functions.
    """

    def __init__(self, thing: Any) -> None:
        self.thing, self.doubt, self.modules = thing, "", set[str]()
        home = thing if inspect.isfunction(thing) else type(thing)
        self._package = str(home.__module__).partition(".")[0]  # which may be an installed one
        self._sources: dict[str, types.CodeType] = {}  # by their text
        known = None
        while known != len(self._sources):  # the source tells what else counts, and what does not
            known, self._words = len(self._sources), words("\n".join(self._sources))
            self._gathered = tallies_and_caches(self._sources, _PLAY)
            self.generators, self.caches, named = list[Any](), list[Any](), set[str]()
            digest = hashlib.sha256()
            for part in self._walk(thing, named):
                digest.update(part)
        self.digest, present = digest.hexdigest()[:16], sorted(filter(os.path.isfile, named))
        self.files: Json = {"read": {}, "named": {n: contents(n) for n in present}, "written": []}
        if (before := _before_play.get(self.digest)) and not changed_file(before[1], self.files):
            self.digest, self.files = before[0], copy.deepcopy(before[1])

    def clear_caches(self) -> None:
        """Before play in this process, or a file that a cached function has read goes unnoticed."""
        for cache in self.caches:
            cache.cache_clear()

    def has_played(self, files: Json) -> None:
        """After play in this process: whatever that has left in the thing is no change."""
        if (after := Fingerprint(self.thing).digest) != self.digest:
            _before_play[after] = self.digest, files

    def _walk(self, thing: object, named: set[str], sets: int = 0) -> Iterator[bytes]:
        stack, met = [thing], dict[int, tuple[int, object]]()  # it holds each, so no id returns
        while stack:
            top: Any = stack.pop()
            if isinstance(top, str | os.PathLike) and len(path := str(top)) < 1024 and "." in path:
                path = os.path.normpath(os.path.expanduser(re.sub(r":\d+$", "", path)))
                if re.search(r"\.(?!py$)\w+$", path) and not is_installed(path):
                    named.add(path)
            if type(top) in _PLAIN:
                yield (f"{top:#x}," if type(top) is int else f"{top!a},").encode()
            elif type(top) in (bytes, bytearray):
                yield hashlib.sha256(top).digest()
            elif id(top) in met:
                yield b"@%d" % met[id(top)][0]
            elif type(top) is tuple:  # whose sharing is the compiler's choice
                yield b"(%d" % len(top)
                stack += top
            elif isinstance(top, set | frozenset):  # ordered by a glance, as they may form a cycle
                met[id(top)] = len(met), top
                glances = {
                    id(each): b"".join(itertools.islice(self._walk(each, named, sets + 1), 99))
                    for each in (top if sets < 2 else ())
                }
                stack.append(tuple(sorted(top, key=lambda each: glances.get(id(each), b""))))
            else:
                met[id(top)] = len(met), top
                stack.append(tuple(top if type(top) is list else self._parts(top)))

    def _parts(self, thing: Any) -> Iterable[object]:
        torch = sys.modules.get("torch")
        if isinstance(thing, type):
            if not self._is_users(thing.__module__):
                return [thing.__qualname__, thing.__module__.partition(".")[0]]
            doc, members = inspect.cleandoc(thing.__doc__ or ""), vars(thing).items()
            own = {n: v for n, v in members if inspect.isroutine(v) or not re.match("__|_abc_", n)}
            own |= {"description": None} if str(own.get("description")) == doc else {}
            file = str(getattr(sys.modules.get(thing.__module__), "__file__", ""))
            compiled = file.endswith((".so", ".pyd")) and contents(file)
            return [thing.__qualname__, thing.__bases__, compiled, *self._kept(own)]
        if isinstance(thing, types.ModuleType):
            used = sorted(self._words & vars(thing).keys()) * self._is_users(thing.__name__)
            return [thing.__name__, *self._kept({n: vars(thing)[n] for n in used if n[:2] != "__"})]
        if not inspect.isroutine(inspect.getattr_static(thing, "fingerprint", len)):
            self._is_users(type(thing).__module__)
            return ["given", thing.fingerprint]
        if (own_generator := is_own_generator(thing)) is not None:
            self.generators += [thing] * own_generator
            return [own_generator and seed_of(thing)]
        if isinstance(thing, Policy):
            return [type(thing), *self._kept(thing.settings())]
        if isinstance(thing, Game):
            own = thing.settings | {"size": None} if thing.engine_part.trusted else vars(thing)
            own = {n: v for n, v in own.items() if n != "sample" and not isinstance(v, Part)}
            return [type(thing), *self._kept(own)]  # without what is made when it is needed
        if type(thing) is dict or isinstance(thing, types.MappingProxyType):
            return thing.items()
        if isinstance(thing, types.FunctionType):
            return self._function(thing)
        if isinstance(thing, types.GeneratorType) and thing.gi_frame:
            return [*self._source(thing.gi_code, thing.gi_frame.f_globals), thing.gi_frame.f_locals]
        if isinstance(thing, property | functools.cached_property):
            return [getattr(thing, name, None) for name in ("fget", "fset", "func")]
        if inspect.getattr_static(thing, "__wrapped__", None) is not None:
            self.caches += [thing] * hasattr(thing, "cache_clear")
            return [type(thing), thing.__wrapped__]
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            return [str(thing.dtype), thing.shape, thing.tobytes()]
        if torch and isinstance(thing, torch.Tensor):
            flat = thing.detach().to_dense().cpu().contiguous().reshape(-1)
            return [str(thing.dtype), tuple(thing.shape), flat.view(torch.uint8).numpy()]
        if torch and isinstance(thing, torch.nn.Module):  # without an optimiser, a mode or a cache
            usual, users = vars(torch.nn.Module()), self._is_users(type(thing).__module__)
            own = {n: v for n, v in vars(thing).items() if n not in usual}
            own = {n: v for n, v in own.items() if users or (n[0] != "_" and type(v) in _PLAIN)}
            return [type(thing), thing._modules, thing._parameters, thing._buffers, self._kept(own)]
        return self._instance(thing)

    def _instance(self, thing: Any) -> list[object]:
        module, reducer = type(thing).__module__, copyreg.dispatch_table.get(type(thing))
        try:
            reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
        except Exception:  # a lock, a file or a connection holds no setting, but another thing may
            if hasattr(thing, "__dict__") and self._is_users(module):
                return [type(thing), *self._kept(vars(thing))]
            if is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names:
                return [type(thing)]
            self.doubt = f"it holds a {type(thing).__name__} that cannot be compared"
            return [uuid.uuid4().hex]
        if isinstance(reduced, str):
            return [type(thing), reduced]
        parts = [list(each) if isinstance(each, Iterator) else each for each in reduced]
        if len(parts) > 2 and isinstance(state := parts[2], dict):
            if is_ours(module):  # whose private attributes are its memory
                public = {n: v for n, v in state.items() if n[0] != "_" or isinstance(v, Iterator)}
                state = public | state.get("_settings", {})
            parts[2] = self._kept(state | {"_np_random": None})  # which a space makes when sampled
        return [type(thing), *parts[isinstance(parts[0], type) :]]

    def _function(self, function: types.FunctionType) -> Iterator[object]:
        code, cells = function.__code__, {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is empty
                cells[name] = cell.cell_contents
        yield self._kept(cells)
        if not self._is_users(module := str(function.__globals__.get("__name__"))):
            yield module.partition(".")[0], function.__qualname__
            return
        yield function.__defaults__, function.__kwdefaults__, self._kept(vars(function))
        if not is_generated(function):
            yield from self._source(code, function.__globals__)

    def _source(self, code: types.CodeType, scope: dict[str, Any]) -> Iterator[object]:
        """Its text, with the globals, modules, files and environment variables that it names."""
        if not (trees := definitions(code)):
            self.doubt = f"the source of {code.co_qualname} is gone, or was edited after it loaded"
            names = [name for each in (code, *nested(code)) for name in each.co_names]
            trees = [ast.Tuple([ast.Constant(_unknown(code)), *map(ast.Name, names)])]
        for tree in trees:
            self._sources[text := ast.unparse(tree)] = code
            yield text
            variables = os.environ if re.search("environ|getenv", text) else dict[str, str]()
            for node in ast.walk(tree):
                if isinstance(node, ast.Name) and node.id in scope and node.id != "__name__":
                    yield self._kept({node.id: scope[node.id]})
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value, node.value.isidentifier() and variables.get(node.value)
                elif isinstance(node, ast.Import | ast.ImportFrom):
                    yield from imported(node, scope.get("__package__"))

    def _kept(self, values: dict[str, Any]) -> list[tuple[str, object]]:
        """By name, without what play has gathered. A cache of lists may be a table of weights."""
        kept = dict(values)
        for name in self._gathered.keys() & values.keys():
            plain = type(held := values[name]) is dict and all(n.__hash__ for n in held.values())
            kept[name] = None if plain or self._gathered[name] == "tally" else held
        return sorted(kept.items(), key=lambda pair: str(pair[0]))

    def _is_users(self, module: str) -> bool:
        package = module.partition(".")[0]
        installed = package == self._package and package not in ("edsgym", *sys.stdlib_module_names)
        self.modules.update([module] * (users := installed or is_local(module)))
        return users
