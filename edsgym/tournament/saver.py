"""Saves games while the next are played."""

import queue
import threading
from collections.abc import Callable
from typing import Self

from edsgym.tournament.referee import Result


class Saver:
    """Calls `save` on a thread, at once, with all the games that have ended since its last call.

    So quick games share one wait for the disk, and Ctrl-C never falls within a write.
    """

    def __init__(self, save: Callable[[list[Result]], None]) -> None:
        self._save, self._ended = save, queue.Queue[Result | None]()
        self._error: BaseException | None = None

    def put(self, result: Result) -> None:
        self._expect_no_error()
        self._ended.put(result)

    def wait(self) -> None:
        """Return once all that was put is on the disk."""
        self._ended.join()
        self._expect_no_error()

    def __enter__(self) -> Self:
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.put(None)
        self.wait()

    def _work(self) -> None:
        batch: list[Result | None] = []
        while None not in batch:
            batch = [self._ended.get()]
            batch += [self._ended.get() for _ in range(self._ended.qsize())]
            try:
                if (results := list(filter(None, batch))) and not self._error:
                    self._save(results)
            except BaseException as error:  # a line may be torn, so nothing more is appended
                self._error = error
            for _ in batch:
                self._ended.task_done()

    def _expect_no_error(self) -> None:
        if self._error:
            raise self._error
