"""Where a study's runs are trained: on every core, or on whatever joblib is told to use.

A budget in CPU time is a whole process's, so each run needs a process to itself. Dask's workers
have several threads and may not start `multiprocessing` children, so it is a plain subprocess.
"""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import traceback
import uuid
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import joblib

from edsgym.benchmark.training import ERROR, OPENED
from edsgym.files import write_file
from edsgym.tournament.store import LOCK, TABLE

_SERVE = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from edsgym.benchmark.workers import serve; serve()"
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Process:
    def __init__(self, threads: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | dict(os.environ),
        )
        self.busy = True

    def train(self, training: bytes, folder: Path) -> str:
        """What went wrong, if anything did."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump((training, folder), self._process.stdin)
            self._process.stdin.flush()
            error: str = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            return f"its process ended with code {self._process.returncode}"
        self.busy = False
        return error

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


_LOCK = threading.Lock()
_POOLS: dict[str, list[_Process] | None] = {}  # of the calls made here; None once one has ended


def train_all(trainings: dict[Path, bytes], workers: int) -> Iterator[tuple[Path, str]]:
    """Each pickled training's folder and any error, as soon as its files are there."""
    call, pool = uuid.uuid4().hex, list[_Process]()
    _POOLS[call] = pool
    threads = max(1, joblib.cpu_count() // joblib.effective_n_jobs(workers))
    parallel = joblib.Parallel(
        workers, prefer="threads", return_as="generator_unordered", batch_size=1
    )
    results = parallel(joblib.delayed(_train)(*each, call, threads) for each in trainings.items())
    try:
        for folder, error, files in results:
            if not error:
                (folder / ERROR).unlink(missing_ok=True)  # of an earlier try
            for name in sorted(files, key=lambda name: (name != OPENED) + (name == TABLE)):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_file(folder / name, files[name])  # the table last, as it marks the end
            yield folder, error
    finally:
        with _LOCK:
            _POOLS[call] = None
        for process in pool:
            process.close()
        with warnings.catch_warnings(action="ignore"):  # of the runs that were left
            results.close()


def _train(
    folder: Path, training: bytes, call: str, threads: int
) -> tuple[Path, str, dict[str, bytes]]:
    if call not in _POOLS:  # on a cluster, which need not see the study's folder
        with tempfile.TemporaryDirectory() as scratch, closing(_Process(threads)) as process:
            error = process.train(training, Path(scratch))
            paths = (
                path for path in Path(scratch).rglob("*") if path.is_file() and path.name != LOCK
            )
            return folder, error, {p.relative_to(scratch).as_posix(): p.read_bytes() for p in paths}
    with _LOCK:
        if (pool := _POOLS[call]) is None:
            raise InterruptedError("the study has stopped")
        if idle := next((each for each in pool if not each.busy), None):
            idle.busy = True
        else:
            pool.append(idle := _Process(threads))
    return folder, idle.train(training, folder), {}


def serve() -> None:
    """The subprocess's side. What a learner prints goes to standard error, and it reads nothing."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    waiting: queue.SimpleQueue[tuple[bytes, Path]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(orders))
        finally:  # the study has gone, so this ends too, even in mid-run
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        training, folder = waiting.get()
        try:
            pickle.loads(training).run(folder, workers=1)
            error = ""
        except (Exception, SystemExit) as raised:
            error = f"{type(raised).__name__}: {raised}"
            with suppress(OSError):
                write_file(folder / ERROR, traceback.format_exc().encode())
        pickle.dump(error, answers)
        answers.flush()
