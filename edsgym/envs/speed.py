"""Measuring steps a second. Actions are random, and drawn before the clock starts."""

import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Model
from edsgym._core.search.planners import PlannerLoop


def rate(
    work: Callable[[], int], seconds: float, clock: Callable[[], float] = time.process_time
) -> float:
    """What `work` counts, per second, after one call to warm up."""
    work()
    count, started = 0, clock()
    while (elapsed := clock() - started) < seconds:
        count += work()
    return count / elapsed


def planner_loop(opening: Model, seconds: float) -> float:
    loop = PlannerLoop(opening)
    return rate(lambda: loop.run(1000), seconds)


def env_steps(env: gym.Env[Any, Any], seconds: float) -> float:
    """Time steps, with their observations and the resets that the episodes need."""
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(1999)]

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return rate(work, seconds)


def vector_steps(
    envs: gym.vector.VectorEnv[Any, Any, Any],
    seconds: float,
    clock: Callable[[], float] = time.process_time,
) -> float:
    envs.reset(seed=0)
    envs.action_space.seed(0)
    batches = np.array([envs.action_space.sample() for _ in range(199)])
    return batch_steps(envs, batches, seconds, clock)


def batch_steps(
    envs: Any, batches: NDArray[Any], seconds: float, clock: Callable[[], float]
) -> float:
    """Time anything whose `step` takes one of those batches of actions."""

    def work() -> int:
        for actions in batches:
            envs.step(actions)
        return len(batches) * len(batches[0])

    return rate(work, seconds, clock)
