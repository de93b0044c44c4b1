"""The speed of all three worlds, beside CartPole, MiniGrid, MinAtar, Gymnax and envpool.

Needs `pip install envpool gymnax minatar minigrid`, and an otherwise idle machine with two cores.
"""

import time
from collections.abc import Iterable
from statistics import geometric_mean, median

import envpool
import gymnasium as gym
import gymnax
import jax
import minatar.gym
import numpy as np

from edsgym import games
from edsgym.envs import speed
from edsgym.registry import env_id

SECONDS, BATCH, LARGE_BATCH = 0.2, 256, 1024
GYMNAX = ("Asterix", "Breakout", "Freeway", "SpaceInvaders")
MINATAR = ("Asterix", "Breakout", "Freeway", "Seaquest", "SpaceInvaders")


def envpool_steps() -> float:
    envs = envpool.make_gymnasium("MiniGrid-DoorKey-8x8-v0", num_envs=BATCH, num_threads=1)
    envs.reset()
    batches = np.random.default_rng(0).integers(envs.action_space.n, size=(199, BATCH))
    return speed.batch_steps(envs, batches, 2, time.perf_counter)


def gymnax_steps(name: str) -> float:
    """Each batch is one compiled call from Python, as ours is. JAX's threads all count."""
    env, params = gymnax.make(f"{name}-MinAtar")
    keys = jax.random.split(jax.random.key(0), BATCH)
    _, states = jax.vmap(env.reset, (0, None))(keys, params)
    batches = np.random.default_rng(0).integers(env.num_actions, size=(199, BATCH))

    @jax.jit
    @jax.vmap
    def step(key, state, action):
        key, now = jax.random.split(key)
        return key, *env.step(now, state, action, params)[:3]

    def work() -> int:
        nonlocal keys, states
        for actions in batches:
            keys, observations, states, _ = step(keys, states, actions)
            observations.block_until_ready()
        return batches.size

    return speed.rate(work, 1)


def vector_steps(name: str, count: int, seconds: float = SECONDS, **settings) -> float:
    envs = gym.make_vec(env_id(name), count, **settings)
    rate = speed.vector_steps(envs, seconds, time.perf_counter)
    envs.close()
    return rate


def second_thread_gain() -> float:
    return geometric_mean(
        vector_steps(name, LARGE_BATCH, 0.02, threads=2) / vector_steps(name, LARGE_BATCH, 0.02)
        for name in games.NAMES
    )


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

    for form in ("planes", "sparse"):
        rates = (vector_steps(name, BATCH, observation=form) for name in games.NAMES)
        show(f"grid games, {BATCH} envs, {form}", geometric_mean(rates))
    for_two = ("Gemrush", "Relay", "Sheepdogs", "Shootout")
    show(
        f"grid games for two, {BATCH} envs", geometric_mean(vector_steps(n, BATCH) for n in for_two)
    )
    for world in ("Territory", "Tennis"):
        show(f"{world}, {BATCH} envs", vector_steps(world, BATCH, 1))
    show(f"envpool's DoorKey-8x8, {BATCH} envs on one thread", envpool_steps())
    show(f"Gymnax's four MinAtar games, {BATCH} envs", geometric_mean(map(gymnax_steps, GYMNAX)))
    gains = [round(second_thread_gain(), 2) for _ in range(5)]
    print(f"two threads over one, {LARGE_BATCH:,} envs: median {median(gains)} of {gains}")


if __name__ == "__main__":
    main()
