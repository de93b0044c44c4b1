"""Train learners over several seeds, and compare them and planners on levels that are held out."""

import argparse
import sys
from pathlib import Path

from edsgym.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entrants",
        nargs="+",
        metavar="ENTRANT",
        help="a learner: PPO, Student, SB3 or mine.py:learn; one with search, as Student+PUCT; or "
        "an agent that does not learn, as MCTS@500. LABEL= before it gives another name",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("benchmark"), help="where to save (default: %(default)s)"
    )
    parser.add_argument(
        "--games",
        nargs="+",
        help="names, VGDL files, or `deceptive` for those seven (default: the benchmark's eight)",
    )
    parser.add_argument(
        "--objective",
        nargs="+",
        choices=["win", "score"],
        default=["win"],
        help="what to train for; with both, each learner is trained for each (default: win)",
    )
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--timesteps", type=options.positive, help="a run's (default: 1000000)")
    budget.add_argument("--seconds", type=float, help="a run's CPU time instead")
    parser.add_argument("--seeds", type=options.positive, default=3, help="(default: %(default)s)")
    parser.add_argument(
        "--episodes",
        type=options.positive,
        default=100,
        help="in each test, and so the number of generated test levels (default: %(default)s)",
    )
    parser.add_argument(
        "--level", type=options.level, nargs="+", help=f"to train on: {options.GRID_LEVEL_HELP}"
    )
    parser.add_argument(
        "--test-level", type=options.level, nargs="+", help="to test on, or the opponents to meet"
    )
    parser.add_argument(
        "--opponent",
        default="Random",
        help="in the tests of a game for several that has none of its own (default: %(default)s)",
    )
    parser.add_argument(
        "--workers", type=int, help="processes, or 0 for none (default: every core)"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym import benchmark
    from edsgym.tournament.workers import on_dask

    names = "games timesteps seconds seeds objective episodes level test_level opponent".split()
    try:
        with on_dask(args.dask):
            results = benchmark.run(
                args.out,
                args.entrants if args.entrants[1:] else args.entrants[0],
                **{name: vars(args)[name] for name in names},
                workers=-1 if args.dask and args.workers is None else args.workers,
                progress=not args.quiet,
            )
    except KeyboardInterrupt:
        print(f"\nFinished runs are in {args.out}; the same command resumes.", file=sys.stderr)
        raise
    print(results)
    if isinstance(results, benchmark.Scores):
        benchmark.load(args.out).report()
    print(f"\nWrote {args.out / 'report' / 'index.html'}")
