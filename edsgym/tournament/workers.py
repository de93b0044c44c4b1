"""Where a tournament's games are played: on every core, or on whatever joblib is told to use."""

import functools
import io
import math
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import cloudpickle
import joblib

from edsgym.extras import require
from edsgym.sources import is_local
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
_CACHED: Any = type(functools.cache(len))
_LOCKS = {type(make()): make for make in (threading.Lock, threading.RLock)}
_LOCK = threading.Lock()
_POOLS: dict[str, _Pool] = {}


def play_all(matches: Iterable[Match], workers: int) -> Generator[Result, None, None]:
    """Each game's row and record, as soon as it or its batch ends."""
    call = uuid.uuid4().hex
    _POOLS[call] = pool = _Pool()
    threads = max(1, joblib.cpu_count() // joblib.effective_n_jobs(workers))
    parallel = joblib.Parallel(
        workers, prefer="threads", return_as="generator_unordered", batch_size=1
    )
    seconds: dict[tuple[str, str], float] = {}  # that a game is expected to take, by agent and game
    batches = _batches(matches, seconds)
    results = parallel(joblib.delayed(_play)(batch, call, threads) for batch in batches)
    try:
        for played, took in results:
            for pair in {row.key[:2] for row, _ in played}:  # one short game proves little
                seconds[pair] = max(took / len(played), seconds.get(pair, 1) / 2)
            yield from played
    finally:
        pool.close()
        with warnings.catch_warnings(action="ignore"):  # of the games that were left
            results.close()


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


@contextmanager
def on_dask(address: str | None) -> Iterator[None]:
    """Send joblib's work to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    with require("distributed", "dask").Client(address), joblib.parallel_config("dask"):
        yield
