"""A process that plays matches, so that an agent can hang or crash it at no cost to the others.

joblib's pools cannot end one task, or say which task killed a worker, and Dask's workers may not
start `multiprocessing` children. So this is a plain subprocess. It is sent pickled matches, and
answers with each one's journal and then its result, as lines of JSON.
"""

import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from edsgym.tournament.referee import Journal, Match, Result, play
from edsgym.tournament.table import Row

STARTING = 120  # seconds more before a game begins, for imports and for loading a model
_POLL = 0.1  # seconds; polls are counted, so a pause with Ctrl-Z is not taken for a hang
_SERVE = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from edsgym.tournament.worker import serve; serve()"
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Worker:
    def __init__(self, threads: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | dict(os.environ),
        )
        self._heard: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._began = time.monotonic()
        threading.Thread(target=self._listen, args=(self._process.stdout,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 2**16):
                self._heard.put(chunk)
                if len(chunk) < 2**10:  # waking for every move would cost more than the move
                    time.sleep(min((time.monotonic() - self._began) / 20, 0.01))
        self._heard.put(b"")

    def play(self, match: Match) -> Result:
        assert self._process.stdin
        self._began = time.monotonic()
        with suppress(OSError, ValueError):  # its end is noticed below
            pickle.dump(match, self._process.stdin)
            self._process.stdin.flush()
        text, silence, ready = bytearray(), 0.0, False
        while silence < match.timeout + STARTING * (not ready):
            try:
                chunk = self._heard.get(timeout=_POLL)
            except queue.Empty:
                silence += _POLL
                if self.alive or not self._heard.empty():
                    continue
                chunk = b""  # a child of its own may hold the pipe open
            if not chunk:
                return self._failure(match, text, None)
            text += chunk
            silence, ready = 0, ready or b'{"ready"' in text
            if text.endswith(b"\n") and (last := text[text.rfind(b"\n", 0, -1) + 1 :])[:1] == b"[":
                row, record = json.loads(last)
                return Row(*row), record
        cause = f"hung: no move in {match.timeout:g} s; a larger timeout allows more"
        return self._failure(match, text, cause)

    def _failure(self, match: Match, text: bytearray, cause: str | None) -> Result:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0 if cause else 5)
        self.close()
        journal, code = Journal(), self._process.returncode
        for line in text.splitlines():
            with suppress(ValueError, TypeError):  # cut short
                journal.note(**json.loads(line))
        how = f"by signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"with code {code}"
        return journal.failure(match, cause or f"crashed: its process ended {how}")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def serve() -> None:
    """The worker's side. What an agent prints goes to standard error, and it reads nothing."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    matches: queue.SimpleQueue[Match] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                matches.put(pickle.load(orders))
        finally:  # the tournament has gone, so this ends too, even in mid-move
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            answers.write(json.dumps(play(matches.get(), Journal(answers))).encode() + b"\n")
            answers.flush()
    os._exit(1)
