"""Let an agent play, and print how each episode ends."""

import argparse
import itertools
import sys
from pathlib import Path

from tqdm import tqdm

from edsgym import agents
from edsgym.agents.roster import proper_name
from edsgym.cli import options
from edsgym.envs.grid import GridEnv
from edsgym.vgdl import State


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", default="OLETSExpSc", help="(default: %(default)s)")
    parser.add_argument(
        "--level", type=options.level, nargs="+", default=[0], help="indices or files (default: 0)"
    )
    parser.add_argument(
        "--episodes", type=options.positive, default=1, help="on each level (default: 1)"
    )
    options.add_budget(parser)
    parser.add_argument(
        "--gif",
        type=options.gif_path,
        metavar="FILE",
        help="draw the episode; several are numbered NAME-1.gif, NAME-2.gif, ...",
    )
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    game, name = options.chosen_game(args), proper_name(args.agent)
    env = GridEnv(game, args.level)
    agent = agents.make(name, env, steps=args.steps, ms=args.ms, seed=args.seed)
    total, wins, score = len(args.level) * args.episodes, 0, 0.0
    levels = itertools.chain.from_iterable(
        itertools.repeat(level, args.episodes) for level in args.level
    )
    for number, level in enumerate(levels, 1):
        seed = args.seed % 2**64 if number == 1 else None
        observation, info = env.reset(seed=seed, options={"level": level})
        states = [env.clone_state()]
        with tqdm(
            desc=f"Episode {number} of {total}",
            total=game.longest_episode,
            unit="tick",
            leave=False,
            disable=args.quiet,
        ) as bar:
            while "outcome" not in info:
                observation, *_, info = env.step(agent.predict(observation)[0])
                if args.gif:
                    states.append(env.clone_state())
                bar.update()
        wins += info["outcome"] == "win"
        score += info["score"]
        print(
            f"{game.name}, level {level}, {name}, episode {number}: "
            f"{info['outcome']}, score {info['score']:.12g}, {info['tick']} ticks",
            flush=True,
        )
        if args.gif:
            _draw(
                states, args.gif.with_stem(f"{args.gif.stem}-{number}") if total > 1 else args.gif
            )
    if total > 1:
        print(f"Won {wins} of {total}, mean score {score / total:.2f}")


def _draw(states: list[State], path: Path) -> None:
    from edsgym import render

    render.save_gif(map(render.Painter(states[0].game).frame, states), path)
    print(f"Wrote {path}", file=sys.stderr)
