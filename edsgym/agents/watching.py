"""Watching an agent in a notebook."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import gymnasium as gym

if TYPE_CHECKING:
    from edsgym.render import Animation


def watch(agent: Any, env: gym.Env[Any, Any], seed: int | None = None) -> "Animation":
    """One episode of anything with `predict`, as an animation that a notebook displays."""
    from edsgym.render import Animation

    if env.render_mode != "rgb_array":
        raise ValueError('make the environment with render_mode="rgb_array" to watch it')

    def frames() -> Iterator[Any]:
        observation, _ = env.reset(seed=seed)
        yield env.render()
        terminated = truncated = False
        while not (terminated or truncated):
            observation, _, terminated, truncated, _ = env.step(agent.predict(observation)[0])
            yield env.render()

    return Animation(frames(), env.metadata.get("render_fps", 15))
