"""Replay an action log of GVGAI's, and check that it ends as it says."""

import argparse
import sys
from pathlib import Path
from typing import Any

from edsgym.cli import options
from edsgym.envs.grid.levels import Levels
from edsgym.vgdl import Level, VGDLError
from edsgym.vgdl.levels import checked
from edsgym.vgdl.logs import logged_plies


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG")
    options.add_game(parser)
    parser.add_argument("--level", type=options.level, help=options.GRID_LEVEL_HELP)
    parser.add_argument("--gif", type=options.gif_path, metavar="FILE", help="draw the episode")
    options.add_trace(parser)


def run(args: argparse.Namespace) -> None:
    game: Any = options.chosen_game(args)
    options.expect_action_logs(game)
    plies = logged_plies(args.log, game, None if args.level is None else _level(game, args))
    states = [state for state, _ in plies]
    if args.trace:
        options.print_trace(game, [(state, {0: move}) for state, move in plies[:-1]])
    last = states[-1]
    outcome = last.players[0].outcome or "unfinished"
    print(f"{game.name}: {outcome}, score {last.score:.12g}, {last.tick} ticks")
    if args.gif:
        from edsgym import render

        render.save_gif(map(render.Painter(game).frame, states), args.gif)


def _level(game: Any, args: argparse.Namespace) -> Level:
    """A log does not name its level, so of several this is the one that it fits."""
    levels = Levels(game).surveyed([args.level])
    if len(levels) == 1:
        return checked(levels[0][1])
    fitting, errors = {}, []
    for label, level in levels:
        try:
            logged_plies(args.log, game, checked(level))
            fitting[label] = checked(level)
        except VGDLError as error:
            errors.append(error)
    if not fitting:
        raise ValueError(f"the log fits none of the {len(levels):,} levels; first, {errors[0]}")
    if len(set(fitting.values())) > 1:
        fits = f"the log fits several levels ({', '.join(list(fitting)[:5])})"
        raise ValueError(f"{fits}; name one by its number, as in puzzles.txt:0 or generated:0")
    label, level = next(iter(fitting.items()))
    print(f"The log fits level {label}", file=sys.stderr)
    return level
