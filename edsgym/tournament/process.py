"""A process that does the work of a tournament or a study, and both ends of its pipes.

joblib's pools cannot end one task, or say which task killed a worker, and Dask's workers may not
start `multiprocessing` children. So joblib's tasks only wait, each for a plain subprocess.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

_SERVE = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from {} import serve; serve()"
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_LAST_WORDS = 5  # seconds, for which a process that has closed its pipes may go on


class Process:
    """Runs a module's `serve`, whose libraries may start so many threads."""

    def __init__(self, module: str, threads: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE.format(module), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | dict(os.environ),
        )
        self._orders = cast(IO[bytes], self._process.stdin)
        self.answers = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, order: object) -> None:
        """A process that has ended is noticed when its answer is read."""
        with suppress(OSError, ValueError):
            pickle.dump(order, self._orders)
            self._orders.flush()

    def cause_of_end(self) -> str:
        """Close a process that has crashed, and say how it ended."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_LAST_WORDS)
        self.close()
        if (code := self._process.returncode) < 0:
            return f"its process ended by signal {-code}, {signal.strsignal(-code)}"
        return f"its process ended with code {code}"

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._orders.close()


def connect() -> tuple[Callable[[], Any], IO[bytes]]:
    """In the process: a function that waits for the next order, and the file for its answers.

    What the user's code prints then goes to standard error, and it reads nothing.
    """
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    waiting = queue.SimpleQueue[Any]()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(orders))
        finally:  # its parent has gone, so this ends too, even in the middle of its work
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    return waiting.get, answers


@contextmanager
def in_parallel(
    function: Callable[..., Any], calls: Iterable[tuple[Any, ...]], workers: int
) -> Iterator[Iterator[Any]]:
    """The result of each `function(*call, threads)` as it comes, on whatever joblib is told to use.

    `threads` is one worker's share of the cores.
    """
    import joblib  # which the process itself does without

    threads = max(1, joblib.cpu_count() // joblib.effective_n_jobs(workers))
    parallel = joblib.Parallel(
        workers, prefer="threads", return_as="generator_unordered", batch_size=1
    )
    results = parallel(joblib.delayed(function)(*call, threads) for call in calls)
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the calls that were left
            results.close()
