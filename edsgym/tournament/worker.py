"""A process that plays matches, so that an agent can hang or crash it at no cost to the others.

It is sent pickled matches, and answers with each one's journal and then its result, as lines of
JSON.
"""

import json
import os
import queue
import re
import threading
import time
from contextlib import suppress

from edsgym.tournament.process import Process, connect
from edsgym.tournament.referee import Journal, Match, Result, play
from edsgym.tournament.table import Row

STARTING = 120  # seconds more before a game begins, for imports and for loading a model
_POLL = 0.1  # seconds; polls are counted, so a pause with Ctrl-Z is not taken for a hang
_RESULT = re.compile(rb"\n(\[.*)\n")


class Worker(Process):
    def __init__(self, threads: int) -> None:
        super().__init__(__name__, threads)
        self._heard: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._began = time.monotonic()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self.answers as pipe:
            while chunk := os.read(pipe.fileno(), 2**16):
                self._heard.put(chunk)
                if len(chunk) < 2**10:  # waking for every move would cost more than the move
                    time.sleep(min((time.monotonic() - self._began) / 20, 0.01))
        self._heard.put(b"")

    def play(self, matches: list[Match]) -> list[Result]:
        """The results of all, or up to and with the first that it crashes or hangs in."""
        self._began = time.monotonic()
        self.send(matches)
        results: list[Result] = []
        text, silence = bytearray(b"\n"), 0.0  # what it has said of the present match
        while len(results) < len(matches):
            match = matches[len(results)]
            if silence >= match.timeout + STARTING * (b'{"ready"' not in text):
                cause = f"hung: no move in {match.timeout:g} s; a larger timeout allows more"
                self.close()
                return [*results, _failure(match, text, cause)]
            try:
                chunk = self._heard.get(timeout=_POLL)
            except queue.Empty:
                silence += _POLL
                if self.alive or not self._heard.empty():
                    continue
                chunk = b""  # a child of its own may hold the pipe open
            if not chunk:
                return [*results, _failure(match, text, f"crashed: {self.cause_of_end()}")]
            start, silence = text.rfind(b"\n"), 0
            text += chunk
            while found := _RESULT.search(text, start):
                row, record = json.loads(found[1])
                results.append((Row(*row), record))
                text, start = text[found.end(1) :], 0
        return results


def _failure(match: Match, text: bytearray, cause: str) -> Result:
    journal = Journal()
    for line in text.splitlines():
        with suppress(ValueError, TypeError):  # cut short
            journal.note(**json.loads(line))
    return journal.failure(match, cause)


def serve() -> None:
    """The worker's side."""
    next_order, answers = connect()
    with suppress(BrokenPipeError):
        while True:
            for match in next_order():
                answers.write(json.dumps(play(match, Journal(answers))).encode() + b"\n")
                answers.flush()
    os._exit(1)
