"""Arguments that several commands take."""

import argparse
from pathlib import Path

from edsgym.agents.agent import DEFAULT_STEPS
from edsgym.envs import venue
from edsgym.envs.grid_venue import GridVenue

DEFAULT_OPPONENT = "MCTS"
LEVEL_HELP = "a grid game's level, by index or file; in the other worlds, the opponent"


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def level(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def gif_path(text: str) -> Path:
    return _output_path(text, ".gif")


def log_path(text: str) -> Path:
    return _output_path(text, ".log")  # not .txt, so that it never takes the place of a game


def _output_path(text: str, suffix: str) -> Path:
    """Checked before anything is played, so that no work is lost to a typing mistake."""
    path = Path(text).expanduser()
    if path.suffix.lower() != suffix:
        raise argparse.ArgumentTypeError(f"{text} must end in {suffix}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        type=Path,
        help="take games from a folder laid out as GVGAI's: zelda.txt, zelda_lvl0.txt, ...",
    )


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="GAME", help="a name from `edsgym list`")
    parser.add_argument("--game", type=Path, metavar="FILE", help="a VGDL file to play instead")
    add_folder(parser)


def chosen_venue(args: argparse.Namespace) -> venue.Venue:
    if args.game:
        chosen = venue.select([args.game])[0]
    elif args.name:
        chosen = venue.select([args.name], args.folder)[0]
    else:
        raise ValueError("name a game from `edsgym list`, or give a VGDL file with --game")
    for_two = isinstance(chosen, GridVenue) and chosen.game.players > 1
    if not for_two and (vars(args).get("opponent") or vars(args).get("seat")):
        raise ValueError(f"--opponent and --seat are for grid games for two, not {chosen.name}")
    return chosen


def add_opponent(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Grid games for two")
    group.add_argument("--opponent", help=f"the other seat's agent (default: {DEFAULT_OPPONENT})")
    group.add_argument("--seat", type=int, choices=(0, 1), default=0, help="(default: 0)")


def add_budget(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--steps", type=positive, help=f"forward-model steps for a move (default: {DEFAULT_STEPS})"
    )
    budget.add_argument("--ms", type=float, help="CPU time for a move; runs then do not repeat")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")
