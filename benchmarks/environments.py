"""The environments' speed with observations, beside CartPole and envpool, and on two threads.

Needs `pip install envpool`, and an otherwise idle machine with two cores.
"""

import time
from statistics import geometric_mean

import envpool
import gymnasium as gym
import numpy as np

from edsgym import games
from edsgym.envs import speed
from edsgym.envs.registration import env_id

SECONDS, BATCH, LARGE_BATCH = 0.3, 64, 4096


def envpool_steps() -> float:
    envs = envpool.make_gymnasium("MiniGrid-DoorKey-8x8-v0", num_envs=BATCH, num_threads=1)
    envs.reset()
    batches = np.random.default_rng(0).integers(envs.action_space.n, size=(199, BATCH))

    def work() -> int:
        for actions in batches:
            envs.step(actions)
        return batches.size

    return speed.rate(work, 10 * SECONDS, time.perf_counter)


def vector_steps(name: str, count: int, threads: int) -> float:
    envs = gym.make_vec(env_id(name), count, threads=threads)
    rate = speed.vector_steps(envs, SECONDS, time.perf_counter)
    envs.close()
    return rate


def main() -> None:
    cartpole = speed.env_steps(gym.make("CartPole-v1"), 10 * SECONDS)
    single = geometric_mean(
        speed.env_steps(gym.make(env_id(name)), SECONDS) for name in games.NAMES
    )
    print(f"env.step: {single:,.0f}; CartPole-v1: {cartpole:,.0f}; {single / cartpole:.2f} times")

    rival, batch = envpool_steps(), geometric_mean(vector_steps(n, BATCH, 1) for n in games.NAMES)
    print(
        f"{BATCH} envs: {batch:,.0f}; envpool DoorKey-8x8: {rival:,.0f}; {batch / rival:.2f} times"
    )

    pairs = [[vector_steps(name, LARGE_BATCH, n) for n in (1, 2)] for name in games.NAMES]
    one, two = map(geometric_mean, zip(*pairs, strict=True))
    print(f"{LARGE_BATCH} envs: one thread {one:,.0f}; two {two:,.0f}; {two / one:.2f} times")


if __name__ == "__main__":
    main()
