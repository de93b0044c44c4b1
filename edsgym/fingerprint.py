"""The one rule for whether saved work still stands, in tournaments, the benchmark and the trainer.

It stands if these are the same: the user's source and all that it refers to, such as settings and
weights; the files that it read; and edsgym's play. A library's code counts by its name.
"""

import argparse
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

from edsgym import sources
from edsgym.game import Game
from edsgym.gathering import is_called_a_cache, tallies_and_caches
from edsgym.holdings import PLAIN, held, in_columns, is_data, is_fixed, of_network
from edsgym.opened import Opened, as_now, contents, named_files
from edsgym.parts import Json, Part
from edsgym.players import Policy
from edsgym.reseeding import is_own_generator, seed_of
from edsgym.sources import is_local, is_ours, words
from edsgym.state import State

# These releases play every game alike, and every agent that `tournament.migration` does not name,
# so each resumes what another began. After any other change to play, start the list anew.
PLAY_ALIKE = {"0.1.0", "0.2.0", "0.2.1", "0.3.0", "0.4.0"}

# What edsgym may call or read while it plays, besides what a base class has.
_PLAY = {*State.__annotations__, *dir(Policy), "predict", "forward", "takes_part", "gather"}
_MADE = "__|_abc_|_value2member_map_"  # what Python keeps in a class
_before_play: dict[str, tuple[str, Json]] = {}  # the digest and files that this process began with


def play_alike(release: str, other: str) -> bool:
    """Whether two releases of edsgym play the same."""
    return release == other or {release, other} <= PLAY_ALIKE


def changed_file(saved: Json, other: Json, on_disk: bool = True) -> str | None:
    """A file on which two records of `files` disagree, or which has changed since it was read."""
    began = saved.get("folder", "")
    read = {path: as_now(path, began) for path in saved["read"]} if on_disk else other["read"]
    changed = [path for path, old in saved["read"].items() if read.get(path, old) != old]
    named = {path for path, _ in saved["named"].items() ^ other["named"].items()}
    return min([*changed, *named.difference(saved["written"], other["written"])], default=None)


def add_opened(opened: Opened, own: Json, records: Iterable[Json]) -> None:
    """Add to a record of `files` what its code has opened. What play writes is no change in any."""
    gone = {path for path in opened.written if not os.path.exists(path)}
    own["read"] = {path: old for path, old in opened.read.items() if path not in gone} | own["read"]
    if any(path.startswith(here := os.path.join(os.getcwd(), "")) for path in own["read"]):
        own.setdefault("folder", here)  # in case the project is moved
    for files in records:
        late = opened.read.keys() & set(files["written"])  # another game may have written it since
        files["read"] |= {n: contents(n) for n in (opened.written | late) & files["read"].keys()}
        files["written"] = sorted({*files["written"], *opened.written - gone})


