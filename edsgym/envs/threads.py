"""Sharing a batch among threads, and keeping a user's threads out of each other's way."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import get_ident
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

_callers: dict[int, int] = {}  # the thread that is in each object; here, so that no copy has it


def one_thread_at_a_time(method: Method) -> Method:
    """For a method that lets go of the GIL while its object is half changed."""

    @functools.wraps(method)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        key, thread = id(self), get_ident()
        if _callers.setdefault(key, thread) != thread:
            cause = f"another thread is using this {type(self).__name__}"
            raise RuntimeError(f"{cause}; give each thread its own")
        try:
            return method(self, *args, **kwargs)
        finally:
            _callers.pop(key, None)

    return cast(Method, guarded)


class Crew:
    """Threads that each take a stretch of `count` items. The caller's own takes the first."""

    def __init__(self, count: int, threads: int) -> None:
        cuts = [count * part // threads for part in range(threads + 1)]
        self._own, *self._others = itertools.pairwise(cuts)
        self._pools: dict[int, ThreadPoolExecutor] = {}  # by process, as a fork has no threads

    def share(self, work: Callable[..., None], *arguments: Any) -> None:
        """Call `work(first, last, *arguments)` for every stretch, and wait for all."""
        if not self._others:
            work(*self._own, *arguments)
            return
        if (process := os.getpid()) not in self._pools:
            self._pools = {process: ThreadPoolExecutor(len(self._others))}
        shares = [self._pools[process].submit(work, *other, *arguments) for other in self._others]
        try:
            work(*self._own, *arguments)
        finally:
            wait(shares)
        for share in shares:
            share.result()

    def dismiss(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.shutdown()
