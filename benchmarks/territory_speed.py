"""Territory's speed in CPU time on one core, beside CartPole-v1.

python benchmarks/territory_speed.py
"""

import itertools

import gymnasium as gym
import numpy as np

from edsgym._core.territory.engine import settle
from edsgym.agents.swarm import Scripted, Swarm, play
from edsgym.envs.speed import env_steps, rate
from edsgym.envs.territory import Board, State


def engine_rate():
    """Replays real wars, one call of `State.step` from Python for each turn."""
    sides, games = [Swarm(), Scripted()], []
    for seed in range(50):
        states = play(State(Board(seed)), sides)
        turns = [np.array([p.act(state, n) for n, p in enumerate(sides)]) for state in states[:-1]]
        games.append((states[0], turns))

    def replay():
        for start, turns in games:
            state = start.copy()
            for actions in turns:
                state.step(actions)
        return sum(len(turns) for _, turns in games)

    return rate(replay, 1)


def game_ms(players):
    seeds, sides = itertools.count(), [Swarm(), Scripted()] * (players // 2)
    return 1000 / rate(lambda: bool(play(State(Board(next(seeds), players)), sides)), 1)


def negotiation(units, most_needed):
    """As many targets as units, random scores, and needs drawn from 1 to `most_needed` units."""
    rng = np.random.default_rng(units)
    problems = [
        (
            rng.random((units, units)),
            [1] * units,
            rng.integers(most_needed, size=units) + 1,
            [-1] * units,
        )
        for _ in range(5)
    ]
    rounds = max(settle(*problem, 1, True, True)[1] for problem in problems)
    solved = rate(lambda: len([settle(*each, 1, True, True) for each in problems]), 0.5)
    return 1000 / solved, rounds


def main():
    print(f"CartPole-v1: {env_steps(gym.make('CartPole-v1'), 1):,.0f} steps/s")
    print(f"engine: {engine_rate():,.0f} duel turns/s")
    steps = env_steps(gym.make("eds/Territory-v0"), 1)
    print(f"eds/Territory-v0 against Scripted: {steps:,.0f} steps/s")
    for players in (2, 14):
        print(f"a game of {players}, Swarm and Scripted, with its map: {game_ms(players):.2f} ms")
    sizes = [125, 250, 500, 1000, 2000]
    for most_needed in (5, 100):
        print(f"negotiation, where a target needs up to {most_needed} units:")
        times, rounds = zip(*(negotiation(units, most_needed) for units in sizes), strict=True)
        for units, ms, most in zip(sizes, times, rounds, strict=True):
            print(f"  {units} units: {ms:.2f} ms, {1e6 * ms / units**2:.1f} ns / N², {most} rounds")
        print(f"  time grows as N to the {np.polyfit(np.log(sizes), np.log(times), 1)[0]:.2f}")


if __name__ == "__main__":
    main()
