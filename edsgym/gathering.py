"""The names under which code only gathers by playing: its tallies and its caches."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

from edsgym.sources import is_method, surrounding_texts, words

_ADDS = {"append", "appendleft", "extend", "add", "update"}
_ALTERS = {*_ADDS, "pop", "popleft", "insert", "remove", "clear", "setdefault"}
_SAYS = r"print|\S*log\w*\.(debug|info|warning|error)|\S*set_(postfix|description)"
_PURE = rf"len|max|min|sum|round|int|float|str|bool|[\w.]+\.get|{_SAYS}"
_LOOKS_UP = {"get", "items", "keys", "values", "clear"}
_READ_ANY = {"vars", "__dict__", "getattr", "attrgetter", "asdict", "astuple", "globals", "eval"}
_EMPTY = r"\{\}|[\w.]*[dD]ict\(\)|[\w.]*field\(.*default_factory=dict\b.*\)"


def tallies_and_caches(sources: dict[ast.AST, CodeType], entries: set[str]) -> dict[str, str]:
    """The tallies, which play writes and never reads; and the caches, whose gaps only it fills.

    `sources` are functions. Play is all that the methods in `entries` can reach.
    """
    play = _reached(sources, entries)
    read = {name for tree, code in play.items() for name in _reads(tree, _locals(code))}
    if read & _READ_ANY:
        return {}
    nodes = [node for tree in play for node in ast.walk(tree)]
    written = {
        _name(target)
        for tree, code in play.items()
        for node in ast.walk(tree)
        for target in _written(node, _locals(code))
    }
    found, fillers = dict.fromkeys(written - read, "tally"), {n.co_name for n in play.values()}
    if filled := [each for tree in play for each in _fills(tree) if _name(each) not in found]:
        files = [tree for tree in map(_tree, surrounding_texts(sources.values())) if tree]
        dumps = (n for n in nodes if isinstance(n, ast.Call) and _calls(n, r".*\.dumps?"))
        saved = {_name(table) for call in dumps for table in call.args[:1]}
        for table in filled:
            is_on_disk = _name(table) in saved and is_called_a_cache(_name(table))
            if _is_only_filled(table, fillers, files, is_on_disk):
                found[_name(table)] = "cache"
    return {name: kind for name, kind in found.items() if name and name not in entries}


def altered(sources: dict[ast.AST, CodeType], entries: set[str]) -> set[str]:
    """The names of all that play assigns, adds to or takes from, even if it also reads them."""
    found: set[str] = set()
    for tree, code in _reached(sources, entries).items():
        for node in ast.walk(tree) if code.co_name not in ("__init__", "__post_init__") else ():
            found.update(map(_name, _written(node, _locals(code))))
            match node:
                case ast.Call(ast.Attribute(target, method)) if method in _ALTERS:
                    found |= {_name(target)} - _locals(code)
    return found


def _reached(sources: dict[ast.AST, CodeType], entries: set[str]) -> dict[ast.AST, CodeType]:
    called, play, size = set(entries), dict[ast.AST, CodeType](), -1
    while size != (size := len(play)):
        for tree, code in sources.items():
            owner, _, name = code.co_qualname.rpartition(".")
            made = name in ("__init__", "__post_init__", "__repr__")
            reached = (
                owner.rpartition(".")[2] in called if made else name[:2] == "__" or name in called
            )
            if tree not in play and (reached or not is_method(code)):
                play[tree] = code
                called |= words(ast.unparse(tree))
    return play


def _tree(text: str) -> ast.AST | None:
    with suppress(SyntaxError, ValueError):  # a cell that never ran
        return ast.parse(text)
    return None


def _locals(code: CodeType) -> set[str]:
    return {*code.co_varnames, *code.co_cellvars}


def _whole(node: ast.AST) -> ast.AST:
    """`self.q`, of `self.q[state][action]`."""
    return _whole(node.value) if isinstance(node, ast.Subscript) else node


def _name(node: ast.AST) -> str:
    return str(getattr(whole := _whole(node), "attr", getattr(whole, "id", "")))


def _calls(node: ast.AST, pattern: str) -> bool:
    return isinstance(node, ast.Call) and bool(re.fullmatch(pattern, ast.unparse(node.func)))


def _written(node: ast.AST, local: set[str]) -> list[ast.AST]:
    """What a statement assigns or adds to, other than a local variable."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)]) | ast.Assign(targets=targets):
            pass
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            targets = [target]
        case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in _ADDS:
            targets = [target]
        case _:
            targets = []
    return [each for each in map(_whole, targets) if getattr(each, "id", None) not in local]


