"""Which loaded code is the user's, and its source, from a file or from a notebook's cell."""

import __future__

import ast
import dis
import functools
import importlib.util
import linecache
import re
import sys
import traceback
import uuid
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from edsgym.opened import is_installed
from edsgym.scripts import PREFIX


def is_ours(module: str) -> bool:
    """Whether a module is part of edsgym."""
    return module.partition(".")[0] == "edsgym" and not module.startswith(PREFIX)


def is_local(module: str) -> bool:
    """Whether it is a script, a notebook or a file of the user's, and not an installed package."""
    package = module.partition(".")[0]
    if module == "__main__" or module.startswith(PREFIX):
        return True
    if package == "edsgym" or package in sys.stdlib_module_names or package.startswith("_cython_"):
        return False
    loaded = sys.modules.get(module) or sys.modules.get(package)
    file = getattr(loaded, "__file__", None)
    if file is None and not getattr(loaded, "__spec__", None):  # it was made by hand, or is gone
        return module == package or package not in sys.modules or is_local(package)
    return not is_installed(file or next(iter(getattr(loaded, "__path__", ())), __file__))


def is_method(code: CodeType) -> bool:
    """Whether it was defined in the body of a class."""
    return "." in code.co_qualname.rpartition("<locals>.")[2] and code.co_name != "<lambda>"


def is_generated(function: FunctionType) -> bool:
    """Whether Python wrote it from a class's fields, as it does for a dataclass."""
    code = function.__code__
    renamed = code.co_qualname != function.__qualname__ or "__create_fn__" in code.co_qualname
    return code.co_name == "__annotate__" or (
        renamed and code.co_filename == "<string>" and not definitions(code)
    )


def _nested(code: CodeType) -> Iterator[CodeType]:
    """All that is defined inside it."""
    for each in code.co_consts:
        yield from [each, *_nested(each)] if isinstance(each, CodeType) else ()


@functools.cache
def own_names(code: CodeType) -> set[str]:
    """Those that are only ever its variables, although a global may have the same name."""
    codes = [code, *_nested(code)]
    steps = (step for each in codes for step in dis.get_instructions(each))
    outer = {step.argval for step in steps if "GLOBAL" in step.opname or step.opname == "LOAD_NAME"}
    return {n for each in codes for n in each.co_varnames + each.co_cellvars} - outer


def _text(file: str) -> str:
    """The text of a file, of a cell or of `python -c`. It is empty if there is none."""
    if file == "<string>" and sys.argv[:1] == ["-c"]:
        return sys.orig_argv[-len(sys.argv)]
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


def _cells() -> Iterator[str]:
    """All that a notebook has run, the latest first, and without a `%%time` around it."""
    shell: Any = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    for cell in reversed(shell.history_manager.input_hist_parsed if shell else ()):
        magic = re.fullmatch(r"get_ipython\(\)\.run_cell_magic(\(.*\))\s*", cell)
        yield shell.transform_cell(ast.literal_eval(magic[1])[-1]) if magic else cell


def surrounding_texts(codes: Iterable[CodeType]) -> set[str]:
    """The files of this code, those of the user's that are running now, and a notebook's cells."""
    running = (frame.f_code for frame, _ in traceback.walk_stack(None))
    files = {each.co_filename for each in running if not is_installed(each.co_filename)}
    return {*map(_text, files | {each.co_filename for each in codes}), *_cells()}


@functools.cache  # by the code's value, so it outlasts an edit of the file
def definitions(code: CodeType) -> list[ast.AST]:
    """A function's source without docstrings; or all that begin on its line, with its place.

    It is empty if the source is gone, or is no longer what the function was compiled from.
    """
    flags = code.co_flags & __future__.annotations.compiler_flag
    for text in _cells() if code.co_filename == "<timed exec>" else [_text(code.co_filename)]:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            by_line, compiled = _parsed(text, flags)
            if code in compiled:
                found = by_line.get(code.co_firstlineno, [])
                return found if len(found) < 2 else [*found, ast.Constant(compiled[code])]
    return []


@functools.cache
def unknown(code: CodeType) -> ast.AST:
    """In place of a source that is gone: the names that it uses, and a mark for this process."""
    names = [name for each in (code, *_nested(code)) for name in each.co_names]
    return ast.Tuple([ast.Constant(uuid.uuid4().hex), *(ast.Name(n, ast.Load()) for n in names)])


@functools.lru_cache(maxsize=32)
def _parsed(text: str, flags: int) -> tuple[dict[int, list[ast.AST]], dict[CodeType, int]]:
    """A file is compiled whole, and a cell one statement at a time."""
    tree, flags = ast.parse(text), flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    units = [tree, *(ast.Module([statement], []) for statement in tree.body)]
    compiled: dict[CodeType, int] = {}
    for unit in units:
        earlier = Counter[int]()
        for code in _nested(compile(unit, "", "exec", flags, dont_inherit=True)):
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


def found_by_name(scope: dict[str, Any], said: set[str]) -> dict[str, Any]:
    """What `globals()`, `eval` or `import_module` may find, given the words of some strings."""
    names = [name for name in list(sys.modules) if name.rpartition(".")[2] in said - {"__main__"}]
    found = {n: v for n, v in scope.items() if n in said or isinstance(v, FunctionType)}
    return found | {f"import {name}": sys.modules[name] for name in filter(is_local, names)}


def words(text: str) -> set[str]:
    """All that may be a name in a piece of source."""
    return set(re.findall(r"\w+", text))
