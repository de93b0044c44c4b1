"""Plays the games of language models on threads, as they mostly wait for replies."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from edsgym.agents.language_model.player import STOPPED
from edsgym.tournament.referee import Journal, Match, Result, play

GRACE = 2  # seconds after Ctrl-C, in which a reply that is under way may still finish its game
_POLL = 0.2  # seconds; on Windows, Ctrl-C does not end a longer wait


def play_on_threads(matches: Iterator[Match], count: int, keep: Callable[[Result], None]) -> None:
    """Each game is given to `keep` by the thread that played it, one at a time.

    An executor would not do, as Python waits for its threads at exit, and `ask` may never return.
    """
    lock, stopped, closed = threading.Lock(), threading.Event(), threading.Event()
    ended = queue.SimpleQueue[BaseException | None]()

    def following() -> Match | None:
        with lock:
            return None if stopped.is_set() else next(matches, None)

    def work() -> None:
        STOPPED.set(stopped)
        try:
            for match in iter(following, None):
                result = play(match, Journal(thread=threading.get_ident()))
                with lock:  # a game that was interrupted has not failed
                    if not closed.is_set() and (result[0].finished or not stopped.is_set()):
                        keep(result)
        except BaseException as error:
            stopped.set()
            ended.put(error)
        else:
            ended.put(None)

    threads: list[threading.Thread] = []
    try:
        for _ in range(count):
            (thread := threading.Thread(target=work, daemon=True)).start()
            threads.append(thread)
        while count:
            with suppress(queue.Empty):
                if error := ended.get(timeout=_POLL):
                    raise error
                count -= 1
    finally:
        stopped.set()
        try:
            deadline = time.monotonic() + GRACE
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
        finally:
            with lock:
                closed.set()
