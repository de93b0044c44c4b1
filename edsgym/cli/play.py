"""Play in a window, or watch an agent and hear its voices."""

import argparse
import pkgutil
from pathlib import Path
from typing import Any

from edsgym import agents
from edsgym.cli import options
from edsgym.envs.single import GameEnv
from edsgym.game import Game
from edsgym.players import adapt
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
    game = options.chosen_game(args)
    pkgutil.resolve_name(game.picture_part.window)(game, args)


def chosen_setups(game: Game, args: argparse.Namespace) -> list[Setup]:
    """The setups of `--level`, `--opponent` and `--seat`."""
    return options.setups(game, None if args.level is None else [args.level], args)


def env_of(game: Game, setup: Setup, args: argparse.Namespace) -> GameEnv:
    """The environment that a window steps."""
    env = GameEnv(game, setup.seat, setup.opponents, **setup.settings)
    if setup.rival:
        env.opponent = adapt(*options.player(args.opponent or setup.rival, game.name, args))
    return env


def watched(args: argparse.Namespace, env: Any) -> agents.Agent | None:
    """The agent of `--agent`, or None if a person is to play."""
    if not args.agent:
        return None
    player, budget = options.player(args.agent, env.game.name, args)
    return agents.Agent(player, env, budget, args.seed)
