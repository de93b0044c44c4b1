"""Play in a window, or watch an agent and hear its voices."""

import argparse
import functools
import itertools
import pkgutil
from pathlib import Path
from typing import Any

from edsgym.cli import options, terminal
from edsgym.files import only_writer
from edsgym.game import Game
from edsgym.players import adapt, as_opponent, budget_of
from edsgym.playing import game_of
from edsgym.setups import Setup


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", help="watch this agent instead of playing")
    parser.add_argument("--level", type=options.level, help=options.LEVEL_HELP)
    parser.add_argument("--fps", type=options.positive, help="the pace, in frames a second")
    options.add_budget(parser)
    options.add_trace(parser)
    options.add_opponent(parser)
    parser.add_argument_group("Territory", "--level names the opponents, as in swarm+scripted+fog.")
    tennis = parser.add_argument_group("Tennis", "--level names the opponent's style.")
    tennis.add_argument(
        "--avatar", type=Path, default="avatar.cases", help="its file (default: %(default)s)"
    )
    tennis.add_argument(
        "--opponent-skill", type=float, default=1.0, help="from 0.1 to 10 (default: 1, the tour's)"
    )


def run(args: argparse.Namespace) -> None:
    """Several levels of a grid game are played in turn, each in a window of its own size."""
    from edsgym.interactive import grid, tennis, turns, window  # which load Pillow

    game = options.chosen_game(args)
    kind = pkgutil.resolve_name(game.picture_part.session)
    if issubclass(kind, tennis.TennisSession):
        return _play_tennis(game, args)
    setups = options.setups(game, None if args.level is None else [args.level], args)
    if kind is turns.TurnSession:
        return terminal.play(game, setups[0], args)
    for setup in itertools.cycle(setups):
        session = _session(game, setup, args)
        session.pace = args.fps
        if isinstance(session, grid.GridSession):
            session.fps, session.traces = args.fps or session.fps, args.trace
            session.label = setup.label * (len(setups) > 1)
        window.show(session)
        if not session.leaving:
            return None


def _session(game: Game, setup: Setup, args: argparse.Namespace, **own: Any) -> Any:
    game = game_of(game, setup)
    if setup.rival:
        rival = adapt(*options.player(args.opponent or setup.rival, game.name, args))
        opponents = [rival.fork() if n else rival for n in range(game.players - 1)]
    else:
        opponents = [as_opponent(name, game) for name in setup.opponents or ()]
    usual = None, budget_of(args.steps, args.ms)
    agent, budget = options.player(args.agent, game.name, args) if args.agent else usual
    return pkgutil.resolve_name(game.picture_part.session)(
        game,
        opponents,
        setup.seat,
        agent,
        budget=budget,
        seed=args.seed % 2**64,
        watching=bool(args.agent),
        say=functools.partial(print, flush=True),
        **own,
    )


def _play_tennis(game: Game, args: argparse.Namespace) -> None:
    from edsgym.agents import cases
    from edsgym.interactive import tennis, window

    style = next(game.match_part.setups(None if args.level is None else [args.level])).level
    settings = {"episode": "set", "opponent_skill": args.opponent_skill}
    setup = Setup(style, settings, seat=args.seat, rival=style)
    path, speed = args.avatar.expanduser().resolve(), (args.fps or tennis.FPS / 2) / tennis.FPS
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}")
    # Two windows would each overwrite what the other learned.
    with only_writer(path.with_name(f".{path.name}.lock"), f"{path} is open in another window"):
        avatar = cases.load(path) if path.exists() else None
        window.show(_session(game, setup, args, avatar=avatar, path=path, speed=speed))
