"""Train a small network, which then plays as an agent or an opponent."""

import argparse
import dataclasses
import re
import shlex
import sys
from pathlib import Path

from edsgym.cli import options
from edsgym.players import Entrant
from edsgym.players.network import OBJECTIVES
from edsgym.train_config import Config

_NOT_IN_FILE_NAMES = r'[<>:"/\\|?*]'  # on Windows; OpenSpiel's games have a colon


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("more", nargs="*", metavar="GAME", help="others for the same network")
    parser.add_argument(
        "--objective", choices=OBJECTIVES, default="win", help="what to play for (default: win)"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="(default: the game's name, .net)")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--seconds", type=float, help="CPU time, over all cores (default: 60)")
    budget.add_argument("--timesteps", type=options.positive, help="with which a seed repeats")
    parser.add_argument(
        "--level",
        type=options.level,
        nargs="+",
        help=f"{options.LEVEL_HELP} (default: all of the game's)",
    )
    parser.add_argument(
        "--test-level", type=options.level, nargs="+", help="held-out levels, for the curve"
    )
    parser.add_argument(
        "--teacher", help="an agent to learn from, or `search` for PUCT with the network itself"
    )
    parser.add_argument("--opponent", help="in the other seats (default: itself, and past selves)")
    parser.add_argument("--init", type=Path, metavar="FILE", help="a network to go on from")
    options.add_seed(parser)
    parser.add_argument("--device", default="cpu", help="Torch's, for the updates (default: cpu)")
    parser.add_argument("--workers", type=int, default=-1, help="threads (default: every core)")
    options.add_quiet(parser)
    _add_config(parser)


def _add_config(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("The settings of learning.Config")
    meanings = dict(re.findall(r"(?m)^ +(\w+): (.+)\.$", Config.__doc__ or ""))
    for field in dataclasses.fields(Config):
        usual, is_list = field.default, isinstance(field.default, tuple)
        group.add_argument(
            "--" + field.name.replace("_", "-"),
            type=int if is_list or field.type is int else float,
            nargs="+" if is_list else None,
            default=usual,
            metavar="N",
            help=meanings.get(field.name, "") + f" (default: {usual})" * (usual is not None),
        )


def run(args: argparse.Namespace) -> None:
    from edsgym.learning import Trainer

    names = [args.name] * bool(args.game and args.name) + args.more
    others = [argparse.Namespace(**vars(args) | {"name": each, "game": None}) for each in names]
    chosen = map(options.chosen_game, [args, *others])
    games, opponents = zip(*(options.with_levels(each, args.level) for each in chosen), strict=True)
    name, opponent = "-".join(game.name for game in games), opponents[0]
    teacher = args.teacher and Entrant.of(args.teacher).loaded(name)
    if args.opponent:
        opponent = Entrant.of(args.opponent).loaded(name)
    config = Config(**{each.name: vars(args)[each.name] for each in dataclasses.fields(Config)})
    trainer = Trainer(
        list(games),
        objective=args.objective,
        test_level=args.test_level,
        config=config,
        seconds=args.seconds,
        timesteps=args.timesteps,
        teacher=teacher,
        opponent=opponent,
        init=args.init,
        out=(out := args.out or Path(f"{re.sub(_NOT_IN_FILE_NAMES, '_', name.lower())}.net")),
        seed=args.seed,
        device=args.device,
        workers=args.workers,
        progress=not args.quiet,
    )
    assert trainer.run_folder
    try:
        trainer.run()
    except KeyboardInterrupt:
        folder = trainer.run_folder.folder
        print(f"\nThe run so far is in {folder}; the same command resumes.", file=sys.stderr)
        raise
    folder = trainer.run_folder.folder
    print(f"{name}: {trainer.curve.summary()}")
    print(f"Wrote {out}, and its curve and logs in {folder}")
    print(f"To play it, give `edsgym run` --agent {shlex.quote(str(out))}")
