"""Let an agent play, and print how each episode ends."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from edsgym import agents
from edsgym.agents.named import proper_name
from edsgym.cli import options
from edsgym.envs.recording import Recording, setup_env
from edsgym.players import adapt


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", help="a name from `edsgym list` (default: the world's own)")
    parser.add_argument("--level", type=options.level, nargs="+", help=options.LEVEL_HELP)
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
    parser.add_argument(
        "--voices", action="store_true", help="with --gif, draw each voice's opinion under the game"
    )
    parser.add_argument(
        "--log", type=options.log_path, metavar="FILE", help="write it as GVGAI's action log"
    )
    options.add_opponent(parser)
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    game = options.chosen_game(args)
    name = proper_name(args.agent or game.default_agent)
    setups = options.setups(game, args.level, args)
    if args.log and not game.has_action_logs:
        raise ValueError(f"GVGAI's action logs are for grid games for one, not {game.name}")
    if args.voices and not (args.gif and game.players == 1):
        raise ValueError("--voices needs --gif, and a game for one")
    total, wins, score = len(setups) * args.episodes, 0, 0.0
    for number in range(1, total + 1):
        label, setup = setups[(number - 1) // args.episodes]
        seed = (args.seed + number - 1) % 2**64
        env, episode, opinions = setup_env(game, setup), Recording(game, setup, seed), []
        player = agents.make(name, env, steps=args.steps, ms=args.ms, seed=seed)
        if rival := setup.get("rival"):
            episode.seat_rival(env, adapt(rival, player.budget, ~seed))
        for _ in tqdm(
            episode.play(env, player),
            desc=f"Episode {number} of {total}",
            total=game.longest_episode,
            unit="tick",
            leave=False,
            disable=args.quiet,
        ):
            if args.voices:
                opinions.append(player.opinion)
        info = episode.info
        wins += info["outcome"] == "win"
        score += info["score"]
        print(
            f"{game.name}, {game.level_word} {label}, {name}, episode {number}: "
            f"{info['outcome']}, score {info['score']:.12g}, {info['tick']} ticks",
            flush=True,
        )
        if args.gif:
            from edsgym.render import save_gif
            from edsgym.render.voices import with_voices

            path = _numbered(args.gif, number, total)
            frames = episode.film()
            if args.voices:
                frames = with_voices(frames, opinions, game.action_names)
            save_gif(frames, path, episode.fps)
            print(f"Wrote {path}", file=sys.stderr)
        if args.log:
            env.game.save_log(path := _numbered(args.log, number, total), seed, episode.moves)
            print(f"Wrote {path}", file=sys.stderr)
    if total > 1:
        print(f"Won {wins} of {total}, mean score {score / total:.2f}")


def _numbered(path: Path, number: int, total: int) -> Path:
    return path.with_stem(f"{path.stem}-{number}") if total > 1 else path
