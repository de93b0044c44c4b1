"""How well the planners keep a budget of time, and how much of the engine's speed they keep."""

import argparse
import itertools
import statistics
import time
from pathlib import Path

import numpy as np

from edsgym import agents, games
from edsgym.envs import speed
from edsgym.envs.grid import GridGame
from edsgym.envs.single import GameEnv
from edsgym.vgdl import Game


def timed_moves(name: str, game: Game, count: int, **budget: int) -> tuple[list[float], int]:
    """The CPU seconds of each call of `predict`, and the steps that all of them took."""
    env = GameEnv(game)
    agent = agents.make(name, env, seed=0, **budget)
    observation, _ = env.reset(seed=0)
    seconds, steps = [], 0
    for _ in range(count):
        started = time.thread_time()
        action, _ = agent.predict(observation)
        seconds.append(time.thread_time() - started)
        steps += agent.opinion.steps if agent.opinion else 0
        observation, _, ended, *_ = env.step(action)
        if ended:
            observation, _ = env.reset()
    return seconds, steps


def report_keeping(names: list[str], chosen: list[Game], moves: int, budget: int) -> None:
    pairs = itertools.product(names, chosen)
    ms = (
        np.array([each for pair in pairs for each in timed_moves(*pair, moves, ms=budget)[0]])
        * 1000
    )
    median, high = np.percentile(ms, [50, 99])
    print(
        f"{', '.join(names)}: {np.mean(ms <= budget):.2%} of {len(ms):,} moves within {budget} ms; "
        f"median {median:.2f}, 99th percentile {high:.2f}, longest {max(ms):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="GVGAI's games, instead of the built-in ones")
    parser.add_argument("--moves", type=int, default=6, help="timed, for each agent and game")
    args = parser.parse_args()
    chosen = games.select(games.NAMES, args.folder)

    for name in ("MCTS", "OLETS"):
        shares = {}
        for game in chosen:
            seconds, steps = timed_moves(name, game, 600, steps=2000)
            shares[game.name] = steps / sum(seconds) / speed.planner_loop(game.start(), 0.2)
        lowest = min(shares, key=shares.__getitem__)
        print(
            f"{name} at 2,000 steps a move: {statistics.geometric_mean(shares.values()):.0%} of "
            f"the planner's loop (geometric mean); lowest {shares[lowest]:.0%}, on {lowest}",
            flush=True,
        )

    searching = [
        name for name in GridGame.match_part.default_agents if name not in ("Random", "OSLA")
    ]
    if args.moves:
        report_keeping(searching, chosen, args.moves, 40)
        report_keeping(["Council"], chosen, 20 * args.moves, 4)


if __name__ == "__main__":
    main()
