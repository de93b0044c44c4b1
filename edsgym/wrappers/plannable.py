"""Lets the planners search another project's environment."""

import dataclasses
import math
import zlib
from collections.abc import Callable
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np

from edsgym.wrappers.reseeding import reseeded_copy

Position = Callable[[Any], object]


@dataclasses.dataclass
class _Episode:
    """An environment, with what its steps have told so far."""

    env: gym.Env[Any, Any]
    position: Position | None
    first_action: int
    observation: Any
    score: float = 0.0
    tick: int = 0
    outcome: str | None = None

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        self.observation, reward, terminated, truncated, info = result = self.env.step(action)
        self.score += float(reward)
        self.tick += 1
        if terminated or truncated:  # rewards alone do not say whether an ending is a good one
            self.outcome = info["outcome"] if info.get("outcome") in ("win", "loss") else "draw"
        return result

    def play(self, action: int) -> None:
        self.step(self.first_action + action)
        if not math.isfinite(self.score):
            raise ValueError(f"the rewards of {self.env} add up to {self.score}, not to a number")

    def fork(self, seed: int) -> "_Episode":
        env = reseeded_copy(self.env, seed, shared=[self.env.unwrapped.spec])
        return dataclasses.replace(self, env=env)

    def standing(self) -> tuple[float, int, str | None, int]:
        where = self.position(self.env.unwrapped) if self.position else self.observation
        return self.score, self.tick, self.outcome, zlib.crc32(_plain(where).encode())


def _plain(value: Any) -> str:
    """The same text for equal values, whether they hold NumPy's types or Python's."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return repr([_plain(item) for item in value])
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


class Plannable(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Give `agents.make` a forward model of any deep-copyable environment with discrete actions.

    The score is the sum of rewards. Every random number generator in a copy is reseeded.
    Exploration counts distinct observations, or distinct
    values of `position(env.unwrapped)` if that is given.
    """

    world = "foreign"

    def __init__(self, env: gym.Env[Any, Any], position: Position | None = None) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, position=position)
        gym.Wrapper.__init__(self, env)
        if not isinstance(env.action_space, gym.spaces.Discrete):
            raise TypeError(f"planners need Discrete actions, not {env.action_space}")
        if isinstance(env.unwrapped, gym.utils.EzPickle):
            raise TypeError(f"{env} uses EzPickle, so a copy of it would be a new game")
        if env.render_mode == "human":
            raise ValueError("copies would draw too; use HumanRendering outside this wrapper")
        first = int(env.action_space.start)
        self.actions = range(first, first + int(env.action_space.n))
        self.timeline = 0
        self._position = position
        self._episode: _Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        _ = self.env.unwrapped.np_random  # made now, or each copy would seed its own at random
        self._episode = _Episode(self.env, self._position, self.actions[0], observation)
        self.timeline += 1
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if self.episode.outcome:  # a planner would take the episode to be over, and not search
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        return self.episode.step(action)

    @property
    def episode(self) -> _Episode:
        """The one being played. Step only forks of it."""
        if self._episode is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._episode
