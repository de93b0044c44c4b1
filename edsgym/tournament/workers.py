"""Where a tournament's games are played: on every core, or on whatever joblib is told to use."""

import math
import threading
import time
import uuid
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager

import joblib

from edsgym.extras import require
from edsgym.tournament.process import in_parallel
from edsgym.tournament.referee import Match, Result
from edsgym.tournament.worker import Worker


class _Pool:
    """This process's workers for one call of `run`. Another call's may have read older code."""

    def __init__(self) -> None:
        self.idle: list[Worker] = []
        self.all: set[Worker] = set()
        self.closed = False

    def close(self) -> None:
        with _LOCK:
            self.closed, workers = True, list(self.all)
            self.all.clear()
        for worker in workers:
            worker.close()


BATCH_SECONDS = 0.03  # of play, which is the most that should wait for the rest of its batch
_LOCK = threading.Lock()
_POOLS: dict[str, _Pool] = {}


def play_all(matches: Iterable[Match], workers: int) -> Generator[Result, None, None]:
    """Each game's row and record, as soon as it or its batch ends."""
    call = uuid.uuid4().hex
    _POOLS[call] = pool = _Pool()
    seconds: dict[tuple[str, str], float] = {}  # that a game is expected to take, by agent and game
    calls = ((batch, call) for batch in _batches(matches, seconds))
    with in_parallel(_play, calls, workers) as results, closing(pool):
        for played, took in results:
            for pair in {row.key[:2] for row, _ in played}:  # one short game proves little
                seconds[pair] = max(took / len(played), seconds.get(pair, 1) / 2)
            yield from played


def _batches(
    matches: Iterable[Match], seconds: dict[tuple[str, str], float]
) -> Iterator[list[Match]]:
    """Quick games of built-in players go together, as to send one costs more than to play it."""
    batch, total = list[Match](), 0.0
    for match in matches:
        expected = seconds.get(match.key[:2], math.inf) if match.is_built_in else math.inf
        if batch and total + expected > BATCH_SECONDS:
            yield batch
            batch, total = [], 0.0
        batch.append(match)
        total += expected
    if batch:
        yield batch


def _play(matches: list[Match], call: str, threads: int) -> tuple[list[Result], float]:
    """The results, and the seconds that they took."""
    results, began = list[Result](), time.monotonic()
    while len(results) < len(matches):  # a worker that fails leaves the rest to another
        results += _on_a_worker(matches[len(results) :], call, threads)
    return results, time.monotonic() - began


def _on_a_worker(matches: list[Match], call: str, threads: int) -> list[Result]:
    with _LOCK:
        if call not in _POOLS:  # on a cluster, where no one says when a call has ended
            for other in _POOLS.values():
                while other.idle:
                    other.all.discard(idle := other.idle.pop())
                    idle.close()
        pool = _POOLS.setdefault(call, _Pool())
        if pool.closed:
            raise InterruptedError("the tournament has stopped")
        pool.all.add(worker := pool.idle.pop() if pool.idle else Worker(threads))
    results = worker.play(matches)
    with _LOCK:
        if worker.alive:
            pool.idle.append(worker)
        else:
            pool.all.discard(worker)
    return results


@contextmanager
def on_dask(address: str | None) -> Iterator[None]:
    """Send joblib's work to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    with require("distributed", "dask").Client(address), joblib.parallel_config("dask"):
        yield
