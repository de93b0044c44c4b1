"""Play agents on games, levels and runs. Only what the folder lacks is played."""

import argparse
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from edsgym import registry
from edsgym.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("results"), help="where to save (default: %(default)s)"
    )
    parser.add_argument(
        "--agents",
        nargs="+",
        help=f"{options.AGENT_HELP}, and LABEL= before it for another name "
        "(default: for grid games, the paper's twelve)",
    )
    parser.add_argument("--games", nargs="+", help="names or VGDL files (default: the paper's 28)")
    options.add_folder(parser)
    parser.add_argument(
        "--levels",
        nargs="+",
        help=f"{options.LEVEL_HELP}; Bait=0,1 is for that game alone (default: all)",
    )
    parser.add_argument(
        "--runs", type=options.positive, default=1, help="on each level (default: 1)"
    )
    parser.add_argument(
        "--round-robin", action="store_true", help="in Territory and Tennis too, play each other"
    )
    options.add_budget(parser)
    parser.add_argument(
        "--max-moves", type=options.positive, help="of one player, after which a game is a draw"
    )
    parser.add_argument(
        "--timeout", type=float, help="seconds after which a move counts as hung (default: from 30)"
    )
    parser.add_argument(
        "--workers", type=int, default=-1, help="processes, or 0 for none (default: every core)"
    )
    parser.add_argument(
        "--threads",
        type=options.positive,
        help="games of language models at once (default: as many as workers)",
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym import tournament
    from edsgym.cli.report import print_ranking
    from edsgym.tournament.workers import on_dask

    games = registry.select(args.games, args.folder)
    try:
        with on_dask(args.dask):
            results = tournament.run(
                args.out,
                args.agents,
                games,
                levels=_levels(args.levels or [], [game.name for game in games]),
                runs=args.runs,
                steps=args.steps,
                ms=args.ms,
                seed=args.seed,
                round_robin=args.round_robin,
                max_moves=args.max_moves,
                timeout=args.timeout,
                workers=args.workers,
                threads=args.threads,
                progress=not args.quiet,
            )
    except KeyboardInterrupt:
        print(f"\nFinished games are in {args.out}; the same command resumes.", file=sys.stderr)
        raise
    print_ranking(results)
    print(f"\nSaved in {args.out}. For the figures: edsgym report {shlex.quote(str(args.out))}")


def _levels(words: list[str], games: list[str]) -> Any:
    """Sort the levels by game. Those that name none are for each game that has no others."""
    usual, own = [], dict[str, list[int | str]]()
    for word in words:
        game, equals, levels = word.partition("=")
        if equals and not os.path.exists(word):
            game = next((name for name in games if name.lower() == game.lower()), game)
            own.setdefault(game, []).extend(
                options.level(each.strip()) for each in levels.split(",")
            )
        else:
            usual.append(options.level(word))
    return dict.fromkeys(games, usual or None) | own if own else usual or None
