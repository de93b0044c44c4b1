"""How time and memory grow in Territory and Tennis, and that long runs leave no memory behind.

python benchmarks/scaling_worlds.py  # times are CPU time; memory is read from Linux's /proc
"""

import functools
import itertools
import mmap
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import gymnasium as gym
import numpy as np

from edsgym.agents import cases
from edsgym.agents.swarm import Scripted, Swarm, play
from edsgym.envs import tennis
from edsgym.envs.speed import rate
from edsgym.envs.territory import Board, State, observe

SECONDS = 0.2
EPISODES = 10_000
Figures = dict[str, float]


def resident_kb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1024


def kb_each(make: Callable[[], object], count: int, kept: list[object]) -> float:
    """What is made goes on being `kept`, or the next measure would reuse its memory unseen."""
    before = resident_kb()
    kept += [make() for _ in range(count)]
    return (resident_kb() - before) / count


def microseconds(work: Callable[..., object], jobs: list[tuple]) -> float:
    return 1e6 / rate(lambda: len([work(*job) for job in jobs]), SECONDS)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def territory(radius: int) -> Figures:
    """On every position of ten duels of Swarm and Scripted."""
    sides, seeds = [Swarm(), Scripted()], itertools.count()

    def duel() -> list[State]:
        return play(State(Board(next(seeds), radius=radius)), sides)

    states = [state for _ in range(10) for state in duel()[:-1]]
    kept: list[object] = []
    memory = {
        "a position, kB": kb_each(states[0].copy, 5000, kept),
        "a map after a duel, kB": kb_each(lambda: duel()[-1], 200, kept),
    }
    turns = [(each, np.array([p.act(each, n) for n, p in enumerate(sides)])) for each in states]
    seen = [(state, 0) for state in states]
    return {
        "cells": 3 * radius * (radius + 1) + 1,
        "a new map, µs": microseconds(Board, [(seed, 2, radius) for seed in range(50)]),
        "a copy, µs": microseconds(State.copy, [(state,) for state in states]),
        "a copy and a turn, µs": microseconds(lambda state, act: state.copy().step(act), turns),
        "an observation, µs": microseconds(observe, seen),
        "a Swarm move, µs": microseconds(sides[0].act, seen),
        "a whole duel on a new map, µs": microseconds(duel, [()] * 10),
    } | memory


def case_base(count: int) -> Figures:
    """At its hardest: all different, on one bucket, and seen against the opponent."""
    low, high = [-5, -15, -5, 3, -4, -11, -4, 3], [5, -3, 5, 15, 4, -3, 4, 11]
    rows, base = np.random.default_rng(0).uniform(low, high, (count, 8)), cases.CaseBase()

    def learn() -> None:
        for *situation, x, y in map(np.ndarray.tolist, rows):
            base.learn("return", tuple(situation), tennis.Order(target=(x, y)), opponent="Grinder")

    before = resident_kb()
    figures = {"cases": count, "learning all, ms": 1000 * seconds(learn)}
    memory = (resident_kb() - before) / 1024
    seen = []
    tennis.play("Attacker", "Grinder", watcher=lambda observation, _: seen.append(observation))
    returns = [(each,) for each in seen if tennis.Sight(each).decision == "return"]
    avatar = cases.CaseBased(base, opponent="Grinder", seed=0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "avatar.cases")
        return figures | {
            "a decision, µs": microseconds(avatar.predict, returns),
            "saving, ms": 1000 * seconds(functools.partial(cases.save, base, path)),
            "loading, ms": 1000 * seconds(functools.partial(cases.load, path)),
            "in memory, MB": memory,
            "on disk, MB": path.stat().st_size / 2**20,
        }


def long_run(name: str) -> str:
    env, steps, readings = gym.make(name), 0, []
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = itertools.cycle([env.action_space.sample() for _ in range(1999)])
    for episode in range(1, EPISODES + 1):
        info = env.reset()[1]
        while "outcome" not in info:
            info = env.step(next(actions))[-1]
            steps += 1
        if episode in (100, 1000, EPISODES):
            readings.append(f"{resident_kb() / 1024:.2f} MB after {episode:,} episodes")
    return f"{name}, {steps:,} steps: {', '.join(readings)}"


def main() -> None:
    # Each in a new process, where no memory that was freed can hide what is taken.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for measure, sizes in ((territory, (4, 14)), (case_base, (10_000, 100_000))):
            small, large = pool.map(measure, sizes)
            for name, figure in small.items():
                print(
                    f"{name:32}{figure:12,.2f}{large[name]:12,.2f}{large[name] / figure:8.1f} times"
                )
            print()
        print(*pool.map(long_run, ["eds/Territory-v0", "eds/Tennis-v0"]), sep="\n")


if __name__ == "__main__":
    main()
