"""Starts, resumes or grows a tournament."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from edsgym.files import StrPath
from edsgym.registry import select
from edsgym.tournament.entrants import Agents
from edsgym.tournament.referee import Journal, Match, Result, play
from edsgym.tournament.results import Results
from edsgym.tournament.schedule import Schedule, Steps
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
    round_robin: bool = False,
    timeout: float | None = None,
    workers: int = -1,
    progress: bool = True,
) -> Results:
    """Play every agent on every level `runs` times, or as much of that as `folder` lacks.

    Args:
        agents: what `agents.make` takes, text as on the command line, or `Entrant`s; or a mapping
            from names of your own to those. By default, for grid games, the paper's twelve.
        games: what `edsgym.make_game` takes. By default, the ensemble paper's 28 grid games, or
            those in `games_folder`.
        levels: indices or files, or in the other worlds opponents; or a mapping from games' names
            to those. By default, all of each game's own.
        steps: the budget for a move, or a function of the agent's and game's names that gives it.
        ms: the budget in CPU time instead, with which no two tournaments come out the same.
        round_robin: the agents play each other also in worlds that have opponents of their own.
        timeout: the seconds after which a move counts as hung. By default 30, and more with a
            large budget.
        workers: joblib's `n_jobs`; -1 uses every core. With 0 the games are played in this
            process, as a debugger needs, where nothing stops an agent that hangs.
    """
    chosen = select(games, games_folder)
    schedule = Schedule(agents, chosen, levels, runs, steps, ms, seed, round_robin, timeout)
    per_game = [name for name, entrant in schedule.entrants.items() if entrant.is_per_game]
    store, asked = Store(Path(folder).expanduser()), schedule.plan()
    with store.locked():
        plan, table = store.admit(asked, per_game)
        done = {key for key, row in table.rows.items() if row.finished}
        waiting = [key for key in schedule.keys() if key not in done]  # noqa: SIM118
        played = len(schedule) - len(waiting)
        with (
            tqdm(
                total=len(schedule),
                initial=played,
                unit="episode",
                smoothing=0,
                disable=not progress,
            ) as bar,
            closing(_results(schedule.matches(waiting, plan, workers != 0), workers)) as results,  # type: ignore[type-var]
        ):
            for row, record in results:
                store.add(table, row, record)
                bar.update()
        store.rewrite(table)
    return Results(store.folder, games=schedule.games)


def _results(matches: Iterable[Match], workers: int) -> Iterator[Result]:
    """What cannot be sent to a worker is played here, last."""
    if not workers:
        yield from (play(match, Journal()) for match in matches)
        return
    kept: list[Match] = []

    def sendable() -> Iterator[Match]:
        for match in matches:
            if match.is_pickled:
                yield match
            else:
                kept.append(match)

    yield from play_all(sendable(), workers)
    if kept:
        logging.getLogger("edsgym").warning(
            "%d games, the first of %s in %s, have a part that cannot be pickled. They are played "
            "in this process, one at a time, and are not stopped if they hang.",
            len(kept), *kept[0].key[:2],
        )  # fmt: skip
    for match in kept:
        yield play(match, Journal())
