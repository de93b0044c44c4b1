"""Where a tournament's games are played: on every core, or on whatever joblib is told to use."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import joblib

from edsgym.extras import require
from edsgym.game import Json
from edsgym.tournament.referee import play
from edsgym.tournament.schedule import Match
from edsgym.tournament.store import Row


def play_all(matches: Iterable[Match], workers: int) -> Iterator[tuple[Row, dict[str, Json]]]:
    """Each game's row and record, as soon as it ends."""
    parallel = joblib.Parallel(
        workers,
        return_as="generator_unordered",
        batch_size=1,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )
    yield from parallel(map(joblib.delayed(play), matches))


def _end_with(tournament: int) -> None:
    """Left alone, the workers of a killed process finish their games and then wait for minutes."""
    parent = os.getppid()

    def watch() -> None:
        with suppress(OSError):
            while os.getppid() == parent:
                os.kill(tournament, 0)  # it may have gone before this worker started
                time.sleep(0.25)
        os._exit(1)

    if os.name == "posix":  # on Windows, signal 0 is Ctrl-C
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def on_dask(address: str | None) -> Iterator[None]:
    """Send joblib's work to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    with require("distributed", "dask").Client(address), joblib.parallel_config("dask"):
        yield
