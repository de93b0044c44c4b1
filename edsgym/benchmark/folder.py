"""A learner's folder, which holds a run for each game and seed, and says whose they are."""

import itertools
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

import edsgym
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.splits import GAMES, TEST_LEVELS, VERSION, finished
from edsgym.benchmark.training import OPENED
from edsgym.files import only_writer, write_file
from edsgym.fingerprint import Fingerprint, add_opened, changed_file, play_alike
from edsgym.opened import Opened
from edsgym.parts import Json

FORMAT, RECORD = 2, "learner.json"  # format 1 had no such file

_log = logging.getLogger("edsgym")


@contextmanager
def own_folder(
    parent: Path, name: str, learner: Fingerprint, budget: Json, objective: str
) -> Iterator[tuple[Path, Json]]:
    """The folder of this very learner, or else a new one, with its record."""
    parent.mkdir(parents=True, exist_ok=True)
    size = budget["timesteps"] or f"{budget['seconds']!r}".removesuffix(".0") + "s"
    stem = f"v{VERSION}-{size}{'_score' * (objective == 'score')}-"
    lock = parent / f".{stem}{learner.digest}.lock"
    with only_writer(lock, f"{name} is already running in {parent}"):
        others = {each: _record(each) for each in sorted(parent.glob(f"{stem}*/"))}
        for each, record in others.items():
            if record.get("fingerprint") == learner.digest:
                for run in each.glob("*/"):  # a kill may have come between
                    note_files(run, record)
        causes = {each: _difference(record, learner) for each, record in others.items()}
        if folder := next((each for each, cause in causes.items() if not cause), None):
            yield folder, others[folder]
            return
        for each, cause in causes.items():
            if others[each].get("learner", name) == name:
                _log.warning("%s is kept and not resumed, as %s.", each, cause)
        paths = (parent / f"{stem}{learner.digest}{f'-{n}' * (n > 1)}" for n in itertools.count(1))
        (folder := next(path for path in paths if not path.exists())).mkdir()
        record = {"format": FORMAT, "learner": name, "version": edsgym.__version__, **budget}
        record |= {"objective": objective, "fingerprint": learner.digest, "files": learner.files}
        save(folder / RECORD, record)
        yield folder, record


def _difference(record: Json, learner: Fingerprint) -> str | None:
    if not record:
        return "it does not say which learner it holds"
    if not play_alike(record["version"], edsgym.__version__):
        return f"it is of edsgym {record['version']}"
    if record["fingerprint"] != learner.digest:
        return learner.doubt or "the learner's code or settings have changed"
    return (path := changed_file(record["files"], learner.files)) and f"{path} has changed"


def note_files(run: Path, record: Json) -> None:
    """Move the list of the files that a run has opened into its learner's record."""
    if (path := run / OPENED).exists():
        with blaming(path):
            read, written = json.loads(path.read_bytes())
            add_opened(Opened(read, set(written)), record["files"], [record["files"]])
        save(run.parent / RECORD, record)
        path.unlink()


def save(path: Path, record: Json) -> None:
    write_file(path, json.dumps(record, indent=1).encode())


def read(path: Path) -> Json:
    """A record of this format."""
    with blaming(path):
        record = json.loads(path.read_text(encoding="utf-8-sig"))
        if record["format"] == FORMAT:
            return record
    raise ValueError(f"{path} has format {record['format']}; upgrade edsgym, which reads {FORMAT}")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{path} is damaged: {error!r}") from None


def _record(folder: Path) -> Json:
    if not (path := folder / RECORD).exists():
        return {}
    record = read(path)
    with blaming(path):
        changed_file(record["files"], record["files"], on_disk=False)
        return record | {name: str(record[name]) for name in ("version", "fingerprint", "learner")}


def budget_text(record: Json) -> str:
    seconds = record.get("seconds")
    return f"{seconds:g} CPU seconds" if seconds else f"{record['timesteps']:,} steps"


def load_learner(path: Path) -> Scores:
    """The benchmark's scores in one learner's folder, or in a folder that holds only that."""
    if len(inner := sorted(path.glob(f"v{VERSION}-*/"))) > 1:
        raise ValueError(f"{path} holds several learners; name one of {', '.join(map(str, inner))}")
    path, tables = inner[0] if inner else path, []
    for run in sorted(path.glob("*-*/")):
        game, _, seed = run.name.partition("-")
        if game in GAMES and seed.isdecimal():
            levels = [f"{game} seed {each}" for each in TEST_LEVELS.seeds or ()]
            if (table := finished(run, levels, 1)) is not None:
                tables.append(table.assign(training_seed=int(seed)))
    if not tables:
        raise FileNotFoundError(f"{path} holds no study, and no finished run of the benchmark")
    if record := _record(path):
        budget = f"{budget_text(record)}, {record['learner']}, edsgym {record['version']}"
    else:
        named = re.match(r"v[0-9]+-([0-9]+)-", path.name)
        budget = budget_text({"timesteps": int(named[1])}) if named else ""
    return Scores(pd.concat(tables), budget)
