"""A process that plays matches, so that an agent can hang or crash it at no cost to the others.

joblib's pools cannot end one task, or say which task killed a worker, and Dask's workers may not
start `multiprocessing` children. So this is a plain subprocess. It is sent pickled matches, and
answers with each one's journal and then its result, as lines of JSON.
"""

import json
import os
import pickle
import queue
import re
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
_RESULT = re.compile(rb"\n(\[.*)\n")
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

    def play(self, matches: list[Match]) -> list[Result]:
        """The results of all, or up to and with the first that it crashes or hangs in."""
        assert self._process.stdin
        self._began = time.monotonic()
        with suppress(OSError, ValueError):  # its end is noticed below
            pickle.dump(matches, self._process.stdin)
            self._process.stdin.flush()
        results: list[Result] = []
        text, silence = bytearray(b"\n"), 0.0  # what it has said of the present match
        while len(results) < len(matches):
            match = matches[len(results)]
            if silence >= match.timeout + STARTING * (b'{"ready"' not in text):
                cause = f"hung: no move in {match.timeout:g} s; a larger timeout allows more"
                return [*results, self._failure(match, text, cause)]
            try:
                chunk = self._heard.get(timeout=_POLL)
            except queue.Empty:
                silence += _POLL
                if self.alive or not self._heard.empty():
                    continue
                chunk = b""  # a child of its own may hold the pipe open
            if not chunk:
                return [*results, self._failure(match, text, None)]
            start, silence = text.rfind(b"\n"), 0
            text += chunk
            while found := _RESULT.search(text, start):
                row, record = json.loads(found[1])
                results.append((Row(*row), record))
                text, start = text[found.end(1) :], 0
        return results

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
                for match in pickle.load(orders):
                    matches.put(match)
        finally:  # the tournament has gone, so this ends too, even in mid-move
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            answers.write(json.dumps(play(matches.get(), Journal(answers))).encode() + b"\n")
            answers.flush()
    os._exit(1)
