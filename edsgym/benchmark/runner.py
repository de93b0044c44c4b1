"""Trains and tests a learner. Each run's test games are a tournament's folder, so it resumes."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

import edsgym
from edsgym import tournament
from edsgym.arguments import whole
from edsgym.benchmark.folder import finished, own_folder, save_record, scores_of
from edsgym.benchmark.learners import LEARNERS, Learner
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.task import GAMES, TEST_LEVELS, Task
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint, add_opened
from edsgym.opened import Opened, listening
from edsgym.parts import Json
from edsgym.players import Playable
from edsgym.scripts import object_in

MOST_SEEDS = 10_000


def run(
    folder: StrPath,
    learner: Learner | str,
    *,
    games: Iterable[str] | None = None,
    timesteps: int = 1_000_000,
    seeds: int = 3,
    workers: int = -1,
    progress: bool = True,
) -> Scores:
    """`learner(task)` returns anything that can play. Only what `folder` lacks is run.

    A learner that has changed inherits no results, and the old ones stay in their own folder.
    """
    learn, chosen = _learner(learner), _games(games)
    timesteps, seeds = whole("timesteps", timesteps), whole("seeds", seeds, MOST_SEEDS)
    fingerprint, parent = Fingerprint(learn), Path(folder).expanduser()
    with own_folder(parent, _name(learner, learn), fingerprint, timesteps) as (own, record):
        runs = {
            own / f"{game}-{n}": Task(game, timesteps, n) for n in range(seeds) for game in chosen
        }
        tables = {where: finished(where, edsgym.__version__) for where in runs}
        waiting = [where for where, table in tables.items() if table is None]
        if any(map(Path.is_dir, own.iterdir())):
            kept, log = len(runs) - len(waiting), logging.getLogger("edsgym")
            log.warning("%s: kept %d finished runs, and %d are left.", own, kept, len(waiting))
        fingerprint.clear_caches()
        try:
            for where in tqdm(waiting, unit="run", disable=not progress):
                tables[where] = _train_and_test(learn, runs[where], where, record, workers)
        finally:
            fingerprint.has_played(record["files"])
    seeded = [tables[where].assign(training_seed=task.seed) for where, task in runs.items()]
    return scores_of(seeded, own, record)


def _train_and_test(learn: Learner, task: Task, where: Path, record: Json, workers: int) -> Any:
    """The record gains the files that the learner and its player open, however the run ends."""

    def note(opened: Opened) -> None:
        add_opened(opened, record["files"], [record["files"]])
        save_record(where.parent, record)

    opened = Opened()
    try:
        with listening(opened.hear):
            player = learn(task)
    finally:
        note(opened)
    if player is None:
        raise ValueError("the learner returned None; it must return the trained player")
    table = play_test_levels(where, player, task.game, workers)
    for files in tournament.load(where).settings["fingerprints"].values():
        note(Opened(files["read"], set(files["written"])))
    return table


def play_test_levels(folder: StrPath, player: Playable, game: str, workers: int = -1) -> Any:
    """The table of one episode on each test level."""
    settings: dict[str, Any] = {"levels": [TEST_LEVELS], "workers": workers, "progress": False}
    results = tournament.run(folder, {"Player": player}, [game], **settings)
    if failed := [row.error for row in results.rows if not row.finished]:
        raise ValueError(f"the player failed on {len(failed)} levels of {game}: {failed[0]}")
    return results.table


def _name(given: Learner | str, learn: Learner) -> str:
    if isinstance(given, str):
        return os.path.basename(given.strip())
    function = getattr(learn, "func", learn)  # of a partial
    return str(getattr(function, "__qualname__", type(function).__name__))


def _learner(given: Learner | str) -> Learner:
    if isinstance(given, str) and (match := re.fullmatch(r"(?s)(.+\.py):(\w+)", given)):
        given = object_in(match[1], match[2])
    learn = LEARNERS.get(given.strip().lower()) if isinstance(given, str) else given
    if not callable(learn):
        raise ValueError(f"a learner is PPO, Student, SB3 or a function, mine.py:learn: {given!r}")
    return learn


def _games(given: Iterable[str] | None) -> list[str]:
    known = {name.lower(): name for name in GAMES}
    names = [given] if isinstance(given, str) else list(given or GAMES)
    if wrong := [name for name in names if str(name).lower() not in known]:
        raise ValueError(f"the benchmark's games are {', '.join(GAMES)}; not {wrong[0]}")
    return list(dict.fromkeys(known[name.lower()] for name in names))
