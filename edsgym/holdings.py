"""What a library's object holds, where its pickle would tell too little, too much or too slowly."""

import concurrent.futures
import contextvars
import io
import itertools
import numbers
import operator
import sys
import threading
import weakref
from collections.abc import Callable, MappingView, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

PLAIN = {type(None), bool, int, float, complex, str, type(Ellipsis)}
_HOLDS: dict[Any, Callable[[Any], object]] = {
    weakref.ref: operator.call,
    threading.local: vars,
    contextvars.ContextVar: lambda variable: _value(variable),
    MappingView: list,
    io.IOBase: lambda file: file.closed or (file.readable() and getattr(file, "name", None)),
    np.lib.npyio.NpzFile: dict,
    concurrent.futures.Executor: type,
}


def _value(variable: contextvars.ContextVar[Any]) -> object:
    with suppress(LookupError):
        return variable.get()
    return None


def held(thing: Any) -> list[object] | None:
    """None if its pickle will do."""
    torch, sqlite = sys.modules.get("torch"), sys.modules.get("sqlite3")
    if type(thing) in (np.ndarray, np.memmap) and not thing.dtype.hasobject:
        return [
            thing.dtype.descr if thing.dtype.names else thing.dtype.str,
            thing.shape,
            thing.tobytes(),
        ]
    if torch and isinstance(thing, torch.Tensor):
        flat = thing.detach().to_dense().cpu().contiguous().reshape(-1)
        return [str(thing.dtype), tuple(thing.shape), flat.view(torch.uint8).numpy()]
    if sqlite and isinstance(thing, sqlite.Connection):
        return ["\n".join(thing.iterdump())]
    if isinstance(thing, io.StringIO | io.BytesIO):
        return None
    return next(([read(thing)] for kind, read in _HOLDS.items() if isinstance(thing, kind)), None)


def is_data(thing: object) -> bool:
    """Whether to add to it runs no code of the user's, which might do more than keep a count."""
    kind = type(thing).__module__.partition(".")[0]
    return kind in ("builtins", "collections", "numpy", "torch", "edsgym") and not callable(thing)


def is_fixed(thing: object) -> bool:
    """Whether it is a plain value, which training cannot alter in place."""
    return thing is None or isinstance(thing, numbers.Number | str | bytes | tuple)


def of_network(module: Any, is_users: bool, reads_its_mode: bool) -> dict[str, object]:
    """The attributes of a Torch module. A library's has no optimiser, and nothing private."""
    usual = vars(sys.modules["torch"].nn.Module())
    own = {name: value for name, value in vars(module).items() if name not in usual}
    if not is_users:
        own = {
            n: v for n, v in own.items() if n[0] != "_" and n not in ("optimizer", "action_dist")
        }
        reads_its_mode = bool({"p", "dropout", "track_running_stats", "lower"} & own.keys())
    hooks = [*module._forward_pre_hooks.values(), *module._forward_hooks.values()]
    parts = module._modules, module._parameters, module._buffers, hooks
    return own | {"_parts": parts, "training": reads_its_mode and module.training}


def in_columns(rows: Sequence[Any]) -> tuple[object, ...] | None:
    """A long table of one kind of thing as a few pieces, each of which is compared at once."""
    kinds = set(map(type, rows))
    if kinds <= PLAIN | {bytes}:
        return (ascii(rows).encode(),)
    if len(kinds) > 1:
        return None
    kind = kinds.pop()
    if issubclass(kind, np.number | np.bool_):
        return (np.array(rows),)
    if kind is tuple:
        if len(set(map(len, rows))) == 1 and len(rows[0]) < 99:
            return tuple([row[n] for row in rows] for n in range(len(rows[0])))
        return list(map(len, rows)), list(itertools.chain.from_iterable(rows))
    if kind not in (list, dict, np.ndarray) or len(set(map(id, rows))) < len(rows):
        return None  # a write to a row that is there twice changes both
    if kind is np.ndarray:
        alike = len({(row.dtype, row.shape) for row in rows}) == 1
        return (np.array(rows),) if alike and not rows[0].dtype.hasobject else None
    cells = [rows, map(dict.values, rows)] if kind is dict else [rows]
    flat = itertools.chain.from_iterable(itertools.chain(*cells))
    return (ascii(rows).encode(),) if set(map(type, flat)) <= PLAIN else None
