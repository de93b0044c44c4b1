"""Where an agent finds the games that it is asked about: one seat for each environment."""

from collections.abc import Sequence
from typing import Any, Protocol

import gymnasium as gym
import numpy as np

from edsgym._core.model import Model
from edsgym.envs.grid import GridEnv


class Seat(Protocol):
    actions: Sequence[int]  # the forward model's number for each of the environment's actions

    def look(self, observation: Any) -> tuple[Model, int]:
        """The game as it stands, and a number that changes when it is reset or restored."""


class GridSeat:
    def __init__(self, env: gym.Env[Any, Any], base: GridEnv) -> None:
        self.base = base
        self.actions: Sequence[int] = base.actions
        self.sees_planes = True
        while isinstance(env, gym.Wrapper):
            if isinstance(env, gym.ActionWrapper) or env.action_space != base.action_space:
                cause = f"{type(env).__name__} changes the actions, which a planner cannot follow"
                raise ValueError(f"{cause}; make the agent without that wrapper")
            self.sees_planes &= not isinstance(env, gym.ObservationWrapper)
            self.sees_planes &= env.observation_space == base.observation_space
            env = env.env

    def look(self, observation: Any) -> tuple[Model, int]:
        if self.sees_planes and observation is not None:
            check_is_current(observation, self.base.observe())
        return self.base.state, self.base.timeline


def check_is_current(observation: Any, current: Any) -> None:
    if np.shape(observation) == current.shape and not np.array_equal(observation, current):
        raise ValueError(
            "this is not the latest observation of the environment that the agent was made for; "
            "a planner searches that very environment, so make it with the one being played"
        )


def seats_of(env: Any) -> list[Seat]:
    if isinstance(env, gym.Env) and isinstance(env.unwrapped, GridEnv):
        return [GridSeat(env, env.unwrapped)]
    raise TypeError(f"an agent needs an edsgym environment, not {env!r}")
