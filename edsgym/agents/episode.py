"""Playing one episode."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import gymnasium as gym

if TYPE_CHECKING:
    from edsgym.render import Animation


def steps_of(agent: Any, env: gym.Env[Any, Any], seed: int | None) -> Iterator[None]:
    """Let anything with `predict` play an episode, pausing after the reset and each step."""
    observation, _ = env.reset(seed=seed)
    terminated = truncated = False
    yield
    while not (terminated or truncated):
        observation, _, terminated, truncated, _ = env.step(agent.predict(observation)[0])
        yield


def watch(agent: Any, env: gym.Env[Any, Any], seed: int | None = None) -> "Animation":
    """One episode of anything with `predict`, as an animation that a notebook displays."""
    from edsgym.render import Animation

    if not hasattr(agent, "predict"):
        raise TypeError(f"watch takes an agent from agents.make, or a trained model, not {agent!r}")
    if not isinstance(env, gym.Env):
        raise TypeError(f"watch takes one Gymnasium environment, not {env!r}")
    if env.render_mode != "rgb_array":
        raise ValueError('make the environment with render_mode="rgb_array" to watch it')
    frames: Iterator[Any] = (env.render() for _ in steps_of(agent, env, seed))
    return Animation(frames, env.metadata.get("render_fps", 15))
