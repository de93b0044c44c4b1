"""Sharing a batch among threads."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any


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
