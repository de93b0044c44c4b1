"""The speed of all three worlds, beside CartPole, MiniGrid, MinAtar and envpool.

Needs `pip install envpool minatar minigrid`, and an otherwise idle machine with two cores.
"""

import time
from collections.abc import Iterable
from statistics import geometric_mean

import envpool
import gymnasium as gym
import minatar.gym
import numpy as np

from edsgym import games
from edsgym.envs import speed
from edsgym.registry import env_id

SECONDS, BATCH, LARGE_BATCH = 0.3, 64, 4096
MINATAR = ("Asterix", "Breakout", "Freeway", "Seaquest", "SpaceInvaders")


def envpool_steps() -> float:
    envs = envpool.make_gymnasium("MiniGrid-DoorKey-8x8-v0", num_envs=BATCH, num_threads=1)
    envs.reset()
    batches = np.random.default_rng(0).integers(envs.action_space.n, size=(199, BATCH))

    def work() -> int:
        for actions in batches:
            envs.step(actions)
        return batches.size

    return speed.rate(work, 2, time.perf_counter)


def vector_steps(name: str, count: int, threads: int) -> float:
    envs = gym.make_vec(env_id(name), count, threads=threads)
    rate = speed.vector_steps(envs, SECONDS, time.perf_counter)
    envs.close()
    return rate


def env_steps(names: Iterable[str]) -> float:
    names = list(names)
    seconds = max(SECONDS, 2 / len(names))
    return geometric_mean(speed.env_steps(gym.make(name), seconds) for name in names)


def show(what: str, rate: float) -> None:
    print(f"{what:56}{rate:12,.0f}", flush=True)


def main() -> None:
    minatar.gym.register_envs()
    openings = [games.load(name).start() for name in games.NAMES]
    show(
        "grid games, planner's loop",
        geometric_mean(speed.planner_loop(s, SECONDS) for s in openings),
    )
    show("grid games, env.step", env_steps(map(env_id, games.NAMES)))
    for world in ("Territory", "Tennis"):
        show(f"{world}, env.step", env_steps([env_id(world)]))
    show("CartPole-v1, env.step", env_steps(["CartPole-v1"]))
    show("MiniGrid DoorKey-8x8, env.step", env_steps(["minigrid:MiniGrid-DoorKey-8x8-v0"]))
    show("MinAtar's five games, env.step", env_steps(f"MinAtar/{name}-v1" for name in MINATAR))

    batched = geometric_mean(vector_steps(name, BATCH, 1) for name in games.NAMES)
    show(f"grid games, {BATCH} envs", batched)
    show(f"Tennis, {BATCH} envs", speed.vector_steps(gym.make_vec(env_id("Tennis"), BATCH), 2))
    show(f"envpool's DoorKey-8x8, {BATCH} envs on one thread", envpool_steps())
    pairs = [[vector_steps(name, LARGE_BATCH, n) for n in (1, 2)] for name in games.NAMES]
    for threads, rates in enumerate(zip(*pairs, strict=True), 1):
        show(f"grid games, {LARGE_BATCH:,} envs on {threads} of 2 cores", geometric_mean(rates))


if __name__ == "__main__":
    main()
