"""A tournament's folder. `docs/reference/files.md` gives the format.

While games are played both logs are only appended to, and a line counts once its newline is on
disk. A game's moves are written before its row, so every row has its moves, however the process
ends.
"""

import itertools
import json
import logging
import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from edsgym.files import only_writer, replacing, write_file
from edsgym.tournament.migration import from_format_1, from_format_2
from edsgym.tournament.plan import Outdated, Plan, check_plan, grown
from edsgym.tournament.table import Key, Row, Table, read_table

FORMAT = 3
SETTINGS, TABLE, MOVES, LOCK = "settings.json", "results.csv", "moves.jsonl", ".lock"
EARLIER = "earlier"
WAITING = "results-waiting.csv"  # takes the rows while another program holds the table
_READERS: dict[object, Callable[[Plan], Plan]] = {1: from_format_1, 2: from_format_2, FORMAT: dict}

_log = logging.getLogger("edsgym")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._table_path = folder, folder / TABLE

    def settings(self) -> Plan:
        path = self.folder / SETTINGS
        if not path.is_file():
            raise FileNotFoundError(f"{self.folder} holds no tournament: it has no {SETTINGS}")
        try:
            settings: Plan = json.loads(path.read_text(encoding="utf-8-sig"))
            version = settings.pop("format")
            if version in _READERS:
                check_plan(settings := _READERS[version](settings))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"{path} is damaged, or is not a tournament's: {cause}") from None
        if version not in _READERS:
            raise ValueError(f"{path} has format {version}; upgrade edsgym, which reads {FORMAT}")
        return settings

    def table(self, settings: Plan) -> Table:
        table = read_table(self.folder / TABLE, settings)
        for key, row in read_table(self.folder / WAITING, settings).rows.items():
            if key not in table.rows or not table.rows[key].finished:
                table.rows[key] = row
        return table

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
        with only_writer(self.folder / LOCK, f"another tournament is running in {self.folder}"):
            yield

    def admit(self, asked: Plan, per_game: Collection[str]) -> tuple[Plan, Table]:
        """Start, resume or grow. Returns the whole plan, and the rows that still stand."""
        if not (self.folder / SETTINGS).exists():
            for name in (TABLE, MOVES):
                if (self.folder / name).exists():
                    raise ValueError(f"{self.folder} already has a {name}; choose another folder")
            self.write_settings(asked)
        saved = self.settings()
        table = self.table(saved)
        plan, outdated = grown(saved, asked, per_game, self.folder)
        self._drop_torn_moves()
        if outdated.players or outdated.games:
            self._set_aside(saved, table, outdated)
        else:
            self.rewrite(table)
        if plan != saved:
            self.write_settings(plan)
        return plan, table

    def _set_aside(self, saved: Plan, table: Table, outdated: Outdated) -> None:
        """Move the games that no longer count into a tournament's folder of their own."""
        self._replace_table(table)  # so that nothing has moved if it cannot be written
        old = Table({}, table.headings, table.notes)
        for key, row in list(table.rows.items()):
            if row.game in outdated.games or any(
                (name, row.game) in outdated.players for name in _players(saved, row)
            ):
                old.rows[key] = table.rows.pop(key)
        self._expect_unpaid(saved, old, outdated)
        if any(row.finished or key in old.notes for key, row in old.rows.items()):
            _log.warning(
                "%s. So %d earlier games were moved to %s. To say yourself what counts as a "
                "change, set an attribute such as fingerprint = 'v1'.",
                "; ".join(outdated.causes()), len(old.rows), self._save_earlier(saved, old),
            )  # fmt: skip
        table.notes = {key: notes for key, notes in table.notes.items() if key not in old.rows}
        self._replace_table(table)  # before the settings, which would pass the old rows off as new

    def _expect_unpaid(self, saved: Plan, old: Table, outdated: Outdated) -> None:
        """A language model's finished games are never played again unasked."""
        for row in (row for row in old.rows.values() if row.finished):
            for name in _players(saved, row):
                if (player := saved["players"].get(name, {}).get(row.game, {})).get("asks"):
                    cure = f"If {name} is still the same model, make it as {player['text']}. "
                    raise ValueError(
                        f"{'; '.join(outdated.causes())}. So the finished games of {name} in "
                        f"{self.folder} would be paid for again. "
                        + cure
                        * ((name, row.game) in outdated.players)
                        + "To play them again, give what has changed another name, or choose "
                        "another folder"
                    )

    def _save_earlier(self, saved: Plan, old: Table) -> Path:
        (parent := self.folder / EARLIER).mkdir(exist_ok=True)
        target = next(path for n in itertools.count(1) if not (path := parent / str(n)).exists())
        with tempfile.TemporaryDirectory(dir=parent, prefix=".saving-") as drafts:
            (draft := Store(Path(drafts, "draft"))).folder.mkdir()
            draft.write_settings(saved)
            draft.rewrite(old)
            with replacing(draft.folder / MOVES) as log:
                log.writelines(line for _, line in self._lines(old.rows))
            draft.folder.rename(target)
        return target

    def write_settings(self, plan: Plan) -> None:
        write_file(
            self.folder / SETTINGS, json.dumps({"format": FORMAT, **plan}, indent=1).encode()
        )

    def _drop_torn_moves(self) -> None:
        with (self.folder / MOVES).open("ab+") as log:
            log.seek(0)
            log.truncate(sum(len(line) for line in log if line.endswith(b"\n")))

    def add(self, table: Table, games: Sequence[tuple[Row, dict[str, Any]]]) -> None:
        lines = (_json_line({"key": row.key, **record}) for row, record in games)
        _append(self.folder / MOVES, b"".join(lines))
        table.rows.update((row.key, row) for row, _ in games)
        try:
            _append(self._table_path, table.lines(row for row, _ in games))
        except PermissionError:
            self._write_waiting(table)

    def rewrite(self, table: Table) -> None:
        """Sort the table, in our own dialect, to which rows can be appended."""
        try:
            if (self.folder / WAITING).exists() or _bytes_of(self.folder / TABLE) != table.whole():
                self._replace_table(table)
        except PermissionError:
            self._write_waiting(table)

    def _replace_table(self, table: Table) -> None:
        try:
            write_file(path := self.folder / TABLE, table.whole())
        except PermissionError as error:
            cure = "if another program has it open, close it there"
            raise PermissionError(f"cannot write {path}; {cure} ({error})") from None
        (self.folder / WAITING).unlink(missing_ok=True)
        self._table_path = path

    def _write_waiting(self, table: Table) -> None:
        write_file(path := self.folder / WAITING, table.whole())
        if self._table_path != path:
            _log.warning(
                "%s cannot be written, as when another program has it open. The rows are in %s "
                "until the tournament is run again.", self._table_path, path,
            )  # fmt: skip
        self._table_path = path


def _players(plan: Plan, row: Row) -> list[str]:
    return [row.agent, *filter(None, [plan["levels"][row.game][row.level].get("rival")])]


def _bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _json_line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
