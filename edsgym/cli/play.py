"""Play in a window, or watch an agent and hear its voices."""

import argparse
import importlib

from edsgym.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", help="watch this agent instead of playing")
    parser.add_argument("--level", type=options.level, help="an index or a file (default: 0)")
    parser.add_argument("--fps", type=options.positive, help="the pace, in frames a second")
    options.add_budget(parser)


def run(args: argparse.Namespace) -> None:
    venue = options.chosen_venue(args)
    importlib.import_module(f"edsgym.cli.{venue.world}_window").play(venue, args)
