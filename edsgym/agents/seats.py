"""Where an agent finds the games that it is asked about: one seat for each environment."""

from collections.abc import Sequence
from typing import Any, Protocol

import gymnasium as gym
import numpy as np

from edsgym._core.model import Model
from edsgym.envs.grid import GridEnv
from edsgym.envs.vector import GridVectorEnv
from edsgym.wrappers.plannable import Plannable


class Seat(Protocol):
    def look(self, observation: Any) -> tuple[Model, int]:
        """The game as it stands, and a number that changes when it is reset or restored."""

    def to_env(self, action: int) -> int:
        """The environment's number for one of the forward model's actions."""


class GridSeat:
    def __init__(self, env: GridEnv, sees_planes: bool) -> None:
        self.env, self.sees_planes = env, sees_planes

    def look(self, observation: Any) -> tuple[Model, int]:
        if self.sees_planes:
            check_is_current(observation, self.env.observe())
        return self.env.state, self.env.timeline

    def to_env(self, action: int) -> int:
        return self.env.actions.index(action)


class BatchSeat:
    def __init__(self, envs: GridVectorEnv, index: int, sees_planes: bool) -> None:
        self.envs, self.index, self.sees_planes = envs, index, sees_planes

    def look(self, observation: Any) -> tuple[Model, int]:
        if self.sees_planes:
            check_is_current(observation, self.envs.observe(self.index))
        return self.envs.clone_state(self.index), self.envs.timelines[self.index]

    def to_env(self, action: int) -> int:
        return self.envs.actions.index(action)


class RemoteSeat:
    """A grid game in a process of its own, whose state is fetched for every move."""

    def __init__(self, envs: Any, index: int) -> None:
        self.envs, self.index = envs, index
        self.actions: Sequence[int] = self._fetch("actions")

    def _fetch(self, name: str) -> Any:
        if isinstance(self.envs, gym.vector.VectorEnv):
            return self.envs.get_attr(name)[self.index]  # type: ignore[attr-defined]
        return self.envs.get_attr(name, self.index)[0]

    def look(self, observation: Any) -> tuple[Model, int]:
        return self._fetch("state"), self._fetch("timeline")

    def to_env(self, action: int) -> int:
        return self.actions.index(action)


class ForeignSeat:
    def __init__(self, env: Plannable) -> None:
        self.env = env

    def look(self, observation: Any) -> tuple[Model, int]:
        return self.env.forward_model(), self.env.timeline

    def to_env(self, action: int) -> int:
        return self.env.actions[action]


def check_is_current(observation: Any, current: Any) -> None:
    alike = (
        getattr(observation, "dtype", None) == current.dtype and observation.shape == current.shape
    )
    if alike and not np.array_equal(observation, current):
        raise ValueError(
            "this is not the latest observation of the environment that the agent was made for; "
            "a planner searches that very environment, so make it with the one being played"
        )


_CHANGE_ACTIONS = (gym.ActionWrapper, gym.vector.VectorActionWrapper)
_CHANGE_OBSERVATIONS = (gym.ObservationWrapper, gym.vector.VectorObservationWrapper)


def seats_of(env: Any, sees_planes: bool = True) -> list[Seat]:
    """Peel off Gymnasium's and Stable-Baselines3's wrappers, down to what can be searched."""
    if isinstance(env, Plannable):
        return [ForeignSeat(env)]
    if isinstance(env, GridEnv):
        return [GridSeat(env, sees_planes)]
    if isinstance(env, GridVectorEnv):
        return [BatchSeat(env, index, sees_planes) for index in range(env.num_envs)]
    if isinstance(env, gym.Wrapper | gym.vector.VectorWrapper):
        if isinstance(env, _CHANGE_ACTIONS) or env.action_space != env.env.action_space:
            cause = f"{type(env).__name__} changes the actions, which a planner cannot follow"
            raise ValueError(f"{cause}; make the agent without that wrapper")
        return seats_of(env.env, sees_planes and not isinstance(env, _CHANGE_OBSERVATIONS))
    if hasattr(env, "venv"):
        return seats_of(env.venv, sees_planes)
    if hasattr(env, "envs"):
        return [seat for each in env.envs for seat in seats_of(each, sees_planes)]
    if hasattr(env, "get_attr"):
        return [RemoteSeat(env, index) for index in range(env.num_envs)]
    raise TypeError(
        f"an agent needs an edsgym environment, or another inside wrappers.Plannable, not {env!r}"
    )
