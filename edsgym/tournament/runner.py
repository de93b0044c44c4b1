"""Starts or resumes a tournament."""

from pathlib import Path
from typing import Any

from tqdm import tqdm

from edsgym.files import StrPath
from edsgym.registry import select
from edsgym.tournament.results import Results
from edsgym.tournament.schedule import Agents, Schedule, Steps
from edsgym.tournament.store import Store
from edsgym.tournament.workers import play_all


def run(
    folder: StrPath,
    agents: Agents | None = None,
    games: Any = None,
    *,
    games_folder: StrPath | None = None,
    levels: Any = None,
    runs: int = 1,
    steps: Steps | None = None,
    ms: float | None = None,
    seed: int = 0,
    workers: int = -1,
    progress: bool = True,
) -> Results:
    """Play every agent on every level `runs` times, or as much of that as `folder` lacks.

    Args:
        agents: what `agents.make` takes; or a mapping from names of your own to those.
            By default, for grid games, the ensemble paper's twelve.
        games: what `edsgym.make_game` takes. By default, the grid games that are built in, or
            those in `games_folder`.
        levels: for every game alike: indices or files, or in the other worlds opponents. By
            default, all of each game's own.
        steps: the budget for a move, or a function of the agent's and game's names that gives it.
        ms: the budget in CPU time instead, with which no two tournaments come out the same.
        workers: joblib's `n_jobs`; -1 uses every core.
    """
    schedule = Schedule(agents, select(games, games_folder), levels, runs, steps, ms, seed)
    if workers == 0:
        raise ValueError("workers must be 1 or more, or -1 for every core")
    store = Store(Path(folder).expanduser())
    with store.open_for(schedule.settings()) as rows:
        done = {row.key for row in rows}
        waiting = [match for match in schedule.matches() if match.key not in done]
        with tqdm(
            total=len(schedule),
            initial=len(schedule) - len(waiting),
            unit="game",
            smoothing=0,
            disable=not progress,
        ) as bar:
            for row, record in play_all(waiting, workers):
                store.add(row, record)
                rows.append(row)
                bar.update()
        store.rewrite(sorted(rows, key=lambda row: row.key))
    return Results(store.folder, schedule.games)
