"""Play agents on games, levels and runs. The same command resumes after an interruption."""

import argparse
import shlex
import sys
from pathlib import Path

from edsgym.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("results"), help="where to save (default: %(default)s)"
    )
    parser.add_argument("--agents", nargs="+", help="(default: for grid games, the paper's twelve)")
    parser.add_argument("--games", nargs="+", help="names or VGDL files (default: all grid games)")
    options.add_folder(parser)
    parser.add_argument(
        "--levels", type=options.level, nargs="+", help=f"{options.LEVEL_HELP} (default: all)"
    )
    parser.add_argument(
        "--runs", type=options.positive, default=1, help="on each level (default: 1)"
    )
    options.add_budget(parser)
    parser.add_argument("--workers", type=int, default=-1, help="processes (default: every core)")
    parser.add_argument("--dask", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym import tournament
    from edsgym.cli.report import print_ranking
    from edsgym.tournament.workers import on_dask

    try:
        with on_dask(args.dask):
            results = tournament.run(
                args.out,
                args.agents,
                args.games,
                games_folder=args.folder,
                levels=args.levels,
                runs=args.runs,
                steps=args.steps,
                ms=args.ms,
                seed=args.seed,
                workers=args.workers,
                progress=not args.quiet,
            )
    except KeyboardInterrupt:
        print(f"\nFinished games are in {args.out}; the same command resumes.", file=sys.stderr)
        raise
    print_ranking(results)
    print(f"\nSaved in {args.out}. For the figures: edsgym report {shlex.quote(str(args.out))}")
