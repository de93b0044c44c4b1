"""Playing one episode, and keeping what a replay needs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np

if TYPE_CHECKING:
    from edsgym.render import Animation


class Episode:
    """Starts at once. `info` is the latest step's, and `moves` are plain numbers or lists."""

    def __init__(self, env: gym.Env[Any, Any], seed: int | None) -> None:
        self.env = env
        self.observation, self.info = env.reset(seed=seed)
        self.moves: list[Any] = []

    def play(self, agent: Any) -> Iterator[None]:
        """Let anything with `predict` play to the end, pausing after each step."""
        terminated = truncated = False
        while not (terminated or truncated):
            action = agent.predict(self.observation)[0]
            self.observation, _, terminated, truncated, self.info = self.env.step(action)
            self.moves.append(np.asarray(action).tolist())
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

    def frames() -> Iterator[Any]:
        episode = Episode(env, seed)
        yield env.render()
        for _ in episode.play(agent):
            yield env.render()

    return Animation(frames(), env.metadata.get("render_fps", 15))
