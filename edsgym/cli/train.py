"""Train a small network, which then plays as an agent or an opponent."""

import argparse
import shlex
import sys
from pathlib import Path

from edsgym.cli import options
from edsgym.players import Entrant


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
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
        "--teacher", help="an agent to learn from, or `search` for PUCT with the network itself"
    )
    parser.add_argument("--opponent", help="in the other seats (default: itself, and past selves)")
    parser.add_argument("--init", type=Path, metavar="FILE", help="a network to go on from")
    options.add_seed(parser)
    parser.add_argument("--device", default="cpu", help="Torch's, for the updates (default: cpu)")
    parser.add_argument(
        "--workers", type=int, default=-1, help="threads for the teacher (default: every core)"
    )
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    from edsgym.learning import Trainer

    game, opponent = options.with_levels(options.chosen_game(args), args.level)
    teacher = args.teacher and Entrant.of(args.teacher).loaded(game.name)
    if args.opponent:
        opponent = Entrant.of(args.opponent).loaded(game.name)
    trainer = Trainer(
        game,
        seconds=args.seconds,
        timesteps=args.timesteps,
        teacher=teacher,
        opponent=opponent,
        init=args.init,
        out=(out := args.out or Path(f"{game.name.lower()}.net")),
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
    print(f"{game.name}: {trainer.curve.summary()}")
    print(f"Wrote {out}, and its curve and logs in {folder}")
    print(f"To play it, give `edsgym run` --agent {shlex.quote(str(out))}")
