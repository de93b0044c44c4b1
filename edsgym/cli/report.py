"""Draw the figures of a tournament or a study, or draw one of a tournament's games."""

import argparse
import itertools
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from edsgym import registry
from edsgym.cli import options

if TYPE_CHECKING:
    from edsgym.tournament import Results


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        nargs="*",
        default=[Path("results")],
        help="a folder, or several to report as one (default: results)",
    )
    parser.add_argument("--out", type=Path, help="where to write (default: RESULTS/report)")
    parser.add_argument(
        "--no-replays",
        dest="replays",
        action="store_false",
        help="leave out the page that replays each agent in each game",
    )
    parser.add_argument(
        "--replay",
        nargs=4,
        metavar=("AGENT", "GAME", "LEVEL", "RUN"),
        help="draw this recorded game instead",
    )
    parser.add_argument("--voices", action="store_true", help="with --replay, draw its opinions")
    parser.add_argument("--agent", help="with --voices, if the folder cannot make it again")
    parser.add_argument("--game", metavar="FILE.py:CLASS", help="to replay a world of your own")
    parser.add_argument(
        "--gif", type=options.gif_path, default="replay.gif", help="(default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    from edsgym import tournament

    if (args.voices and not args.replay) or (args.agent and not args.voices):
        raise ValueError("--voices needs --replay, and --agent needs --voices")
    if len(args.results) == 1 and (args.results[0].expanduser() / "study.json").exists():
        from edsgym import benchmark

        if args.replay:
            raise ValueError("to replay a game of a study, name the folder of its run")
        print(study := benchmark.load(args.results[0]))
        print(f"\nWrote {study.report(args.out)}")
        return
    if args.game:
        registry.make_game(args.game)  # by which its class is known
    results = tournament.load(args.results)
    if args.replay:
        results.save_gif(args.gif, *args.replay, voices=args.voices, player=args.agent)
        error = results.row(*args.replay).error
        print(f"Wrote {args.gif}" + f". The game ends early: {error}" * bool(error))
    else:
        print_ranking(results)
        print(f"\nWrote {results.report(args.out, args.replays)}")


def print_ranking(results: "Results") -> None:
    from edsgym.tournament import readable

    ranked, note = readable.ranked_on(results)
    if ranked is None:
        print(readable.by_game(results.by_game()).to_string(index=False))
    else:
        print(readable.ranking(ranked).to_string(index=False))
        if not (compared := results.neighbours()).empty:
            print(f"\n{readable.neighbours(compared).to_string(index=False)}")
    print(f"\n{note}\n" * bool(note), end="")
    for game in results.round_robins:
        with suppress(ValueError):  # no two agents have met yet
            print(f"\n{game}\n{readable.ratings(results.ratings(game)).to_string(index=False)}")
    print(f"\n{results.summary()}")
    failed = [row for row in results.rows if row.outcome == "failed"]
    for agent, rows in itertools.groupby(failed, key=lambda row: row.agent):
        first, *others = rows
        print(f"{agent}: {1 + len(others)} failed. The first was on {first.game}: {first.error}")
