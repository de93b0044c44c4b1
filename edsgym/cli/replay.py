"""Replay an action log of GVGAI's, and check that it ends as it says."""

import argparse
from pathlib import Path
from typing import Any

from edsgym.cli import options
from edsgym.vgdl.logs import logged_plies


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG")
    options.add_game(parser)
    parser.add_argument("--level", type=options.level, help="a number or a file")
    parser.add_argument("--gif", type=options.gif_path, metavar="FILE", help="draw the episode")
    options.add_trace(parser)


def run(args: argparse.Namespace) -> None:
    game: Any = options.chosen_game(args)
    options.expect_action_logs(game)
    plies = logged_plies(args.log, game, args.level)
    states = [state for state, _ in plies]
    if args.trace:
        options.print_trace(game, [(state, {0: move}) for state, move in plies[:-1]])
    last = states[-1]
    outcome = last.players[0].outcome or "unfinished"
    print(f"{game.name}: {outcome}, score {last.score:.12g}, {last.tick} ticks")
    if args.gif:
        from edsgym import render

        render.save_gif(map(render.Painter(game).frame, states), args.gif)
