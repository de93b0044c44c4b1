"""Let an agent play, and print how each episode ends."""

import argparse
import contextlib
import itertools
import sys

from tqdm import tqdm

from edsgym import agents
from edsgym.cli import options
from edsgym.envs.recording import STOPPED, Recording, seeds_of, setup_env
from edsgym.fingerprint import Fingerprint
from edsgym.players import Entrant, adapt
from edsgym.tournament.referee import Original, Seated


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("--agent", help=f"{options.AGENT_HELP} (default: the world's own)")
    parser.add_argument("--level", type=options.level, nargs="+", help=options.LEVEL_HELP)
    parser.add_argument(
        "--episodes", type=options.positive, default=1, help="on each level (default: 1)"
    )
    options.add_budget(parser)
    options.add_gifs(parser, "episode")
    parser.add_argument(
        "--voices", action="store_true", help="with --gif, draw each voice's opinion under the game"
    )
    parser.add_argument(
        "--log", type=options.log_path, metavar="FILE", help="write it as GVGAI's action log"
    )
    options.add_trace(parser)
    options.add_opponent(parser)
    options.add_quiet(parser)


def run(args: argparse.Namespace) -> None:
    game = options.chosen_game(args)
    name = Entrant.of(text := args.agent or game.match_part.default_agent).name
    chosen, budget = options.player(text, game.name, args)
    setups = options.setups(game, args.level, args)
    if args.log:
        options.expect_action_logs(game)
    if args.voices and not args.gif:
        raise ValueError("--voices needs --gif")
    rival = setups[0][1].get("rival") and options.player(
        args.opponent or setups[0][1]["rival"], game.name, args
    )
    own, theirs = (Original.of(Fingerprint(each)) for each in (chosen, rival and rival[0]))
    seeded = contextlib.ExitStack()
    word = "level" if rival else game.match_part.level_word
    total, wins, score = len(setups) * args.episodes, 0, 0.0
    for number in range(1, total + 1):
        label, setup = setups[(number - 1) // args.episodes]
        seed = (args.seed + number - 1) % 2**64
        env, episode, opinions = setup_env(game, setup), Recording(game, setup, seed), []
        env.history = [] if args.trace else None
        own_seed, rival_seed = seeds_of(seed)
        seeded.close()
        player = agents.Agent(Seated(own, budget, own_seed).fresh(seeded), env, budget, own_seed)
        if rival:
            other = Seated(theirs, rival[1], rival_seed).fresh(seeded)
            episode.seat_rival(env, adapt(other, rival[1], rival_seed))
        for _ in tqdm(
            itertools.islice(episode.play(env, player), 1, None),
            desc=f"Episode {number} of {total}",
            total=game.longest_episode,
            unit="tick",
            leave=False,
            disable=args.quiet or args.trace,
        ):
            if env.history:
                options.print_trace(game, env.history)
                env.history.clear()
            if args.voices:
                opinions.append(player.as_player().explanation())
        info = episode.info
        wins += info["outcome"] == "win"
        score += info["score"]
        print(
            f"{game.name}, {word} {label}, {name}, episode {number}: "
            f"{info['outcome']}, score {info['score']:.12g}, {info['tick']} ticks"
            + f" ({info.get('cause')})"
            * (info["outcome"] == STOPPED),
            flush=True,
        )
        if args.gif:
            path = options.numbered(args.gif, number, total)
            episode.save_gif(path, opinions if args.voices else None)
            print(f"Wrote {path}", file=sys.stderr)
        if args.log:
            env.game.match_part.save_log(
                path := options.numbered(args.log, number, total), seed, episode.moves
            )
            print(f"Wrote {path}", file=sys.stderr)
    seeded.close()
    if total > 1:
        print(f"Won {wins} of {total}, mean score {score / total:.2f}")
