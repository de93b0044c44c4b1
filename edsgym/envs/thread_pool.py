"""Sharing a batch among threads.

Ctrl-C can leave one of `concurrent.futures`' locks held for good, so this uses only SimpleQueue.
"""

import itertools
import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

Job = tuple[Callable[..., Any], tuple[Any, ...], SimpleQueue[BaseException | None]]
Worker = tuple[threading.Thread, SimpleQueue[Job | None]]


class ThreadPool:
    """Threads that each take a stretch of `count` items. The caller's own takes the first."""

    def __init__(self, count: int, threads: int) -> None:
        self.threads = threads
        cuts = [count * part // threads for part in range(threads + 1)]
        self._own, *self._others = itertools.pairwise(cuts)
        self._workers: dict[int, list[Worker]] = {}  # by process, as a fork has no threads

    def share(self, work: Callable[..., None], *arguments: Any) -> None:
        """Call `work(first, last, *arguments)` for every stretch, and wait for all."""
        if not self._others:
            work(*self._own, *arguments)
            return
        workers = self._started()
        done: SimpleQueue[BaseException | None] = SimpleQueue()
        try:
            for (_, jobs), stretch in zip(workers, self._others, strict=True):
                jobs.put((work, (*stretch, *arguments), done))
            work(*self._own, *arguments)
            for _ in self._others:
                if error := done.get():
                    raise error
        except BaseException:
            idle: SimpleQueue[BaseException | None] = SimpleQueue()
            for _, jobs in workers:  # none may still be at work in the next call
                jobs.put((type(None), (), idle))
                idle.get()
            raise

    def rouse(self, work: Callable[[int], None]) -> None:
        """Have the others call `work` with their numbers, unless they are about to; do not wait."""
        for number, (_, jobs) in enumerate(self._started(), 1):
            if jobs.empty():
                jobs.put((work, (number,), SimpleQueue()))

    def _started(self) -> list[Worker]:
        if (process := os.getpid()) not in self._workers:
            self._workers = {process: [self._start() for _ in self._others]}
        return self._workers[process]

    def _start(self) -> Worker:
        jobs: SimpleQueue[Job | None] = SimpleQueue()
        weakref.finalize(self, jobs.put, None)
        (thread := threading.Thread(target=_serve, args=(jobs,), daemon=True)).start()
        return thread, jobs

    def close(self) -> None:
        for thread, jobs in self._workers.pop(os.getpid(), []):
            jobs.put(None)
            thread.join()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_workers": {}}


def _serve(jobs: SimpleQueue[Job | None]) -> None:
    while job := jobs.get():
        work, arguments, done = job
        try:
            done.put(work(*arguments))
        except BaseException as error:
            done.put(error)
        del job, work, arguments  # an idle thread must not keep the environments alive
