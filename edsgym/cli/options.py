"""Arguments that several commands take."""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

from edsgym import registry
from edsgym._core.opinion import Budget
from edsgym.game import Game
from edsgym.parts import Plies, overrides
from edsgym.players import DEFAULT_STEPS, Entrant, Playable, budget_of
from edsgym.players.parser import named
from edsgym.setups import Setup, paired, without_opponents

DEFAULT_OPPONENT = "MCTS"
AGENT_HELP = (
    'a name from `edsgym list`, "MCTS(depth=20)", BestFour:published, mine.py:voice, model.zip '
    "or aliens.net; add @500 or @40ms for a budget of its own"
)
GRID_LEVEL_HELP = (
    'a number, a file of one level or many, file:7, file:0-9, "Zelda seed 7", generated, '
    "or generated:0-99"
)
LEVEL_HELP = f"a grid game's level: {GRID_LEVEL_HELP}; in the other worlds, the opponent"


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def level(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def gif_path(text: str) -> Path:
    return _output_path(text, ".gif")


def html_path(text: str) -> Path:
    return _output_path(text, ".html")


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
    parser.add_argument(
        "name", nargs="?", metavar="GAME", help="a name from `edsgym list`, or file.py:Class"
    )
    parser.add_argument("--game", metavar="FILE", help="a VGDL file to play instead")
    add_folder(parser)


def chosen_game(args: argparse.Namespace) -> Game:
    if not (args.game or args.name):
        raise ValueError("name a game from `edsgym list`, or give its file with --game")
    given, folder = args.game or args.name, None if args.game else args.folder
    usual = {} if folder else registry.env_settings(given)
    if "seat" in args and usual and isinstance(usual.get("opponent", ""), str):
        registry.expect_bare(given)
        given, args.opponent = registry.make_game(given), args.opponent or usual.get("opponent")
    if "seat" in args and args.seat is None:
        args.seat = usual.get("player", 0)
    [game] = registry.select([given], folder)
    if vars(args).get("trace") and not overrides(game.match_part, "trace"):
        raise ValueError(f"--trace tells of a grid game's rules, and {game.name} is not one")
    if game.players == 1 and (vars(args).get("opponent") or vars(args).get("seat")):
        raise ValueError(
            f"--opponent and --seat are for games with several players, not {game.name}"
        )
    return game


def setups(game: Game, levels: list[Any] | None, args: argparse.Namespace) -> list[Setup]:
    """Those of the levels, or else the first, from the chosen seat against the chosen opponent."""
    part = game.match_part
    found = list(part.setups(levels)) if levels else [next(part.setups(None))]
    if game.players == 1 or (found[0].opponents and not args.opponent):
        return [dataclasses.replace(setup, seat=args.seat) for setup in found]
    usual = DEFAULT_OPPONENT if game.engine_part.plannable else "Random"
    return paired(without_opponents(found), [Entrant.of(args.opponent or usual).name], [args.seat])


def with_levels(game: Game, levels: list[Any] | None) -> tuple[Game, Any]:
    """The game that draws from these levels, and any opponents that a level names."""
    if not levels:
        return game, None
    if "level" in game.settings:
        return game.varied(level=levels if len(levels) > 1 else levels[0]), None
    if len(levels) > 1:
        raise ValueError(f"{game.name} is trained on one level at a time")
    [setup] = game.match_part.setups(levels)
    return game.varied(**setup.settings), setup.opponents


def player(text: str, game: str, args: argparse.Namespace) -> tuple[Playable, Budget]:
    """An agent as it was typed, with its own budget or else the command's."""
    entrant = Entrant.of(text).loaded(game)
    chosen = named(entrant.player) if isinstance(entrant.player, str) else entrant.player
    return chosen, entrant.budget(budget_of(args.steps, args.ms))


def add_opponent(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Games with several players")
    usual = f"the level's, or else {DEFAULT_OPPONENT}"
    group.add_argument("--opponent", help=f"the agent in the other seats (default: {usual})")
    group.add_argument("--seat", type=int, help="(default: 0)")


def add_gifs(parser: argparse.ArgumentParser, subject: str) -> None:
    parser.add_argument(
        "--gif",
        type=gif_path,
        metavar="FILE",
        help=f"draw the {subject}; several are numbered NAME-1.gif, NAME-2.gif, ...",
    )


def add_budget(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--steps", type=positive, help=f"forward-model steps for a move (default: {DEFAULT_STEPS})"
    )
    budget.add_argument("--ms", type=float, help="CPU time for a move; runs then do not repeat")
    add_seed(parser)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")


def add_trace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trace", action="store_true", help="print rules, births, velocities and the ending"
    )


def expect_action_logs(game: Game) -> None:
    if not game.match_part.has_action_logs:
        raise ValueError(f"GVGAI's action logs are for grid games for one, not {game.name}")


def print_trace(game: Game, plies: Plies) -> None:
    for state, actions in plies:
        if actions:
            print(*game.match_part.trace(state, actions), sep="\n", flush=True)


def numbered(path: Path, number: int, total: int) -> Path:
    return path.with_stem(f"{path.stem}-{number}") if total > 1 else path
