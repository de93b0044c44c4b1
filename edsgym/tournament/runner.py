"""Starts, resumes or grows a tournament."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from edsgym.arguments import worker_count
from edsgym.checker import GameError
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint, add_opened
from edsgym.opened import Opened
from edsgym.parts import Json
from edsgym.registry import select
from edsgym.tournament.entrants import Agents
from edsgym.tournament.plan import Plan
from edsgym.tournament.referee import Journal, Match, Result, play
from edsgym.tournament.results import Results
from edsgym.tournament.schedule import Schedule, Steps
from edsgym.tournament.store import Store
from edsgym.tournament.table import Key
from edsgym.tournament.workers import play_all

_log = logging.getLogger("edsgym")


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
    worker_count(workers)  # a mistake shows before the folder is made
    chosen = select(games, games_folder)
    schedule = Schedule(agents, chosen, levels, runs, steps, ms, seed, round_robin, timeout)
    per_game = [name for name, entrant in schedule.entrants.items() if entrant.is_per_game]
    store, asked = Store(Path(folder).expanduser()), schedule.plan()
    with store.locked():
        plan, table = store.admit(asked, per_game)
        done = {key for key, row in table.rows.items() if row.finished}
        waiting = [key for key in schedule.keys() if key not in done]  # noqa: SIM118
        played = len(schedule) - len(waiting)
        if table.rows:
            _log.warning(
                "%s: kept %s finished games, and %s are left to play.",
                store.folder, f"{len(done):,}", f"{len(waiting):,}",
            )  # fmt: skip
        bar = tqdm(
            total=len(schedule), initial=played, unit="episode", smoothing=0, disable=not progress
        )
        results = _results(schedule, waiting, plan, workers)
        with bar, closing(results):
            for row, record in results:
                if "fault" in record:
                    raise GameError(record["fault"])
                if _add_files(plan, schedule.fingerprints_in(row.key), record.pop("opened")):
                    store.write_settings(plan)  # before the row, which rests on those files
                store.add(table, row, record)
                bar.update()
        store.rewrite(table)
    return Results(store.folder, games=schedule.games)


def _add_files(plan: Plan, parts: dict[str, Fingerprint | None], opened: Json) -> bool:
    """Note what each part of a game has opened, and say whether any of that is news."""
    records = plan["fingerprints"]
    before = repr(records) if opened else None
    for name, (read, written) in opened.items():
        # What a built-in planner opens, it opens by simulating the user's world.
        owners = [each for each in (parts[name], *parts.values()) if each and each.modules]
        add_opened(Opened(read, set(written)), records[owners[0].digest], records.values())
    return bool(opened) and repr(records) != before


def _results(
    schedule: Schedule, keys: list[Key], plan: Plan, workers: int
) -> Generator[Result, None, None]:
    """What cannot be sent to a worker is played here, last."""
    matches, kept = schedule.matches(keys, plan, to_send=workers != 0), list[Match]()

    def sendable() -> Iterator[Match]:
        for match in matches:
            if match.is_pickled:
                yield match
            else:
                kept.append(match)

    if workers and keys:
        yield from play_all(sendable(), workers)
    if kept:
        _log.warning(
            "%d games, the first of %s in %s, have a part that cannot be pickled. They are played "
            "in this process, one at a time, and are not stopped if they hang.",
            len(kept), *kept[0].key[:2],
        )  # fmt: skip
    if kept or (keys and not workers):
        for world in schedule.worlds.values():
            world.clear_caches()
        try:
            yield from (play(match, Journal()) for match in kept or matches)
        finally:
            for digest, each in schedule.fingerprints.items():
                if each.modules:
                    each.has_played(plan["fingerprints"][digest])
