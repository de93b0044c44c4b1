"""Starts, resumes or grows a tournament."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from edsgym.agents.language_model.identity import AskFingerprint
from edsgym.arguments import whole, worker_count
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
from edsgym.tournament.saver import Saver
from edsgym.tournament.schedule import Schedule, Steps
from edsgym.tournament.store import Store
from edsgym.tournament.table import Key
from edsgym.tournament.threads import play_on_threads
from edsgym.tournament.workers import play_all

Keep = Callable[[Result], None]

MOST_THREADS = 1024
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
    max_moves: int | None = None,
    timeout: float | None = None,
    workers: int = -1,
    threads: int | None = None,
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
        max_moves: an episode is stopped when a player has made this many, and counts as a draw.
        timeout: the seconds after which a move counts as hung. By default 30, and more with a
            large budget.
        workers: joblib's `n_jobs`; -1 uses every core. With 0 the games are played in this
            process, as a debugger needs, where nothing stops an agent that hangs.
        threads: how many games of language models are played at once, in this process. By
            default, as many as there are workers.
    """
    usual = max(1, worker_count(workers))  # a mistake shows before the folder is made
    threads = usual if threads is None else whole("threads", threads, MOST_THREADS)
    chosen = select(games, games_folder)
    schedule = Schedule(
        agents, chosen, levels, runs, steps, ms, seed, round_robin, timeout, max_moves
    )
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

        def save(results: list[Result]) -> None:
            store.add(table, results)
            bar.update(len(results))

        def keep(result: Result) -> None:
            row, record = result
            if "fault" in record:
                raise GameError(record["fault"])
            if (detail := record.pop("detail", None)) and row.error not in reported:
                reported.add(row.error)
                _log.warning("A game of %s ended early, as ask raised %s", row.game, detail)
            opened = record.pop("opened")
            if opened and _add_files(plan, schedule.fingerprints_in(row.key), opened):
                store.write_settings(plan)  # before the row, which rests on those files
            saver.put(result)

        reported: set[str] = set()
        with bar, Saver(save) as saver:
            here = _play_on_workers(schedule, waiting, plan, workers, keep)
            _play_here(schedule, here, plan, threads, keep, saver.wait)
        store.rewrite(table)
    return Results(store.folder, games=schedule.games)


def _add_files(plan: Plan, parts: dict[str, Fingerprint | None], opened: Json) -> bool:
    """Note what each part of a game has opened, and say whether any of that is news."""
    records = plan["fingerprints"]
    before = repr(records)
    for name, (read, written) in opened.items():
        # What a built-in planner opens, it opens by simulating the user's world.
        owners = [each for each in (parts[name], *parts.values()) if each and each.modules]
        add_opened(Opened(read, set(written)), records[owners[0].digest], records.values())
    return repr(records) != before


def _play_on_workers(
    schedule: Schedule, keys: list[Key], plan: Plan, workers: int, keep: Keep
) -> list[Key]:
    """Returns the games that are left: those of language models, and what cannot be pickled."""
    if not workers or all(map(schedule.asks, keys)):
        return keys
    left: list[Key] = []

    def sendable() -> Iterator[Match]:
        for match in schedule.matches(keys, plan, to_send=True):
            if match.is_pickled:
                yield match
            else:
                left.append(match.key)

    with closing(play_all(sendable(), workers)) as results:
        for result in results:
            keep(result)
    if unpickled := [key for key in left if not schedule.asks(key)]:
        _log.warning(
            "%d games, the first of %s in %s, have a part that cannot be pickled. They are played "
            "in this process, one at a time, and are not stopped if they hang.",
            len(unpickled), *unpickled[0][:2],
        )  # fmt: skip
    return left


def _play_here(
    schedule: Schedule,
    keys: list[Key],
    plan: Plan,
    threads: int,
    keep: Keep,
    wait_for_disk: Callable[[], None],
) -> None:
    if not keys:
        return

    def matches(chosen: list[Key]) -> Iterator[Match]:
        for match in schedule.matches(chosen, plan, to_send=False):
            if match.lists_files or schedule.asks(match.key):  # the user's code may end the process
                wait_for_disk()
            yield match

    for world in schedule.worlds.values():
        world.clear_caches()
    together = [key for key in keys if threads > 1 and schedule.asks(key)]
    alone = [key for key in keys if threads == 1 or not schedule.asks(key)]
    contestants = {id(each): each for each in schedule.contestants.values()}.values()
    asks = [AskFingerprint(model.ask) for each in contestants for model in each.models]
    try:
        for match in matches(alone):
            keep(play(match, Journal()))
        play_on_threads(matches(together), min(threads, len(together)), keep)
    finally:
        for ask in asks:
            ask.has_played(ask.files)
        for digest, each in schedule.fingerprints.items():
            if each.modules:
                each.has_played(plan["fingerprints"][digest])
