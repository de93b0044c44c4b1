"""Where a study's runs are trained: on every core, or on whatever joblib is told to use.

A budget in CPU time is a whole process's, so each run needs a process to itself.
"""

import pickle
import tempfile
import threading
import traceback
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from edsgym.benchmark.training import ERROR, OPENED
from edsgym.files import write_file
from edsgym.tournament.process import Process, connect, in_parallel
from edsgym.tournament.store import LOCK, TABLE


class _Process(Process):
    def __init__(self, threads: int) -> None:
        super().__init__(__name__, threads)
        self.busy = True

    def train(self, training: bytes, folder: Path) -> str:
        """What went wrong, if anything did."""
        self.send((training, folder))
        try:
            error: str = pickle.load(self.answers)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return self.cause_of_end()
        self.busy = False
        return error

    def close(self) -> None:
        super().close()
        self.answers.close()


_LOCK = threading.Lock()
_POOLS: dict[str, list[_Process] | None] = {}  # of the calls made here; None once one has ended


def train_all(trainings: dict[Path, bytes], workers: int) -> Iterator[tuple[Path, str]]:
    """Each pickled training's folder and any error, as soon as its files are there."""
    call, pool = uuid.uuid4().hex, list[_Process]()
    _POOLS[call] = pool
    with in_parallel(_train, ((*each, call) for each in trainings.items()), workers) as results:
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
    """The process's side."""
    next_order, answers = connect()
    while True:
        training, folder = next_order()
        try:
            pickle.loads(training).run(folder, workers=1)
            error = ""
        except (Exception, SystemExit) as raised:
            error = f"{type(raised).__name__}: {raised}"
            with suppress(OSError):
                write_file(folder / ERROR, traceback.format_exc().encode())
        pickle.dump(error, answers)
        answers.flush()
