"""Train a learner on fixed levels of eight games, and score it on others."""

import argparse
from pathlib import Path

from edsgym.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "learner", help="mine.py:learn, a function from a task to a player; or PPO, Student or SB3"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("benchmark"), help="where to save (default: %(default)s)"
    )
    parser.add_argument("--games", nargs="+", help="some of the eight (default: all)")
    parser.add_argument(
        "--timesteps", type=options.positive, default=10**6, help="a run's (default: %(default)s)"
    )
    parser.add_argument("--seeds", type=options.positive, default=3, help="(default: %(default)s)")
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym import benchmark

    print(
        benchmark.run(
            args.out,
            args.learner,
            games=args.games,
            timesteps=args.timesteps,
            seeds=args.seeds,
            progress=not args.quiet,
        )
    )
