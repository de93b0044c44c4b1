"""A tournament's folder. `docs/tournaments.md` gives the format.

Both logs are only appended to, and a line counts once its newline is on disk. A game's moves are
written before its row, so every row has its moves, however the process ends.
"""

import csv
import io
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

import filelock

import edsgym
from edsgym.files import write_file
from edsgym.tournament.migration import from_format_1
from edsgym.tournament.schedule import Key

FORMAT = 2
# These releases play every game and agent alike, so each resumes what another began. Add a release
# only while that holds; after a change to any play, start the list anew.
PLAY_ALIKE = {"0.1.0", "0.2.0", "0.2.1", "0.3.0"}
SETTINGS, TABLE, MOVES, LOCK = "settings.json", "results.csv", "moves.jsonl", ".lock"
OUTCOMES = ("win", "loss", "draw", "failed")
_SETTING_TYPES = {
    "version": str, "seed": int, "runs": int,
    "agents": dict, "games": dict, "levels": dict, "budgets": dict,
}  # fmt: skip
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


@dataclass(frozen=True)
class Row:
    agent: str
    game: str
    level: str
    run: int
    seed: int
    outcome: str
    score: float
    ticks: int
    error: str = ""

    @property
    def key(self) -> Key:
        return self.agent, self.game, self.level, self.run


COLUMNS = [field.name for field in fields(Row)]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def settings(self) -> dict[str, Any]:
        path = self.folder / SETTINGS
        if not path.is_file():
            raise FileNotFoundError(f"{self.folder} holds no tournament: it has no {SETTINGS}")
        try:
            settings: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
            version = settings.pop("format")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is damaged, or is not a tournament's: {error}") from None
        if version not in (1, FORMAT):
            raise ValueError(f"{path} has format {version}; upgrade edsgym, which reads {FORMAT}")
        for name, kind in _SETTING_TYPES.items():
            if not isinstance(settings.get(name), kind):
                raise ValueError(f"{path} is damaged: its {name!r} is missing or of the wrong type")
        try:
            return from_format_1(settings) if version == 1 else settings
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ValueError(f"{path} is damaged: {error!r}") from None

    def rows(self) -> list[Row]:
        return self._read_table()[0]

    def _read_table(self, resuming: bool = False) -> tuple[list[Row], bool]:
        """The rows, and whether the file is just as we would write them."""
        path = self.folder / TABLE
        data = path.read_bytes() if path.exists() else b""
        lines = data.decode("utf-8-sig", errors="replace").splitlines(keepends=True)
        rows: dict[Key, Row] = {}
        for number, line in enumerate(lines, 1):
            whole = line.endswith(("\n", "\r"))  # else a kill cut it short, or an editor saved it
            try:
                [cells] = csv.reader([line], strict=True)
                if number == 1 and cells != COLUMNS:
                    raise ValueError(f"the columns must be {','.join(COLUMNS)}")
                if number > 1 and any(cell.strip() for cell in cells):
                    row = _parse(cells)
                    if resuming and not whole and row.outcome == "failed":
                        break  # only an error can be cut and still read; play that game again
                    if rows.setdefault(row.key, row) is not row:
                        raise ValueError("an earlier line has the same game")
            except (ValueError, csv.Error) as error:
                if number == 1 or whole:
                    raise ValueError(f"{path}, line {number}: {error}") from None
        return list(rows.values()), data == _table(list(rows.values()))

    def records(self, keys: Collection[Key]) -> Iterator[tuple[Key, dict[str, Any]]]:
        """Moves and measures. A game cut off before its row comes twice; the last counts."""
        wanted = {_json_line({"key": key})[:-2]: key for key in keys}
        with (self.folder / MOVES).open("rb") as log:
            for line in log:
                key = wanted.get(line.partition(b',"moves":')[0])
                if key and line.endswith(b"\n"):
                    yield key, json.loads(line)

    @contextmanager
    def open_for(self, settings: dict[str, Any]) -> Iterator[list[Row]]:
        """Start or resume, as the only writer. Yields the rows that are already there."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / LOCK, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise ValueError(f"another tournament is running in {self.folder}") from None
        try:
            self._claim(settings)
            rows, tidy = self._read_table(resuming=True)
            if not tidy:
                self.rewrite(rows)
            self._drop_torn_moves()
            yield rows
        finally:
            lock.release()

    def _claim(self, settings: dict[str, Any]) -> None:
        version = edsgym.__version__
        if (self.folder / SETTINGS).exists():
            saved = self.settings()
            if (began := saved["version"]) != version and not {began, version} <= PLAY_ALIKE:
                raise ValueError(
                    f"{self.folder} holds a tournament of edsgym {began}, and {version} may play "
                    f"otherwise; resume it with {began}, or choose another folder"
                )
            if differing := [name for name in settings if saved.get(name) != settings[name]]:
                raise ValueError(
                    f"{self.folder} holds a tournament that differs in {', '.join(differing)}; "
                    "resume it with its own settings, or choose another folder"
                )
            return
        for name in (TABLE, MOVES):
            if (self.folder / name).exists():
                raise ValueError(f"{self.folder} already has a {name}; choose another folder")
        labelled = {"format": FORMAT, "version": version, **settings}
        write_file(self.folder / SETTINGS, json.dumps(labelled, indent=1).encode())

    def _drop_torn_moves(self) -> None:
        with (self.folder / MOVES).open("ab+") as log:
            log.seek(0)
            log.truncate(sum(len(line) for line in log if line.endswith(b"\n")))

    def add(self, row: Row, record: dict[str, Any]) -> None:
        _append(self.folder / MOVES, _json_line({"key": row.key, **record}))
        _append(self.folder / TABLE, _csv_line(astuple(row)))

    def rewrite(self, rows: list[Row]) -> None:
        write_file(self.folder / TABLE, _table(rows))


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _json_line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _table(rows: list[Row]) -> bytes:
    return b"".join(map(_csv_line, [COLUMNS, *map(astuple, rows)]))


def _csv_line(cells: Any) -> bytes:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
        for cell in cells
    )
    return text.getvalue().encode()


def _parse(cells: list[str]) -> Row:
    if len(cells) != len(COLUMNS):
        raise ValueError(f"expected {len(COLUMNS)} cells, not {len(cells)}")
    agent, game, level, run, seed, outcome, score, ticks, error = (
        cell.removeprefix("'") for cell in cells
    )
    if outcome not in OUTCOMES:
        raise ValueError(f"the outcome {outcome!r} is none of {', '.join(OUTCOMES)}")
    return Row(agent, game, level, int(run), int(seed), outcome, float(score), int(ticks), error)
