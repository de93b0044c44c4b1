"""A learner's folder, which holds a tournament for each game and seed, and says whose they are."""

import itertools
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

import edsgym
from edsgym import tournament
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.task import GAMES, TEST_LEVELS, VERSION
from edsgym.files import StrPath, only_writer, write_file
from edsgym.fingerprint import Fingerprint, changed_file, play_alike
from edsgym.parts import Json

FORMAT, RECORD = 2, "learner.json"  # format 1 had no such file

_log = logging.getLogger("edsgym")


@contextmanager
def own_folder(
    parent: Path, name: str, learner: Fingerprint, timesteps: int
) -> Iterator[tuple[Path, Json]]:
    """The folder of this very learner, or else a new one, with its record. No other is changed."""
    parent.mkdir(parents=True, exist_ok=True)
    stem = f"v{VERSION}-{timesteps}-"
    with only_writer(parent / f".{learner.digest}.lock", f"{name} is already running in {parent}"):
        others = {each: _record(each) for each in sorted(parent.glob(f"{stem}*/"))}
        causes = {each: _difference(record, learner) for each, record in others.items()}
        if folder := next((each for each, cause in causes.items() if not cause), None):
            yield folder, others[folder]
            return
        for each, cause in causes.items():
            if others[each].get("learner", name) == name:
                _log.warning("%s is kept and not resumed, as %s.", each, cause)
        paths = (parent / f"{stem}{learner.digest}{f'-{n}' * (n > 1)}" for n in itertools.count(1))
        (folder := next(path for path in paths if not path.exists())).mkdir()
        record = {"format": FORMAT, "learner": name, "version": edsgym.__version__}
        record |= {"timesteps": timesteps, "fingerprint": learner.digest, "files": learner.files}
        save_record(folder, record)
        yield folder, record


def _difference(record: Json, learner: Fingerprint) -> str | None:
    if not record:
        return "it does not say which learner it holds"
    if not play_alike(record["version"], edsgym.__version__):
        return f"it is of edsgym {record['version']}"
    if record["fingerprint"] != learner.digest:
        return learner.doubt or "the learner's code or settings have changed"
    return (path := changed_file(record["files"], learner.files)) and f"{path} has changed"


def save_record(folder: Path, record: Json) -> None:
    write_file(folder / RECORD, json.dumps(record, indent=1).encode())


def _record(folder: Path) -> Json:
    if not (path := folder / RECORD).exists():
        return {}
    try:
        record = json.loads(path.read_text(encoding="utf-8-sig"))
        if record["format"] == FORMAT:
            changed_file(record["files"], record["files"], on_disk=False)
            return record | {name: str(record[name]) for name in ("version", "fingerprint")}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{path} is damaged: {error!r}") from None
    raise ValueError(f"{path} has format {record['format']}; upgrade edsgym, which reads {FORMAT}")


def finished(run: Path, version: str | None = None) -> Any:
    """The table of a run that has played every test level, and as that release would; or None."""
    with suppress(FileNotFoundError, ValueError):
        results = tournament.load(run)
        played = results.settings["version"]
        if sum(row.finished for row in results.rows) == len(TEST_LEVELS.seeds or ()):
            return results.table if play_alike(played, version or played) else None
    return None


def load(folder: StrPath) -> Scores:
    """The scores of the finished runs in one learner's folder, which is inside `run`'s folder."""
    path = Path(folder).expanduser()
    if len(inner := sorted(path.glob(f"v{VERSION}-*/"))) > 1:
        raise ValueError(f"{path} holds several learners; name one of {', '.join(map(str, inner))}")
    path, tables = inner[0] if inner else path, []
    for run in sorted(path.glob("*-*/")):
        game, _, seed = run.name.partition("-")
        if game in GAMES and seed.isdecimal() and (table := finished(run)) is not None:
            tables.append(table.assign(training_seed=int(seed)))
    if not tables:
        raise FileNotFoundError(f"{path} holds no finished run of the benchmark")
    return scores_of(tables, path, _record(path))


def scores_of(tables: list[Any], folder: Path, record: Json) -> Scores:
    """With their budget, learner and release, as far as the folder tells them."""
    named = re.match(r"v[0-9]+-([0-9]+)-", folder.name)
    timesteps = record.get("timesteps") or (named and int(named[1]))
    parts = [f"{timesteps:,} steps"] if timesteps else []
    parts += [record["learner"], f"edsgym {record['version']}"] if record else []
    return Scores(pd.concat(tables), ", ".join(parts))
