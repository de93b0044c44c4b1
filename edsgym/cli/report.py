"""Rank a tournament and draw its figures, or draw one of its games."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from edsgym import registry
from edsgym.cli import options

if TYPE_CHECKING:
    from edsgym.tournament import Results


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, nargs="?", default=Path("results"), help="(default: %(default)s)"
    )
    parser.add_argument("--out", type=Path, help="where to write (default: RESULTS/report)")
    parser.add_argument(
        "--replay",
        nargs=4,
        metavar=("AGENT", "GAME", "LEVEL", "RUN"),
        help="draw this recorded game instead",
    )
    parser.add_argument("--game", metavar="FILE.py:CLASS", help="to replay a world of your own")
    parser.add_argument(
        "--gif", type=options.gif_path, default="replay.gif", help="(default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    from edsgym import tournament

    if args.game:
        registry.make_game(args.game)  # by which its class is known
    results = tournament.load(args.results)
    if args.replay:
        results.save_gif(args.gif, *args.replay)
        print(f"Wrote {args.gif}")
    else:
        print_ranking(results)
        print(f"\nWrote {results.report(args.out)}")


def print_ranking(results: "Results") -> None:
    from edsgym.tournament.ranking import for_reading

    print(for_reading(results.ranking()).to_string(index=False))
    print(f"\n{results.summary()}")
    if failed := [row for row in results.rows if row.error]:
        first = failed[0]
        print(f"{len(failed)} failed. The first was {first.agent} on {first.game}: {first.error}")
