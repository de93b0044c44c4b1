"""Find a win on each level of a grid game, or show that there is none."""

import argparse
import functools
import multiprocessing
import os
import statistics
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import joblib

from edsgym import agents, vgdl
from edsgym.agents.difficulty import BUDGETS, SEEDS
from edsgym.arguments import positive
from edsgym.cli import options
from edsgym.envs.grid.levels import Levels
from edsgym.vgdl.levels import checked

CHUNK = 8  # levels that a worker is sent at once, if there are many
JUDGES = ("Council", "OLETS")
Answer = tuple[agents.Solution, dict[str, int | None]]  # with each judge's smallest budget


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "--level",
        type=options.level,
        nargs="+",
        help=f"{options.GRID_LEVEL_HELP} (default: all of the game's)",
    )
    parser.add_argument(
        "--seconds", type=float, default=1.0, help="CPU time for a level (default: 1)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the game's luck (default: 0)")
    options.add_gifs(parser, "win, or else the best line")
    parser.add_argument(
        "--html", type=options.html_path, metavar="FILE", help="write a page that plays it back"
    )
    options.add_trace(parser)
    parser.add_argument(
        "--difficulty",
        action="store_true",
        help=f"find the fewest steps a move with which {' and '.join(JUDGES)} win each level",
    )
    parser.add_argument(
        "--workers", type=int, default=-1, help="processes, or 0 for none (default: every core)"
    )


def run(args: argparse.Namespace) -> None:
    game: Any = options.chosen_game(args)
    if not game.match_part.has_solver:
        raise ValueError(f"only grid games can be solved, and {game.name} is not one")
    positive("--seconds", args.seconds)
    levels = Levels(game).surveyed(args.level)
    if len(levels) == 1:
        checked(levels[0][1])
    answers = _solutions(game, [each for _, each in levels if isinstance(each, vgdl.Level)], args)
    solutions = []
    for number, (label, level) in enumerate(levels, 1):
        if isinstance(level, vgdl.VGDLError):
            print(f"{game.name}, level {label}: it has a mistake: {level}", flush=True)
            continue
        solution, budgets = next(answers)
        solutions.append(solution)
        verdict = str(solution).replace("more seconds", "more --seconds")
        print(f"{game.name}, level {label}: {verdict}", flush=True)
        if budgets:
            print(f"  {_difficulty(budgets)}", flush=True)
        if args.gif or args.html or args.trace:
            episode = replace(solution, start=game.start(level, args.seed)).episode()
            options.print_trace(game, episode.plies() if args.trace else [])
            for path in filter(None, (args.gif, args.html)):
                episode.save(path := options.numbered(path, number, len(levels)))
                print(f"Wrote {path}", file=sys.stderr)
    next(answers, None)  # so that joblib sees its work end
    if len(levels) > 1:
        print(_summary(solutions), flush=True)
    if faults := [each for _, each in levels if isinstance(each, vgdl.VGDLError)]:
        count = f"{len(faults):,} of {len(levels):,} levels could not be played"
        raise ValueError(f"{count}; the first is {faults[0]}")


def _solutions(
    game: vgdl.Game, levels: list[vgdl.Level], args: argparse.Namespace
) -> Iterator[Answer]:
    workers = max(1, min(joblib.effective_n_jobs(args.workers or 1), len(levels)))
    parallel = joblib.Parallel(
        workers,
        return_as="generator",
        batch_size=CHUNK if len(levels) > 8 * CHUNK * workers else 1,
        initializer=_end_with_parent,
        initargs=(_pipe()[0],),
    )
    settings = args.seed, args.seconds, JUDGES if args.difficulty else ()
    answers: Iterator[Answer] = parallel(
        joblib.delayed(_solve)(game, each, *settings) for each in levels
    )
    return answers


@functools.cache
def _pipe() -> tuple[Any, Any]:
    """Nothing is written to it. It closes when this process ends, however that happens."""
    return multiprocessing.Pipe(duplex=False)


def _end_with_parent(pipe: Any) -> None:
    def wait() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _solve(
    game: vgdl.Game, level: vgdl.Level, seed: int, seconds: float, judges: tuple[str, ...]
) -> Answer:
    solution = agents.solve(game.start(level, seed), seconds)
    budgets = {
        name: agents.smallest_budget(game, name, seed=seed, level=level)
        for name in (() if solution.exhausted or solution.decided else judges)
    }
    return replace(solution, start=None), budgets  # a state is slow to send between processes


def _difficulty(budgets: dict[str, int | None]) -> str:
    told = (
        f"{name} {steps:,}" if steps else f"{name} over {BUDGETS[-1]:,}"
        for name, steps in budgets.items()
    )
    return f"steps a move to win on {SEEDS // 2 + 1} of {SEEDS} seeds: {', '.join(told)}"


def _summary(solutions: list[agents.Solution]) -> str:
    won = [each for each in solutions if each.moves is not None and not each.decided]
    lost, late = sum(s.exhausted for s in solutions), sum(s.timed_out for s in solutions)
    text = f"Won {len(won):,} of {len(solutions):,}. "
    text += f"No win exists in {lost:,}, and time ran out in {late:,}."
    further = {
        "Wins that depend on luck": sum(each.luck for each in won),
        "Already won at the start": sum(s.decided and bool(s.moves) for s in solutions),
        "Ended by the limit of ticks": sum(bool(each.tick_limit) for each in solutions),
        "Not won, but not proved lost": sum(
            each.moves is None and (each.luck or each.crowded) for each in solutions
        ),
    }
    text += "".join(f" {what}: {count:,}." for what, count in further.items() if count)
    if won:
        moves, nodes, seconds = (
            statistics.median(values)
            for values in zip(*((len(s.moves or ()), s.nodes, s.seconds) for s in won), strict=True)
        )
        text += f" The median win took {moves:,.0f} moves, {nodes:,.0f} nodes and {seconds:.3f} s."
    return text