def _spare(statement: ast.stmt, local: set[str]) -> set[str]:
    """What a statement reads only to print it, or to put it back where it came from."""
    if _only_says(statement):
        return words(ast.unparse(statement))
    match statement, _written(statement, local):
        case ast.AugAssign(), [target]:  # as in `self.tokens += reply.tokens`
            return {_name(target)}
        case ast.Assign(targets=[ast.Tuple()] | [_, _, *_]), _:
            return set()
        case _, [target]:
            return {ast.unparse(target)}
    return set()


def _only_says(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return all(map(_only_says, node.body + node.orelse))
    return isinstance(node, ast.Expr) and _calls(node.value, _SAYS)


def _reads(node: ast.AST, local: set[str], spare: set[str] | None = None) -> Iterator[str]:
    """The names whose values can reach a move. `spare` ones only go back into themselves."""
    spare = _spare(node, local) if isinstance(node, ast.stmt) else spare or set()
    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()) if ast.unparse(node) not in spare:
            yield from {name} - spare
        case ast.Name(name, ast.Load()):
            yield from {name} - local - spare
        case ast.Constant(str(template)):
            yield from set(re.findall(r"\{[\w.]*\.(\w+)", template)) - spare
    for child in ast.iter_child_nodes(node):
        is_given = isinstance(node, ast.Call) and child is not node.func and not _calls(node, _PURE)
        asks = _is_method_call(child) and not _calls(child, rf"{_PURE}|.*\.({'|'.join(_ADDS)})")
        yield from _reads(child, local, None if is_given or asks else spare)


def _is_method_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)


def _fills(function: ast.AST) -> Iterator[ast.expr]:
    """The dictionaries to which a function gives an entry only where it has found a gap."""
    lines = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Attribute(table, "setdefault"), [_, ast.Call() | ast.Name()]):
                yield table
            case ast.If(test=test) | ast.Try(body=[test, *_], handlers=[_, *_]):
                returns = any(isinstance(each, ast.Return) for each in node.body)
                asked = ast.unparse(test)
                for line in lines:  # `found = cache.get(key)`
                    if re.fullmatch(rf"(not )?{_name(line.targets[0])}( is (not )?None)?", asked):
                        asked = f"({ast.unparse(line.value)}) is None"
                for line in lines:
                    if returns or line in ast.walk(node):
                        yield from _gaps(line, asked, isinstance(node, ast.Try))


def _gaps(line: ast.Assign, asked: str, is_tried: bool) -> Iterator[ast.expr]:
    for target in line.targets:
        if isinstance(target, ast.Subscript) and not isinstance(line.value, ast.Constant):
            table, key = (re.escape(ast.unparse(each)) for each in (target.value, target.slice))
            tests = rf"{key} (not )?in {table}|.*\b{table}\.get\({key}\)\)? is (not )?None"
            if re.fullmatch(rf".*\b{table}\[.*\]" if is_tried else tests, asked):
                yield target.value


def _is_only_filled(
    cache: ast.expr, fillers: set[str], files: list[ast.AST], is_on_disk: bool
) -> bool:
    """Whether it starts empty, or as play saved it, and nothing else, like training, adds to it."""
    start = _EMPTY + r"|.*\.loads?\(.*" * is_on_disk
    name, harmless, starts_empty = _name(cache), set[ast.AST](), False
    nodes = [node for tree in files for node in ast.walk(tree)]
    for node in nodes:
        match node:
            case ast.FunctionDef() if name in words(ast.unparse(node)):
                harmless.update(node.decorator_list, _fills(node) if node.name in fillers else ())
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                pairs = zip(*(getattr(n, "elts", [n]) for n in (target, value)), strict=False)
                for table, made in pairs:
                    if _name(table) == name and re.fullmatch(start, text := ast.unparse(made)):
                        harmless.add(table)
                        starts_empty |= "field(" not in text or is_called_a_cache(name)
            case ast.Compare(comparators=tables) | ast.Call(ast.Name("len" | "print"), tables):
                harmless.update(tables)
            case ast.Call(ast.Attribute(attr="dump" | "dumps"), [table, *_]):
                harmless.add(table)
            case ast.Subscript(table, _, ast.Load()) | ast.Expr(table):
                harmless.add(table)
            case ast.Attribute(table, method) if method in _LOOKS_UP:
                harmless.add(table)
    kinds = ast.Attribute, ast.keyword, ast.Name if isinstance(cache, ast.Name) else ast.Attribute
    uses = (node for node in nodes if isinstance(node, kinds) and node not in harmless)
    return starts_empty and all(getattr(node, "arg", _name(node)) != name for node in uses)


def is_called_a_cache(name: str) -> bool:
    """Only then may it hold lists, or be a constructor's argument, as a table of weights does."""
    return bool(re.search(r"(?i)cache|memo(?!ry)", name))