class Fingerprint:
    """What an agent, a learner or a world is, alike in every process.

    Attributes:
        digest: of its source and values.
        files: the `contents` of those that it has "read", and of those that it has only "named",
            as compiled code opens files unheard; and the paths that play has "written".
        doubt: why the digest will be another in the next process, if it will.
        modules, generators, caches: the user's modules, random generators and cached functions.
        given: the things in it that give a `fingerprint` of their own.
    """

    def __init__(self, thing: Any) -> None:
        self.thing, self.doubt, self.modules = thing, "", set[str]()
        self._package = _own_package(thing)
        self._sources, self._gathered = dict[ast.AST, types.CodeType](), dict[str, str]()
        self._texts, self._words, self._inherited = set[str](), set[str](), set[str]()
        while True:  # the source tells what else counts, and what does not
            known, digest = len(self._sources), hashlib.sha256()
            self.generators, self.caches, self.given = list[Any](), list[Any](), list[Any]()
            for part in self._walk(thing):
                digest.update(part)
            if known == len(self._sources):
                break
            self._words = words("\n".join(map(ast.unparse, self._sources)))
            self._gathered = self._gathering()
        names = self._environment()
        arguments = sys.argv[1:] * self._says("argv", "parse_args", "parse_known_args")
        digest.update(ascii([[(n, os.environ[n]) for n in sorted(names)], arguments]).encode())
        named = {path: contents(path) for path in self._named_files()}
        self.files: Json = {"read": {}, "named": named, "written": []}
        self.digest = digest.hexdigest()[:16]
        if (before := _before_play.get(self.digest)) and not changed_file(before[1], self.files):
            self.digest, self.files = before[0], copy.deepcopy(before[1])

    def clear_caches(self) -> None:
        """Before play in this process, or a file that a cached function has read goes unnoticed."""
        for cache in self.caches:
            cache.cache_clear()

    def has_played(self, files: Json) -> None:
        """After play in this process: whatever that has left in the thing is no change."""
        if (after := type(self)(self.thing).digest) != self.digest:
            _before_play[after] = self.digest, files

    def _gathering(self) -> dict[str, str]:
        return tallies_and_caches(self._sources, _PLAY | self._inherited)

    def _environment(self) -> set[str]:
        """The names of the environment variables that it may read."""
        return self._texts.intersection(os.environ if self._says("environ", "getenv") else ())

    def _named_files(self) -> list[str]:
        code = {getattr(sys.modules.get(name), "__file__", None) for name in self.modules}
        return sorted(n for n in named_files(self._texts) if os.path.abspath(n) not in code)

    def _says(self, *names: str) -> bool:
        return not self._words.isdisjoint(names)

    def _walk(self, thing: object, sets: int = 0) -> Iterator[bytes]:
        stack, met = [thing], dict[int, tuple[int, object]]()  # it holds each, so no id returns
        while stack:
            top: Any = stack.pop()
            if issubclass(type(top), str | os.PathLike) and len(text := str(top)) < 1024:
                self._texts.add(text)
            if type(top) in PLAIN:
                yield (f"{top:#x}," if type(top) is int else f"{top!a},").encode()
            elif type(top) in (bytes, bytearray):
                yield hashlib.sha256(top).digest()
            elif issubclass(type(top), np.dtype):  # whose sharing a pickle does not keep
                yield ascii(top).encode()
            elif id(top) in met:
                yield b"@%d" % met[id(top)][0]
            elif type(top) is tuple:  # whose sharing is the compiler's choice
                yield b"(%d" % len(top)
                stack += (len(top) > 999 and in_columns(top)) or top
            elif type(top) in (set, frozenset):  # ordered by a glance, as they may form a cycle
                met[id(top)] = len(met), top
                glances = {
                    id(each): b"".join(itertools.islice(self._walk(each, sets + 1), 99))
                    for each in (top if sets < 2 else ())
                }
                stack.append(tuple(sorted(top, key=lambda each: glances.get(id(each), b""))))
            else:
                met[id(top)] = len(met), top
                try:
                    stack.append(tuple(top if type(top) is list else self._parts(top)))
                except Exception:  # any library's code may have run
                    self.doubt = f"it holds a {type(top).__name__} that cannot be compared"
                    yield uuid.uuid4().bytes

    def _parts(self, thing: Any) -> Iterable[object]:
        if isinstance(thing, type):
            if not self._is_users(thing.__module__):
                return [thing.__qualname__, thing.__module__.partition(".")[0]]
            self._inherited.update(*(dir(n) for n in thing.__bases__ if not is_local(n.__module__)))
            doc, members = inspect.cleandoc(str(thing.__doc__ or "")), vars(thing).items()
            own = {n: v for n, v in members if inspect.isroutine(v) or not re.match(_MADE, n)}
            own |= {"description": None} if str(own.get("description")) == doc else {}
            own |= {"__doc__": self._says("__doc__", "getdoc") and doc, "__class__": type(thing)}
            file = str(getattr(sys.modules.get(thing.__module__), "__file__", ""))
            compiled = file.endswith((".so", ".pyd")) and contents(file)
            return [thing.__qualname__, thing.__bases__, compiled, *self._kept(own)]
        if isinstance(thing, types.ModuleType):
            used = vars(thing).keys() & (vars(thing) if self._says("getattr") else self._words)
            used = used if self._is_users(thing.__name__) else set()
            return [thing.__name__, *self._kept({n: vars(thing)[n] for n in used if n[:2] != "__"})]
        if not inspect.isroutine(inspect.getattr_static(thing, "fingerprint", len)):
            self._is_users(type(thing).__module__)
            self.given.append(thing)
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
            return list(thing), list(thing.values())
        if isinstance(thing, types.FunctionType):
            return self._function(thing)
        if isinstance(thing, types.GeneratorType) and thing.gi_frame:
            return [*self._source(thing.gi_code, thing.gi_frame.f_globals), thing.gi_frame.f_locals]
        if isinstance(thing, property | functools.cached_property):
            return [getattr(thing, name, None) for name in ("fget", "fset", "func")]
        users = self._is_users(type(thing).__module__)
        if inspect.getattr_static(thing, "__wrapped__", None) is not None:
            self.caches += [thing] * hasattr(thing, "cache_clear")
            return [type(thing), thing.__wrapped__, users and self._kept(vars(thing))]
        if (torch := sys.modules.get("torch")) and isinstance(thing, torch.nn.Module):
            return [type(thing), *self._kept(of_network(thing, users, self._says("training")))]
        return self._instance(thing, users)

    def _instance(self, thing: Any, users: bool) -> list[object]:
        module, reducer = type(thing).__module__, copyreg.dispatch_table.get(type(thing))
        if not users and (inside := held(thing)):
            return inside
        try:
            reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
        except Exception:  # a lock or a socket holds no setting, but another thing may
            if hasattr(thing, "__dict__") and users:
                return [type(thing), *self._kept(vars(thing))]
            if is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names:
                return [type(thing)]
            raise
        if isinstance(reduced, str):
            return [type(thing), reduced]
        parts = [list(each) if isinstance(each, Iterator) else each for each in reduced]
        if len(parts) > 2 and isinstance(state := parts[2], dict):
            if is_ours(module):  # whose private attributes are its memory
                public = {n: v for n, v in state.items() if n[0] != "_" or isinstance(v, Iterator)}
                state = public | state.get("_settings", {})
            made = {"_np_random", *state.keys() & {"low_repr", "high_repr"}}
            state = state | dict.fromkeys(made)  # what a space makes when it is sampled or printed
            parts[2] = self._kept(state, users or isinstance(thing, types.SimpleNamespace))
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
        yield self._says("__doc__", "getdoc") and function.__doc__
        if not sources.is_generated(function):
            yield from self._source(code, function.__globals__)

    def _source(self, code: types.CodeType, scope: dict[str, Any]) -> Iterator[object]:
        """Its text, with the globals, modules and strings that it names."""
        if not (trees := sources.definitions(code)):
            self.doubt = f"the source of {code.co_qualname} is gone, or was edited after it loaded"
        for tree in trees or [sources.unknown(code)]:
            self._sources[tree] = code
            yield (text := ast.unparse(tree)).encode()
            if re.search(r"(?<![\w.])(globals|eval)\(|import_module|__import__", text):
                yield self._kept(sources.found_by_name(scope, words(" ".join(self._texts))))
            parts = {n.value: n.attr for n in ast.walk(tree) if isinstance(n, ast.Attribute)}
            own = sources.own_names(code) | {"__name__"}
            for node in ast.walk(tree):
                if isinstance(node, ast.Name) and node.id in scope and node.id not in own:
                    if type(value := scope[node.id]) is argparse.Namespace and node in parts:
                        value = vars(value).get(parts[node], value)  # and not `args.runs` too
                    yield self._kept({node.id: value})
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value
                elif isinstance(node, ast.Import | ast.ImportFrom):
                    yield from sources.imported(node, scope.get("__package__"))

    def _kept(self, values: dict[str, Any], users: bool = True) -> list[tuple[str, object]]:
        """By name, without what play has gathered. A cache of lists may be a table of weights."""
        kept = dict(values)
        for name in self._gathered.keys() & values.keys() if users else ():
            if self._gathered[name] == "tally":
                kept[name] = None if is_data(values[name]) else values[name]
            elif isinstance(table := values[name], dict):
                plain = is_called_a_cache(name) or all(map(is_fixed, table.values()))
                kept[name] = {} if plain and is_data(table) else table
        return sorted(kept.items(), key=lambda pair: str(pair[0]))

    def _is_users(self, module: str) -> bool:
        installed = module.partition(".")[0] == self._package
        self.modules.update([module] * (users := installed or is_local(module)))
        return users


def _own_package(thing: Any) -> str | None:
    """That of a player, a learner or a world, which is the user's even if it is installed.

    An optimiser or a table has none: its library's whole source would be read.
    """
    home = thing if inspect.isfunction(thing) else type(thing)
    package = str(home.__module__).partition(".")[0]
    plays = any(hasattr(home, name) for name in ("act", "opinion", "as_player", "new_state"))
    is_a_library = package in ("edsgym", "torch", *sys.stdlib_module_names)
    return package if (plays or callable(thing)) and not is_a_library else None
