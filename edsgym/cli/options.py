"""Arguments that several commands take."""

import argparse
from pathlib import Path

from edsgym.agents.agent import DEFAULT_STEPS
from edsgym.envs import venue

LEVEL_HELP = "a grid game's level, by index or file; in the other worlds, the opponent"


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def level(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def gif_path(text: str) -> Path:
    """Checked before anything is played, so that no work is lost to a typing mistake."""
    path = Path(text).expanduser()
    if path.suffix.lower() != ".gif":
        raise argparse.ArgumentTypeError(f"{text} must end in .gif")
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
        return venue.select([args.game])[0]
    if not args.name:
        raise ValueError("name a game from `edsgym list`, or give a VGDL file with --game")
    return venue.select([args.name], args.folder)[0]


def add_budget(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--steps", type=positive, help=f"forward-model steps for a move (default: {DEFAULT_STEPS})"
    )
    budget.add_argument("--ms", type=float, help="CPU time for a move; runs then do not repeat")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")
