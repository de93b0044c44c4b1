"""Agents written as text, such as `MCTS(WMH, depth=20)`. The text is parsed, and never run."""

import ast
import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from edsgym.vgdl.errors import unknown

LONGEST = 2000  # characters

Makers = Mapping[str, Callable[..., Any]]
_QUOTED = re.compile(r"""(?<!\w)([rR]?)('[^']*'|"[^"]*")""")
_PYTHONS = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")
_CONSTANTS = {"true": True, "false": False, "none": None}


def parse(text: str, makers: Makers) -> ast.expr:
    """Names, calls of them, lists and literals. Each name comes out spelt as in `makers`.

    Text in quotes has no escapes, so that a Windows path is read as it was typed.
    """
    if len(text) > LONGEST:
        raise ValueError(f"an agent is written in at most {LONGEST:,} characters")
    try:
        tree = ast.parse(_QUOTED.sub(_literal, text.strip()), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise ValueError(f"cannot read the agent {text!r}: {cause}") from None
    spellings = {name.lower(): name for name in makers}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id.lower() not in _CONSTANTS:
            if node.id.lower() not in spellings:
                raise ValueError(f"{unknown('name', node.id, makers)} (in {text})")
            node.id = spellings[node.id.lower()]
    return tree


def _literal(quoted: re.Match[str]) -> str:
    r"""Python's literal for it. Text whose backslashes are all doubled has Python's spelling.

    `spell` writes that. A share such as \\host\\file is told from it by its single backslashes.
    """
    text = quoted[2][1:-1]
    is_doubled = not quoted[1] and "\\" not in text.replace("\\\\", "")
    return repr(text.replace("\\\\", "\\") if is_doubled else text)


def spell(tree: ast.expr) -> str:
    """Text that `parse` reads as the same tree."""
    return _PYTHONS.sub(_quoted, ast.unparse(tree))


def _quoted(literal: re.Match[str]) -> str:
    text = ast.literal_eval(literal[0]).replace("\\", "\\\\")
    return f'"{text}"' if "'" in text else f"'{text}'"


def build(node: ast.expr, makers: Makers) -> Any:
    """A name by itself stands for a call with no settings."""
    match node:
        case ast.Name(id=name):
            if name not in makers:
                return _CONSTANTS[name.lower()]
            return build(ast.Call(node, [], []), makers)
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords) if name in makers:
            values = [build(each, makers) for each in args]
            settings = {str(each.arg): build(each.value, makers) for each in keywords}
            if len(settings) < len(keywords):
                raise ValueError(f"{ast.unparse(node)} gives a setting twice")
            try:
                return makers[name](*values, **settings)
            except (TypeError, OverflowError) as error:
                raise ValueError(
                    f"{ast.unparse(node)} has a wrong setting: {error}{_usage(makers[name])}"
                ) from None
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [build(each, makers) for each in items]
        case ast.Constant() | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(int() | float())):
            return ast.literal_eval(node)
    allowed = "numbers, text in quotes, lists, and the parts of edsgym.agents"
    raise ValueError(f"an agent's settings are {allowed}; not a Python {type(node).__name__}")


def _usage(maker: Callable[..., Any]) -> str:
    with suppress(ValueError, TypeError):
        return f" (it takes {', '.join(inspect.signature(maker).parameters) or 'none'})"
    return ""
