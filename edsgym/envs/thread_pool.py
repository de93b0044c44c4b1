"""The threads that help with a batch.

Ctrl-C can leave one of `concurrent.futures`' locks held for good, so this uses only SimpleQueue.
"""

import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

Jobs = SimpleQueue[Callable[[int], None] | None]


class ThreadPool:
    """So many `threads`, of which the caller's own is number 0. The others start when needed."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        # By process, as a fork has no threads.
        self._helpers: dict[int, list[tuple[threading.Thread, Jobs]]] = {}

    def rouse(self, work: Callable[[int], None]) -> None:
        """Have each helper call `work` with its number, unless it is about to. Wait for none."""
        if (process := os.getpid()) not in self._helpers:
            self._helpers = {process: list(map(self._start, range(1, self.threads)))}
        for _, jobs in self._helpers[process]:
            if jobs.empty():
                jobs.put(work)

    def _start(self, number: int) -> tuple[threading.Thread, Jobs]:
        jobs: Jobs = SimpleQueue()
        weakref.finalize(self, jobs.put, None)
        (thread := threading.Thread(target=_serve, args=(jobs, number), daemon=True)).start()
        return thread, jobs

    def close(self) -> None:
        for thread, jobs in self._helpers.pop(os.getpid(), []):
            jobs.put(None)
            thread.join()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_helpers": {}}


def _serve(jobs: Jobs, number: int) -> None:
    while work := jobs.get():
        work(number)
