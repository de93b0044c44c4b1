"""A tournament's folder. `docs/tournaments.md` gives the format.

While games are played both logs are only appended to, and a line counts once its newline is on
disk. A game's moves are written before its row, so every row has its moves, however the process
ends.
"""

import itertools
import json
import logging
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

import edsgym
from edsgym.files import replacing, write_file
from edsgym.tournament.migration import from_format_1
from edsgym.tournament.plan import Plan, check_plan, grown
from edsgym.tournament.table import Key, Row, Table, read_table

FORMAT = 2
SETTINGS, TABLE, MOVES, LOCK = "settings.json", "results.csv", "moves.jsonl", ".lock"
EARLIER = "earlier"

_log = logging.getLogger("edsgym")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def settings(self) -> Plan:
        path = self.folder / SETTINGS
        if not path.is_file():
            raise FileNotFoundError(f"{self.folder} holds no tournament: it has no {SETTINGS}")
        try:
            settings: Plan = json.loads(path.read_text(encoding="utf-8-sig"))
            version = settings.pop("format")
            if version in (1, FORMAT):
                check_plan(from_format_1(settings) if version == 1 else settings)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"{path} is damaged, or is not a tournament's: {cause}") from None
        if version not in (1, FORMAT):
            raise ValueError(f"{path} has format {version}; upgrade edsgym, which reads {FORMAT}")
        return settings

    def table(self, settings: Plan) -> Table:
        return read_table(self.folder / TABLE, settings)

    def records(self, keys: Collection[Key]) -> Iterator[tuple[Key, dict[str, Any]]]:
        """Moves and measures. A game that was played again comes twice; the last counts."""
        return ((key, json.loads(line)) for key, line in self._lines(keys))

    def _lines(self, keys: Collection[Key]) -> Iterator[tuple[Key, bytes]]:
        wanted = {_json_line({"key": key})[:-2]: key for key in keys}
        with (self.folder / MOVES).open("rb") as log:
            for line in log:
                key = wanted.get(line.partition(b',"moves":')[0])
                if key and line.endswith(b"\n"):
                    yield key, line

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / LOCK, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise ValueError(f"another tournament is running in {self.folder}") from None
        try:
            yield
        finally:
            lock.release()

    def admit(self, asked: Plan, per_game: Collection[str]) -> tuple[Plan, Table]:
        """Start, resume or grow. Returns the whole plan, and the rows that still stand."""
        if not (self.folder / SETTINGS).exists():
            for name in (TABLE, MOVES):
                if (self.folder / name).exists():
                    raise ValueError(f"{self.folder} already has a {name}; choose another folder")
            self._write_settings({"version": edsgym.__version__, **asked})
        saved = self.settings()
        table = self.table(saved)
        plan, changed = grown(saved, asked, per_game, self.folder)
        self._drop_torn_moves()
        if changed:
            self._set_aside(saved, table, changed)
        self.rewrite(table)  # before the settings, which would pass the old rows off as new
        if plan != saved:
            self._write_settings(plan)
        return plan, table

    def _set_aside(self, saved: Plan, table: Table, changed: set[tuple[str, str]]) -> None:
        """Move the games of agents that have changed into a tournament's folder of their own."""
        old = Table({}, table.headings, table.notes)
        for key, row in list(table.rows.items()):
            rival = saved["levels"][row.game][row.level].get("rival")
            if (row.agent, row.game) in changed or (rival, row.game) in changed:
                old.rows[key] = table.rows.pop(key)
        if not any(row.finished or key in old.notes for key, row in old.rows.items()):
            return
        (parent := self.folder / EARLIER).mkdir(exist_ok=True)
        target = next(path for n in itertools.count(1) if not (path := parent / str(n)).exists())
        with tempfile.TemporaryDirectory(dir=parent, prefix=".saving-") as drafts:
            (draft := Store(Path(drafts, "draft"))).folder.mkdir()
            draft._write_settings(saved)
            draft.rewrite(old)
            with replacing(draft.folder / MOVES) as log:
                log.writelines(line for _, line in self._lines(old.rows))
            draft.folder.rename(target)
        table.notes = {key: notes for key, notes in table.notes.items() if key not in old.rows}
        _log.warning(
            "The code or settings of %s changed, so %d earlier games were moved to %s. If "
            "it only holds a time or the like, give it an attribute such as fingerprint = 'v1'.",
            _listed(agent for agent, _ in changed), len(old.rows), target,
        )  # fmt: skip

    def _write_settings(self, plan: Plan) -> None:
        write_file(
            self.folder / SETTINGS, json.dumps({"format": FORMAT, **plan}, indent=1).encode()
        )

    def _drop_torn_moves(self) -> None:
        with (self.folder / MOVES).open("ab+") as log:
            log.seek(0)
            log.truncate(sum(len(line) for line in log if line.endswith(b"\n")))

    def add(self, table: Table, row: Row, record: dict[str, Any]) -> None:
        _append(self.folder / MOVES, _json_line({"key": row.key, **record}))
        _append(self.folder / TABLE, table.line(row))
        table.rows[row.key] = row

    def rewrite(self, table: Table) -> None:
        path, data = self.folder / TABLE, table.whole()
        if not path.exists() or path.read_bytes() != data:
            write_file(path, data)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(set(names)))


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _json_line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
