"""Tennis on one core, in CPU time beside CartPole-v1; and scripted matches beside the tour's."""

import itertools
import time

import gymnasium as gym
import numpy as np
import pandas as pd

from edsgym.agents import cases
from edsgym.envs import speed
from edsgym.envs.tennis import STYLES, Order, Record, TennisState, play

SECONDS = 2
TOUR = [63.8, 9.1, 3.3, 64.1, 4.75, 15.1, 8.3]  # men at the Australian Open, 2020 and 2021
TOLERANCE = [5, 3, 2, 4, 1, 4, 0.7]


def frames(which: int) -> float:
    """Scripted sets, with their decisions. 0 counts all frames, and 1 those of a ball in play."""
    seeds = itertools.count()

    def work() -> int:
        match = TennisState("set", seed := next(seeds))
        match.run_scripts(seed % 4, seed // 4 % 4)
        return match.frames[which]

    return speed.rate(work, SECONDS)


def decision_times() -> tuple[int, np.ndarray]:
    """At its hardest: 100,000 different cases on one bucket, all seen against this opponent."""
    base, random = cases.CaseBase(), np.random.default_rng(0)
    low, high = [-5, -15, -5, 3, -4, -11, -4, 3], [5, -3, 5, 15, 4, -3, 4, 11]
    for *situation, x, y in random.uniform(low, high, (100_000, 8)).tolist():
        base.learn("return", tuple(situation), Order(target=(x, y)), opponent="Grinder")
    observations = []
    play("Attacker", "Grinder", "match", watcher=lambda seen, _: observations.append(seen))
    player, times = cases.CaseBased(base, opponent="Grinder", seed=0), []
    for observation in [each for each in observations if each[4]] * 3:
        started = time.process_time()
        player.predict(observation)
        times.append(time.process_time() - started)
    return base.buckets["return"].size, 1000 * np.array(times)


def main() -> None:
    rates = {
        "CartPole-v1, steps": speed.env_steps(gym.make("CartPole-v1"), SECONDS),
        "engine, all frames": frames(0),
        "engine, counting only frames with the ball in play": frames(1),
        "planner's loop, decisions": speed.planner_loop(TennisState("set"), SECONDS),
        "eds/Tennis-v0, steps": speed.env_steps(gym.make("eds/Tennis-v0"), SECONDS),
        "256 of them, steps": speed.vector_steps(gym.make_vec("eds/Tennis-v0", 256), SECONDS),
    }
    for name, rate in rates.items():
        print(f"{name:52} {rate:12,.0f} a second")
    edges, times = decision_times()
    median, slow = np.percentile(times, [50, 99])
    print(f"a decision among {edges:,} cases: median {median:.2f} ms, 99% within {slow:.2f} ms\n")

    pairs = list(itertools.product(STYLES, STYLES))
    records = {
        pair: Record.joined(play(*pair, seed=10**6 + 100 * number + n) for n in range(20))
        for number, pair in enumerate(pairs)
    }
    whole = Record.joined(records.values())
    table = pd.DataFrame({"all pairings": whole.statistics()}).assign(tour=TOUR, within=TOLERANCE)
    table = table.assign(**{style: records[style, style].statistics() for style in STYLES})
    print(f"{len(whole.points):,} points\n{table.round(2).to_string()}")


if __name__ == "__main__":
    main()
