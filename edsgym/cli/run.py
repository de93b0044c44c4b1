"""Let an agent play, and print how each episode ends."""

import argparse
import functools
import sys
from collections.abc import Callable
from contextlib import ExitStack

from tqdm import tqdm

from edsgym.cli import options
from edsgym.episode import Episode
from edsgym.game import Game
from edsgym.players import Entrant, Player
from edsgym.playing import runner_of, seed_in_order
from edsgym.runner import Runner
from edsgym.tournament.entrants import Contestant

Maker = Callable[[int, ExitStack], Player]  # from a seed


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
        "--html", type=options.html_path, metavar="FILE", help="write a page that plays it back"
    )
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
    setups = options.setups(game, args.level, args)
    if args.log:
        options.expect_action_logs(game)
    if args.voices and not args.gif:
        raise ValueError("--voices needs --gif")
    agent = _entered(text, game, args)
    rival = _entered(args.opponent or setups[0].rival, game, args) if setups[0].rival else None
    word = "level" if rival else game.match_part.level_word
    total, wins, points = len(setups) * args.episodes, 0, 0.0
    for number in range(1, total + 1):
        setup, seed = setups[(number - 1) // args.episodes], (args.seed + number - 1) % 2**64
        with ExitStack() as until:
            others = rival and functools.partial(_rival, rival, seed, until)
            runner = runner_of(game, setup, agent(seed, until), others)
            episode = _shown(runner, seed, f"Episode {number} of {total}", args)
        outcome, score = episode.outcomes[setup.seat], episode.scores[setup.seat]
        wins, points = wins + (outcome == "win"), points + score
        print(
            f"{game.name}, {word} {setup.label}, {name}, episode {number}: "
            f"{outcome or 'stopped'}, score {score:.12g}, {episode.states[-1].tick} ticks"
            + f" ({episode.stopped})"
            * bool(episode.stopped),
            flush=True,
        )
        if args.gif:
            path = options.numbered(args.gif, number, total)
            episode.save_gif(path, setup.seat if args.voices else None)
            print(f"Wrote {path}", file=sys.stderr)
        if args.html:
            episode.save(path := options.numbered(args.html, number, total))
            print(f"Wrote {path}", file=sys.stderr)
        if args.log:
            path = options.numbered(args.log, number, total)
            episode.game.match_part.save_log(path, seed, runner.moves[setup.seat])
            print(f"Wrote {path}", file=sys.stderr)
    if total > 1:
        print(f"Won {wins} of {total}, mean score {points / total:.2f}")


def _entered(text: str, game: Game, args: argparse.Namespace) -> Maker:
    """What makes a player as a tournament does, so that a row's seed repeats its game."""
    player, budget = options.player(text, game.name, args)
    contestant = Contestant(player)

    def make(seed: int, until: ExitStack) -> Player:
        fresh = contestant.fresh(budget, seed, until)
        fresh.configure(fresh.budget or budget, None, Entrant.of(text).name)
        return fresh

    return make


def _rival(make: Maker, seed: int, until: ExitStack, order: int) -> Player:
    return make(seed_in_order(seed, order + 1), until)


def _shown(runner: Runner, seed: int, title: str, args: argparse.Namespace) -> Episode:
    """Play with a progress bar, or with a trace."""
    runner.keeps_states = bool(args.gif or args.html or args.trace)
    runner.explained = range(runner.game.players) if args.voices or args.html else ()
    total, hidden = runner.game.longest_episode, args.quiet or args.trace
    steps = tqdm(runner.steps(seed), title, total, leave=False, unit="tick", disable=hidden)
    for episode in steps:
        if args.trace and episode.actions:
            actions = dict(zip(episode.movers[-1], episode.actions[-1], strict=True))
            options.print_trace(runner.game, [(episode.states[-2], actions)])
    return episode
