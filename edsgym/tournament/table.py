"""`results.csv`, which users also sort, annotate and save again with tools of their own."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

Key = tuple[str, str, str, int]  # agent, game, level, run

FAILED, VOID = "failed", "void"  # by the agent's fault; by its opponent's
STOPPED = "stopped"  # as it did not end within the limit of moves
OUTCOMES = {name: name for name in ("win", "loss", "draw", STOPPED, FAILED, VOID)}
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_SEPARATORS = ",;\t|"
_MISSING = {"#n/a", "n/a", "na", "<na>", "nan", "none", "null"}  # which pandas writes back as ""


class Row(NamedTuple):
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
        return self[:4]

    @property
    def finished(self) -> bool:
        return self.outcome not in (FAILED, VOID)


COLUMNS = list(Row._fields)


@dataclass
class Table:
    """The rows, and any columns that the user has added, which are written after ours."""

    rows: dict[Key, Row] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    notes: dict[Key, list[str]] = field(default_factory=dict)

    def lines(self, rows: Iterable[Row]) -> bytes:
        return self._written(rows, [])

    def whole(self) -> bytes:
        return self._written(sorted(self.rows.values()), [COLUMNS + self.headings])

    def _written(self, rows: Iterable[Row], header: list[list[str]]) -> bytes:
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerows(header)
        width = len(self.headings)
        for row in rows:
            notes = self.notes.get(row.key, [])
            ours = *map(_as_text, row[:3]), *row[3:8], _as_text(row.error)
            writer.writerow([*ours, *notes, *[""] * (width - len(notes))])
        return text.getvalue().encode()


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def read_table(path: Path, settings: dict[str, Any]) -> Table:
    data = path.read_bytes() if path.exists() else b""
    try:
        return _parse(path, data, settings)
    except ValueError:
        whole = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1]
        if not whole or whole == data or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise
        return _parse(path, whole, settings)  # a kill has cut the last line short


def _parse(path: Path, data: bytes, settings: dict[str, Any]) -> Table:
    try:
        text = data.decode("utf-8-sig").lstrip("\r\n")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not in UTF-8; save it again as "CSV UTF-8"') from None
    if not text.strip():
        return Table()
    separator = max(_SEPARATORS, key=lambda each: len(_places(text[:100_000], each)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    table, parse = Table(), _RowParser(settings, decimal_comma=separator != ",")
    try:
        header = next(reader)
        headings = [cell.strip().lower() for cell in header]
        if wrong := [name for name in COLUMNS if headings.count(name) != 1]:
            raise ValueError(f"there must be one column {wrong[0]!r}, as of {','.join(COLUMNS)}")
        places = list(map(headings.index, COLUMNS))
        ours, needed = itemgetter(*places), max(places) + 1
        table.headings = [cell for place, cell in enumerate(header) if place not in places]
        for cells in reader:
            if not "".join(cells).strip():
                continue
            if len(cells) < needed:
                raise ValueError(f"expected {len(header)} cells, not {len(cells)}")
            row = parse(*ours(cells))
            if (key := row.key) in table.rows and table.rows[key].finished:
                raise ValueError("an earlier line has the same agent, game, level and run")
            table.rows[key] = row  # a game that failed has been played again
            if len(cells) > len(COLUMNS):
                notes = [cell for place, cell in enumerate(cells) if place not in places]
                table.headings += [""] * (len(notes) - len(table.headings))
                if any(notes):
                    table.notes[key] = [re.sub("\r\n?", "\n", cell) for cell in notes]
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}, line {reader.line_num}: {error}") from None
    return table


def _places(text: str, separator: str) -> set[str]:
    """Our columns that the first line has, if it is split so."""
    cells = text.splitlines()[0].split(separator)
    return {cell.strip('" ').lower() for cell in cells} & set(COLUMNS)


class _RowParser:
    """Takes only rows that the schedule has."""

    def __init__(self, settings: dict[str, Any], decimal_comma: bool) -> None:
        self.decimal_comma = decimal_comma
        self.runs, self.entries = settings["runs"], settings["budgets"]
        self.agents, self.games = _Names("agent", self.entries), _Names("game", settings["levels"])
        self.levels = {game: _Names("level", each) for game, each in settings["levels"].items()}

    def __call__(self, *cells: str) -> Row:
        agent, game, level, run, seed, outcome, score, ticks, error = cells
        agent, game = self.agents[agent], self.games[game]
        if game not in self.entries[agent]:
            raise ValueError(f"{agent} was not entered for {game}")
        if not 0 <= (number := _whole("run", run)) < self.runs:
            raise ValueError(f"the runs are 0 to {self.runs - 1}, not {run}")
        if (result := OUTCOMES.get(outcome.strip().lower())) is None:
            raise ValueError(f"the outcome {outcome!r} is none of {', '.join(OUTCOMES)}")
        if "," in score and not self.decimal_comma:
            raise ValueError(
                f"the score {score!r} may have thousands or decimals; write it plainly"
            )
        return Row(
            agent, game, self.levels[game][level], number, _whole("seed", seed), result,
            _number("score", score), _whole("ticks", ticks), error.strip().removeprefix("'"),
        )  # fmt: skip


class _Names(dict[str, str]):
    """From a cell to the name that it stands for, also once a tool has read that as a number."""

    def __init__(self, what: str, names: Collection[str]) -> None:
        super().__init__({_as_text(name): name for name in names})
        self.what, self.alike = what, dict[str | float, list[str]]()
        for name in names:
            self.alike.setdefault(_likeness(name), []).append(name)

    def __missing__(self, cell: str) -> str:
        names = self.alike.get(_likeness(cell.strip().removeprefix("'")), [])
        if len(names) > 1:
            raise ValueError(f"the {self.what} {cell!r} could be any of {', '.join(names)}")
        if not names:
            some = ", ".join(list(self.values())[:20])
            raise ValueError(
                f"the {self.what} {cell!r} is not in this tournament, which has {some}"
            )
        self[cell] = names[0]
        return names[0]


def _likeness(name: str) -> str | float:
    name = name.strip().casefold()
    if name in _MISSING:
        return ""
    try:
        return _number("name", name)
    except ValueError:
        return name


def _number(column: str, cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # as where cells are split by semicolons
    except ValueError:
        raise ValueError(f"the {column} {cell!r} is not a number") from None


def _whole(column: str, cell: str) -> int:
    number = _number(column, cell)
    if not math.isfinite(number) or number % 1 or cell.rstrip()[-4:] in (".000", ",000"):
        raise ValueError(f"the {column} {cell!r} is not a whole number")
    return int(number)
