"""Play in a window with the keyboard, or watch an agent and hear its voices."""

import argparse

from edsgym import agents
from edsgym.cli import options
from edsgym.envs.grid import GridEnv


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", help="watch this agent instead of playing")
    parser.add_argument("--level", type=options.level, default=0, help="index or file (default: 0)")
    parser.add_argument(
        "--fps", type=options.positive, default=12, help="ticks a second (default: 12)"
    )
    options.add_budget(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym.cli.grid_window import GridWindow

    env = GridEnv(options.chosen_game(args), args.level)
    agent = None
    if args.agent:
        agent = agents.make(args.agent, env, steps=args.steps, ms=args.ms, seed=args.seed)
    GridWindow(env, agent, args.fps).run(args.seed % 2**64)
