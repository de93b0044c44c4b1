"""A case base as a file: gzipped JSON with a version. Loading checks it all and runs no code."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from edsgym.agents.cases.graph import (
    CELL,
    FARTHEST,
    LOCK,
    POINT_END,
    Bucket,
    CaseBase,
    Tallies,
    case_base,
)
from edsgym.files import StrPath, write_file

FORMAT, VERSION = "edsgym tennis cases", 1
LARGEST = 128 * 2**20  # bytes of JSON, which is well over a million cases
MOST_OPPONENTS = 1000


class CaseFileError(ValueError):
    """A file that is no case base, or a damaged one."""


def save(cases: CaseBase, path: StrPath) -> None:
    """The old file stays whole until the new one is on the disk."""
    with LOCK:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "name": case_base(cases).name,
            "by_contact": cases.by_contact,
            "vertices": [[bucket, *cell] for bucket, cell in cases.vertices],
            "shelves": {name: _written(each) for name, each in cases.buckets.items() if each.size},
        }
    text = json.dumps(content, separators=(",", ":"), allow_nan=False).encode()
    if len(text) > LARGEST:
        raise ValueError(f"{cases!r} is too large to save: the limit is {LARGEST >> 20} MB of JSON")
    write_file(path, gzip.compress(text, compresslevel=3, mtime=0))


def _written(bucket: Bucket) -> dict[str, Any]:
    columns = [bucket.vertices, *bucket.actions, bucket.late, bucket.counts, bucket.successors]
    return {
        "edges": list(zip(*(column[: bucket.size].tolist() for column in columns), strict=True)),
        "counts_against": _sparse(bucket.counts_against),
        "values_against": _sparse(bucket.values_against),
    }


def _sparse(tallies: Tallies) -> dict[str, list[tuple[int, float]]]:
    if len(tallies) > MOST_OPPONENTS:
        raise ValueError(f"a case base with over {MOST_OPPONENTS:,} opponents cannot be saved")
    return {
        name: list(zip(tally.nonzero()[0].tolist(), tally[tally != 0].tolist(), strict=True))
        for name, tally in tallies.items()
    }


def load(path: StrPath) -> CaseBase:
    """A saved case base. A damaged file, or one of another kind, raises `CaseFileError`."""
    with Path(path).expanduser().open("rb") as file:
        try:
            text = gzip.GzipFile(fileobj=file).read(LARGEST + 1)
            content = json.loads(text) if len(text) <= LARGEST else None
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
            raise CaseFileError(f"{path} is not a case base, or is damaged: {error}") from None
    if len(text) > LARGEST:
        raise CaseFileError(f"{path} unpacks to more than {LARGEST >> 20} MB, which is the limit")
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise CaseFileError(f"{path} is not a case base")
    if (version := content.get("version")) != VERSION:
        raise CaseFileError(f"{path} has version {version!r:.20}; this edsgym reads only {VERSION}")
    try:
        return _read(content)
    except KeyError as error:
        raise CaseFileError(f"{path} is damaged: {error!s:.60} is missing or unknown") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise CaseFileError(f"{path} is damaged: {error!s:.200}") from None


def _read(content: dict[str, Any]) -> CaseBase:
    cases = CaseBase(content["name"], by_contact=content["by_contact"])
    most = round(FARTHEST / CELL)
    for number, (name, *cell) in enumerate(content["vertices"]):
        key = (
            cases.buckets[name].name,
            tuple([_whole("a cell", part, -most, most) for part in cell]),
        )
        if len(cell) != 6 or cases.vertices.setdefault(key, number) != number:
            raise ValueError(f"vertex {number} is a repeat, or has not six features")
    vertices = list(cases.vertices)
    for name, written in content["shelves"].items():
        _read_bucket(cases.buckets[name], written, vertices)
    return cases


def _read_bucket(
    bucket: Bucket, written: dict[str, Any], vertices: list[tuple[str, tuple[int, ...]]]
) -> None:
    last = len(vertices) - 1
    for place, (vertex, *action, late, count, successor) in enumerate(written["edges"]):
        name, cell = vertices[_whole("a vertex", vertex, 0, last)]
        action = [_real("a coordinate", part, -FARTHEST, FARTHEST) for part in action]
        if name != bucket.name or len(action) != 4 or not isinstance(late, bool):
            raise ValueError(f"edge {place} of {bucket.name!r} is not one of that bucket's")
        if bucket.add(vertex, cell, action, late, _whole("a count", count, 1, 10**9)) != place:
            raise ValueError(f"edge {place} of {bucket.name!r} is a repeat")
        bucket.successors[place] = _whole("a vertex", successor, POINT_END, last)
    for key, low, high in (("counts_against", 0, 10**9), ("values_against", -1, 1)):
        if len(written[key]) > MOST_OPPONENTS:
            raise ValueError(f"it has more than {MOST_OPPONENTS:,} opponents, which is the limit")
        for opponent, pairs in written[key].items():
            tally = bucket.tally(getattr(bucket, key), opponent)
            for place, number in pairs:
                tally[_whole("an edge", place, 0, bucket.size - 1)] = _real(key, number, low, high)


def _whole(what: str, number: Any, low: int, high: int) -> int:
    if type(number) is not int or not low <= number <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {number!r:.30}")
    return number


def _real(what: str, number: Any, low: float, high: float) -> float:
    if type(number) not in (int, float) or not low <= number <= high:
        raise ValueError(f"{what} must be a number from {low} to {high}, not {number!r:.30}")
    return float(number)
