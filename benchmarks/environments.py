"""The speed of all three worlds and of each form of observation, beside CartPole.

Rates are in CPU time, and for grid games they are geometric means over the paper's 28.
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median

import gymnasium as gym
import numpy as np

from edsgym import games
from edsgym.envs import speed
from edsgym.registry import env_id

BATCH, SMALL_BATCH, LARGE_BATCH = 256, 8, 1024
BOXOBAN_STEPS = 120  # the usual limit of its episodes
FORMS = {
    "planes": {},
    "planes, copy=False": {"copy": False},
    "planes, radius=5": {"radius": 5},
    **{form: {"observation": form} for form in ("symbolic", "pixels", "sparse", "inputs")},
}
GYMNAX = ("Asterix", "Breakout", "Freeway", "SpaceInvaders")
MINATAR = ("Asterix", "Breakout", "Freeway", "Seaquest", "SpaceInvaders")


def envpool_steps() -> float:
    import envpool

    envs = envpool.make_gymnasium("MiniGrid-DoorKey-8x8-v0", num_envs=BATCH, num_threads=1)
    envs.reset()
    batches = np.random.default_rng(0).integers(envs.action_space.n, size=(199, BATCH))
    return speed.batch_steps(envs, batches, 2, time.perf_counter)


def gymnax_steps(name: str) -> float:
    """Each batch is one compiled call from Python, as ours is. JAX's threads all count."""
    import gymnax
    import jax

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


def vector_steps(name: str, count: int, seconds: float, **settings) -> float:
    return speed.vector_steps(gym.make_vec(env_id(name), count, **settings), seconds)


def wall_seconds(name: str, threads: int, seconds: float) -> float:
    """The median of five turns of a large batch, with the same moves for any number of threads."""
    envs = gym.make_vec(env_id(name), LARGE_BATCH, threads=threads)
    batches = np.random.default_rng(0).integers(
        envs.single_action_space.n, size=(max(50, round(5000 * seconds)), LARGE_BATCH)
    )

    def duration() -> float:
        started = time.perf_counter()
        for actions in batches:
            envs.step(actions)
        return time.perf_counter() - started

    envs.reset(seed=0)
    duration()
    found = median(duration() for _ in range(5))
    envs.close()
    return found


def env_steps(names: Iterable[str], seconds: float) -> float:
    names = list(names)
    seconds = max(seconds, 10 * seconds / len(names))
    return geometric_mean(speed.env_steps(gym.make(name), seconds) for name in names)


def show(what: str, rate: float) -> None:
    print(f"{what:56}{rate:12,.0f}", flush=True)


def show_ours(seconds: float, boxoban: Path | None) -> None:
    show("CartPole-v1, env.step", env_steps(["CartPole-v1"], seconds))
    show("grid games, env.step", env_steps(map(env_id, games.NAMES), seconds))
    for form, settings in FORMS.items():
        rates = (vector_steps(name, BATCH, seconds, **settings) for name in games.NAMES)
        show(f"grid games, {BATCH} envs, {form}", geometric_mean(rates))
    rate = geometric_mean(vector_steps(name, SMALL_BATCH, seconds) for name in games.NAMES)
    show(f"grid games, {SMALL_BATCH} envs, planes: {1e6 / rate:.2f} microseconds a step", rate)
    mixed = {"game": games.NAMES, "observation": "symbolic"}
    show(f"all 28 in one batch of {BATCH}, symbolic", vector_steps("VGDL", BATCH, seconds, **mixed))
    if boxoban:
        puzzles = {"level": boxoban, "observation": "symbolic", "max_episode_steps": BOXOBAN_STEPS}
        rate = vector_steps("Sokoban", BATCH, 5 * seconds, **puzzles)
        show(f"Boxoban, {BATCH} envs, symbolic", rate)
    rates = (vector_steps(name, BATCH, seconds) for name in games.FOR_TWO)
    show(f"grid games for two, {BATCH} envs", geometric_mean(rates))
    for world in ("Territory", "Tennis"):
        show(f"{world}, env.step", env_steps([env_id(world)], seconds))
        show(f"{world}, {BATCH} envs", vector_steps(world, BATCH, 5 * seconds))


def show_peers(seconds: float) -> None:
    import minatar.gym

    minatar.gym.register_envs()
    door_key, five = "minigrid:MiniGrid-DoorKey-8x8-v0", (f"MinAtar/{x}-v1" for x in MINATAR)
    show("MiniGrid DoorKey-8x8, env.step", env_steps([door_key], seconds))
    show("MinAtar's five games, env.step", env_steps(five, seconds))
    show(f"envpool's DoorKey-8x8, {BATCH} envs on one thread", envpool_steps())
    show(f"Gymnax's four MinAtar games, {BATCH} envs", geometric_mean(map(gymnax_steps, GYMNAX)))


def show_threads(seconds: float) -> None:
    """They do not take turns, as a virtual machine may get its second core only under long load."""
    one, two = ({name: wall_seconds(name, n, seconds) for name in games.NAMES} for n in (1, 2))
    gains = {name: one[name] / two[name] for name in games.NAMES}
    worst, mean = min(gains, key=gains.__getitem__), geometric_mean(gains.values())
    lowest = f"lowest {gains[worst]:.2f}, in {worst}"
    print(f"two threads over one, {LARGE_BATCH:,} envs: {mean:.2f} times; {lowest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each game and row")
    parser.add_argument("--boxoban", type=Path, help="a file of Boxoban's levels")
    parser.add_argument(
        "--peers", action="store_true", help="also time envpool, gymnax, minatar and minigrid"
    )
    parser.add_argument(
        "--threads",
        choices=["too", "only", "no"],
        default="too",
        help="whether to time a second thread, which needs two idle cores",
    )
    args = parser.parse_args()
    if args.threads != "only":
        show_ours(args.seconds, args.boxoban)
    if args.threads != "no":
        show_threads(args.seconds)
    if args.peers:  # last, as their threads may go on running
        show_peers(args.seconds)


if __name__ == "__main__":
    main()
