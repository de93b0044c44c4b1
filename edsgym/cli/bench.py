"""Time the engine and the environments on one core, in steps a second of CPU time."""

import argparse
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Any

import gymnasium as gym

from edsgym import registry
from edsgym.cli import options
from edsgym.envs import speed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="GAME", help="names or files (default: all)")
    options.add_folder(parser)
    parser.add_argument(
        "--level", type=options.level, help=f"{options.LEVEL_HELP} (default: the first)"
    )
    parser.add_argument(
        "--seconds", type=float, default=0.3, help="for each figure (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    if not 0 < args.seconds <= 3600:
        raise ValueError(f"--seconds must be above 0 and at most 3600, not {args.seconds}")
    chosen = registry.select(args.names or None, args.folder)
    _print_row("", ["planner's loop", "env.step", "64 envs"])
    rows = []
    for given in chosen:
        game, opponents = options.with_levels(given, None if args.level is None else [args.level])
        settings: dict[str, Any] = {"id": "eds/VGDL-v0", "game_type": game}
        settings |= {"opponent": opponents} if opponents else {}
        env: Any = gym.make(**settings)
        model = game.forward_model(env.unwrapped.game.sample, 0)
        rows.append(
            [
                speed.planner_loop(model, args.seconds),
                speed.env_steps(env, args.seconds),
                speed.vector_steps(gym.make_vec(num_envs=64, **settings), args.seconds),
            ]
        )
        _print_row(game.name, rows[-1])
    _print_row("Geometric mean", list(map(geometric_mean, zip(*rows, strict=True))))
    _print_row("CartPole-v1", ["", speed.env_steps(gym.make("CartPole-v1"), args.seconds)])


def _print_row(name: str, cells: Sequence[str | float]) -> None:
    texts = (f"{cell:>16}" if isinstance(cell, str) else f"{cell:16,.0f}" for cell in cells)
    print(f"{name:18}{''.join(texts)}", flush=True)
