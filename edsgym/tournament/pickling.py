"""Pickles of games, players and learners, for a worker that may have none of the user's files."""

import functools
import io
import pickle
import sys
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import cloudpickle

from edsgym.sources import is_local

_CACHED: Any = type(functools.cache(len))
_LOCKS = {type(make()): make for make in (threading.Lock, threading.RLock)}


def pickled(things: Sequence[Any], modules: Collection[str]) -> list[Any]:
    """Give each thing as bytes, or as it is if it cannot be pickled.

    The user's `modules` go by value where they can: a worker then plays the code that was
    fingerprinted, as this process has it, and needs no file.
    """
    names = filter(is_local, (set(modules) & sys.modules.keys()))
    by_value = cloudpickle.list_registry_pickle_by_value()
    added = [sys.modules[name] for name in names if name not in by_value and _is_one_file(name)]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        with suppress(Exception):
            return list(map(_dumps, things))
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
    return list(map(_pickled_or_not, things))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if (spiel := sys.modules.get("pyspiel")) and thing is type(spiel.Bot):
            return type, (spiel.Bot,)  # the metaclass of a user's bot has no name to import
        if make_lock := _LOCKS.get(type(thing)):  # as a language model's client holds
            return make_lock, ()
        # A cached function would go by its name, which a worker cannot find in a notebook.
        if type(thing) is _CACHED and is_local(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _dumps(thing: Any) -> bytes:
    _Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()


def _is_one_file(module: str) -> bool:
    """A package may have compiled parts."""
    file = str(getattr(sys.modules[module], "__file__", ""))
    return file.endswith(".py") and not file.endswith("__init__.py")


def _pickled_or_not(thing: Any) -> Any:
    try:
        return _dumps(thing)
    except (pickle.PicklingError, TypeError, ValueError, RuntimeError, AttributeError):
        return thing
