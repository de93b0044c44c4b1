"""Refusing a second caller while one is in the middle of a step, which would mix the two up."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

# Ids are kept here, and no flag on the object, so that a copy made meanwhile is free. Threads
# switch only at calls and loops, so none can come between a test and the claim that follows it.
_in_use: dict[int, None] = {}
_OWN = "give each thread its own"


@contextlib.contextmanager
def claimed(thing: object, cure: str = _OWN) -> Iterator[None]:
    """`cure` tells a second caller what to do instead."""
    key = id(thing)
    if key in _in_use:
        raise _refusal(thing, cure)
    try:
        _in_use[key] = None
        yield
    finally:
        del _in_use[key]


def exclusive(method: Method) -> Method:
    """No two such methods of one object may run at once."""

    @functools.wraps(method)
    def guarded(self: object, *args: Any, **kwargs: Any) -> Any:
        with claimed(self):
            return method(self, *args, **kwargs)

    return cast(Method, guarded)


def exclusive_step(step: Method) -> Method:
    """The same for `step(action)`, written out, as a whole step may take only two microseconds."""

    @functools.wraps(step)
    def guarded(self: object, action: Any) -> Any:
        key = id(self)
        if key in _in_use:
            raise _refusal(self, _OWN)
        try:
            _in_use[key] = None
            return step(self, action)
        finally:
            del _in_use[key]

    return cast(Method, guarded)


def _refusal(thing: object, cure: str) -> RuntimeError:
    cause = "is in use, by another thread or by the call that led here"
    return RuntimeError(f"this {type(thing).__name__} {cause}; {cure}")
