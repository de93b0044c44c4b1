"""The cost of a new level for every episode: to start one, to a batch, and in memory.

The batch has 256 environments, random actions and episodes of up to 200 steps. Its baseline draws
from 64 levels of the same generator that are already compiled. The two are timed in turn.
"""

import argparse
import resource
import time
from statistics import geometric_mean, median

import gymnasium as gym

import edsgym
from edsgym import games
from edsgym.envs import speed
from edsgym.games import generators
from edsgym.registry import env_id

COUNT = 3000


def microseconds(name: str) -> tuple[float, float]:
    """To generate a level; and to reset an environment to one that it has never seen."""
    started = time.process_time()
    levels = [generators.generate(name, seed) for seed in range(COUNT)]
    generating = time.process_time() - started
    env = gym.make(env_id(name)).unwrapped
    started = time.process_time()
    for level in levels:
        env.reset(options={"level": level})
    return 1e6 * generating / COUNT, 1e6 * (time.process_time() - started) / COUNT


def batch_speeds(name: str) -> tuple[float, float]:
    known = [generators.generate(name, seed) for seed in range(64)]
    both = [
        gym.make_vec(env_id(name), 256, level=level, max_episode_steps=200)
        for level in (known, games.Generated())
    ]
    rounds = [[speed.vector_steps(envs, 0.3) for envs in both] for _ in range(3)]
    return median(each[0] for each in rounds), median(each[1] for each in rounds)


def memory(levels: int) -> None:
    envs = [gym.make(env_id(name), level=games.Generated()).unwrapped for name in generators.NAMES]
    for count in range(1, levels + 1):
        envs[count % len(envs)].reset()
        if count % (levels // 5) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{count:,} levels: at most {peak:.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=int, metavar="LEVELS", help="measure memory instead")
    if levels := parser.parse_args().memory:
        return memory(levels)
    print(
        f"edsgym {edsgym.__version__}: µs to generate and to start; steps a second, known and new"
    )
    rows = {}
    for name in generators.NAMES:
        rows[name] = *microseconds(name), *batch_speeds(name)
    rows["geometric mean"] = tuple(map(geometric_mean, zip(*rows.values(), strict=True)))
    for name, (generating, starting, known, new) in rows.items():
        print(
            f"{name:16}{generating:6.0f}{starting:6.0f}{known:12,.0f}{new:12,.0f}{new / known:6.0%}"
        )


if __name__ == "__main__":
    main()
