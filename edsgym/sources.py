"""Which loaded code is the user's, and its source, from a file or from a notebook's cell."""

import __future__

import ast
import functools
import importlib.util
import linecache
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from edsgym.opened import is_installed
from edsgym.scripts import PREFIX

# The forms that a name takes as a tally, or as a cache, in source that `ast.unparse` has written.
_TALLY = r"(?m)^ *(global .*|[\w.]*\b{0}(\[.*\])?( \+?= |\.append\(|\.extend\())"
_FILL = r"""(?x) if\ (.+)\ not\ in\ (\S*\b{0}):\n(.*\n)*?\ *\2\[\1\]\ =\ \D
    | if\ .+\ in\ \S*\b{0}:\n\ *return | \b{0}\[.*\n\ *except\ KeyError
    | \b{0}\.get\(.*\n\ *if\ \w+\ is\ (not\ )?None | \b{0}\.setdefault\(.*,\ [a-z]"""
_EMPTY = r"\b{0}\b(?!.* (or|if) ).*= .*(\{{\}}|dict\(\)|=dict\))"
_STORE = r"\b{0}(?:\[.*\] \S?= |\.update\(|\.setdefault\()"


def is_ours(module: str) -> bool:
    """Whether a module is part of edsgym."""
    return module.partition(".")[0] == "edsgym" and not module.startswith(PREFIX)


def is_local(module: str) -> bool:
    """Whether it is a script, a notebook or a file of the user's, and not an installed package."""
    package = module.partition(".")[0]
    if module == "__main__" or module.startswith(PREFIX):
        return True
    if package == "edsgym" or package in sys.stdlib_module_names:
        return False
    loaded = sys.modules.get(module) or sys.modules.get(package)
    file = getattr(loaded, "__file__", None)
    if file is None and not getattr(loaded, "__spec__", None):  # it was made by hand, or is gone
        return module == package or package not in sys.modules or is_local(package)
    return not is_installed(file or next(iter(getattr(loaded, "__path__", ())), __file__))


def _is_method(code: CodeType) -> bool:
    """Whether it was defined in the body of a class."""
    return "." in code.co_qualname.rpartition("<locals>.")[2] and code.co_name != "<lambda>"


def is_generated(function: FunctionType) -> bool:
    """Whether Python wrote it from a class's fields, as it does for a dataclass."""
    code = function.__code__
    renamed = code.co_qualname != function.__qualname__ or "__create_fn__" in code.co_qualname
    return code.co_name == "__annotate__" or (
        renamed and code.co_filename == "<string>" and not definitions(code)
    )


def nested(code: CodeType) -> Iterator[CodeType]:
    """All that is defined inside it."""
    for each in code.co_consts:
        yield from [each, *nested(each)] if isinstance(each, CodeType) else ()


def source_text(file: str) -> str:
    """The text of a file, of a cell or of `python -c`. It is empty if there is none."""
    if file == "<string>" and sys.argv[:1] == ["-c"]:
        return sys.orig_argv[-len(sys.argv)]
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@functools.cache  # by the code's value, so it outlasts an edit of the file
def definitions(code: CodeType) -> list[ast.AST]:
    """A function's source without docstrings; or all that begin on its line, with its place.

    It is empty if the source is gone, or is no longer what the function was compiled from.
    """
    flags = code.co_flags & __future__.annotations.compiler_flag
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        by_line, compiled = _parsed(source_text(code.co_filename), flags)
        if code in compiled:
            found = by_line.get(code.co_firstlineno, [])
            return found if len(found) < 2 else [*found, ast.Constant(compiled[code])]
    return []


@functools.lru_cache(maxsize=32)
def _parsed(text: str, flags: int) -> tuple[dict[int, list[ast.AST]], dict[CodeType, int]]:
    """A file is compiled whole, and a cell one statement at a time."""
    tree, flags = ast.parse(text), flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    units = [tree, *(ast.Module([statement], []) for statement in tree.body)]
    compiled: dict[CodeType, int] = {}
    for unit in units:
        earlier = Counter[int]()
        for code in nested(compile(unit, "", "exec", flags, dont_inherit=True)):
            compiled.setdefault(code, earlier[code.co_firstlineno])
            earlier[code.co_firstlineno] += 1
    by_line: dict[int, list[ast.AST]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            del node.body[: ast.get_docstring(node) is not None]
            by_line.setdefault([*node.decorator_list, node][0].lineno, []).append(node)
        elif isinstance(node, ast.Lambda | ast.GeneratorExp):
            by_line.setdefault(node.lineno, []).append(node)
    return by_line, compiled


def imported(node: ast.Import | ast.ImportFrom, package: str | None) -> Iterator[ModuleType]:
    """The user's modules that a statement imports when it runs. A library is left unloaded."""
    names = [each.name for each in node.names]
    if isinstance(node, ast.ImportFrom):
        base = "." * node.level + (node.module or "")
        names = [base, *(base + "." * bool(node.module) + name for name in names)]
    for name in names:
        with suppress(Exception):  # it is no module, or it fails in play too
            top: Any = importlib.util.find_spec(name.partition(".")[0] or str(package))
            place = top.origin if top.has_location else top.submodule_search_locations[0]
            if not is_installed(place):
                yield importlib.import_module(name, package)


def words(text: str) -> set[str]:
    """All that may be a name in a piece of source."""
    return set(re.findall(r"\w+", text))


def tallies_and_caches(sources: dict[str, CodeType], entries: set[str]) -> dict[str, str]:
    """The tallies, which play writes and never reads; and the caches, whose gaps only it fills.

    `sources` are functions by their text. Play is all that the methods in `entries` can reach.
    """
    methods = {text: code.co_name for text, code in sources.items() if _is_method(code)}
    called, size, found = set(entries), 0, {}
    while size != (size := len(called)):
        play = "\n".join(text for text in sources if methods.get(text, "__call__") in called)
        called |= words(play)
    files = "".join(map(source_text, {each.co_filename for each in sources.values()}))
    for name in set(re.findall(r"(\w+)(?:\[.*\] | |\.(?=append|extend))(?:\+?= |\w+\()", play)):
        stores = re.findall(_STORE.format(name), "\n".join(sources))
        stores += re.findall(r"(?<!self)\." + _STORE.format(name), files)
        if name not in entries and name not in words(re.sub(_TALLY.format(name), "", play)):
            found[name] = "tally"
        elif (
            len(stores) == 1
            and re.search(_EMPTY.format(name), files)
            and re.search(_FILL.format(name), play)
        ):
            found[name] = "cache"
    return found
