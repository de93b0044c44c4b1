"""Learning from a CSV of tracked shots, one row a shot, in metres in the hitter's frame."""

import csv
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from edsgym._core.tennis.facts import Spot
from edsgym.agents.cases.graph import FARTHEST, CaseBase
from edsgym.agents.cases.situations import NO_SITUATION, Situation
from edsgym.envs.tennis import Order
from edsgym.files import StrPath
from edsgym.vgdl.errors import unknown

SPOTS = ("in_hit", "in_bounce", "hit", "bounce")
COLUMNS = ("hitter", "shot", *(f"{spot}_{axis}" for spot in SPOTS for axis in "xy"))
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_TITLE_ROWS = 20  # the most that may stand above the header


class TrackedShot(NamedTuple):
    hitter: str
    shot: int  # its number in the rally; the serve is 1
    in_hit: Spot | None  # where the previous shot was hit, and where it bounced
    in_bounce: Spot | None
    hit: Spot | None
    bounce: Spot | None

    @property
    def situation(self) -> Situation | None:
        """Of a return, with the hits standing in for the players; None if a hit was not tracked."""
        if self.hit is None or self.in_hit is None:
            return None
        (x, y), (from_x, from_y) = self.hit, self.in_hit
        landing = self.in_bounce
        if landing is None:  # a volley: the ball would have flown on, to a usual depth
            beyond = min(max(y + 8, 0) / max(from_y - y, 1), 1)
            landing = min(max(x + beyond * (x - from_x), -8), 8), min(y, -8)
        return (x, y, from_x, from_y, *landing)


def read_shots(path: StrPath) -> list[TrackedShot]:
    """Columns beyond `COLUMNS` are ignored. Commas, semicolons or tabs may part them."""
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig", newline="") as file:
            return list(_shots(file, path))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise ValueError(f"{path} is not a CSV file: {error}") from None


def _shots(lines: Iterator[str], path: StrPath) -> Iterator[TrackedShot]:
    header_line, separator, names = _header(lines, path)
    if repeated := [name for name in COLUMNS if names.count(name) > 1]:
        raise ValueError(f"{path} has two columns named {repeated[0]}")
    places = [names.index(name) for name in COLUMNS]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in rows:
        if not any(cell.strip() for cell in row):
            continue
        try:
            if len(row) <= max(places) or any(cell.strip() for cell in row[len(names) :]):
                raise ValueError(f"the row has {len(row)} cells, and the header {len(names)}")
            yield _shot(*[row[place].strip() for place in places])
        except ValueError as error:
            raise ValueError(f"{path}, line {header_line + rows.line_num}: {error}") from None


def _header(lines: Iterator[str], path: StrPath) -> tuple[int, str, list[str]]:
    missing = list(COLUMNS)
    for number, line in enumerate(itertools.islice(lines, _TITLE_ROWS + 1), 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
            missing = min(missing, [name for name in COLUMNS if name not in names], key=len)
            if not missing:
                return number, separator, names
    raise ValueError(f"{path} lacks the columns {', '.join(missing)}")


def _shot(hitter: str, shot: str, *cells: str) -> TrackedShot:
    number = _number("shot", shot)
    if number is None or number < 1 or not number.is_integer():
        raise ValueError(f"shot counts from 1, for the serve, and cannot be {shot!r:.30}")
    values = [_number(name, cell) for name, cell in zip(COLUMNS[2:], cells, strict=True)]
    for name, value in zip(COLUMNS[2:], values, strict=True):
        if value is not None and abs(value) > FARTHEST:
            raise ValueError(f"{name} is {value:g}, far off the court; lengths must be in metres")
    pairs = zip(values[::2], values[1::2], strict=True)
    spots = [None if x is None or y is None else (x, y) for x, y in pairs]
    return TrackedShot(_tidied(hitter), int(number), *spots)


def _tidied(name: str) -> str:
    """An accent may be saved as part of its letter, or after it."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _number(name: str, cell: str) -> float | None:
    if cell.lower() in _BLANKS:
        return None
    try:  # no length on a court reaches the thousands, so a comma can only be a decimal one
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.inf
    if not math.isfinite(number):
        raise ValueError(f"{name} is {cell!r:.30}, which is not a number")
    return number


def from_shots(shots: StrPath | Iterable[TrackedShot], hitter: str | None = None) -> CaseBase:
    """The serves and returns of one hitter, or of all, from a file or from `read_shots`.

    Tracking shows neither recoveries nor intended targets, so a bounce stands for the target, and
    an avatar recovers as the grinder does. Shots that did not cross the net are left out.
    """
    rows = (
        list(shots)
        if isinstance(shots, Iterable) and not isinstance(shots, str)
        else read_shots(shots)
    )
    if not rows:
        raise ValueError("there are no shots to learn from")
    if hitter is not None:
        hitter, hitters = _tidied(hitter), sorted({row.hitter for row in rows})
        rows = [row for row in rows if row.hitter.casefold() == hitter.casefold()]
        if not rows:
            some = ", ".join(map(repr, hitters[:5])) + ", ..." * (len(hitters) > 5)
            raise ValueError(f"{unknown('hitter', hitter, hitters)} (the hitters are {some})")
    cases = CaseBase("The tour" if hitter is None else hitter, by_contact=True)
    for row in rows:
        if row.hit is None or row.bounce is None or not row.hit[1] < 0 < row.bounce[1]:
            continue
        if row.shot == 1:
            side = "deuce" if row.hit[0] > 0 else "ad"
            cases.learn(f"serve {side} first", NO_SITUATION, Order(row.hit, row.bounce))
        elif situation := row.situation:
            cases.learn("return", situation, Order(target=row.bounce))
    if not len(cases):
        frame = "in the hitter's frame, hit_y is negative and bounce_y positive"
        raise ValueError(f"none of the {len(rows)} shots can be learned; {frame}")
    return cases
