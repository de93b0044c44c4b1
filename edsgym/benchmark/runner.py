"""Trains and tests a learner. Each run's test games are a tournament's folder, so it resumes."""

import itertools
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from edsgym import tournament
from edsgym.arguments import whole
from edsgym.benchmark.learners import LEARNERS, Learner
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.task import GAMES, TEST_LEVELS, VERSION, Task
from edsgym.files import StrPath
from edsgym.players import Playable
from edsgym.scripts import object_in
from edsgym.tournament.fingerprint import Fingerprint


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

    The learner is known by a fingerprint of its code, so a changed one inherits no results.
    """
    learn, chosen = _learner(learner), _games(games)
    timesteps, seeds = whole("timesteps", timesteps), whole("seeds", seeds)
    own = Path(folder).expanduser() / f"v{VERSION}-{timesteps}-{Fingerprint(learn).digest}"
    own.mkdir(parents=True, exist_ok=True)
    tables = []
    runs = list(itertools.product(range(seeds), chosen))
    for seed, game in tqdm(runs, unit="run", disable=not progress):
        if (table := _finished(where := own / f"{game}-{seed}")) is None:
            if (player := learn(Task(game, timesteps, seed))) is None:
                raise ValueError("the learner returned None; it must return the trained player")
            table = play_test_levels(where, player, game, workers)
        tables.append(table.assign(training_seed=seed))
    return Scores(pd.concat(tables), f"{timesteps:,} steps")


def play_test_levels(folder: StrPath, player: Playable, game: str, workers: int = -1) -> Any:
    """The table of one episode on each test level."""
    settings: dict[str, Any] = {"levels": [TEST_LEVELS], "workers": workers, "progress": False}
    results = tournament.run(folder, {"Player": player}, [game], **settings)
    if failed := [row.error for row in results.rows if not row.finished]:
        raise ValueError(f"the player failed on {len(failed)} levels of {game}: {failed[0]}")
    return results.table


def _finished(folder: Path) -> Any:
    with suppress(FileNotFoundError, ValueError):
        results = tournament.load(folder)
        if sum(row.finished for row in results.rows) == len(TEST_LEVELS.seeds or ()):
            return results.table
    return None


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
