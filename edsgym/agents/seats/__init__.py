"""Seats join a mind to an environment. An environment's `world` names the module of its seat."""

import importlib
from typing import Any, Protocol

import gymnasium as gym

from edsgym.agents.mind import Mind

_CHANGE_ACTIONS = (gym.ActionWrapper, gym.vector.VectorActionWrapper)
_CHANGE_OBSERVATIONS = (gym.ObservationWrapper, gym.vector.VectorObservationWrapper)


class Seat(Protocol):
    def act(self, mind: Mind, observation: Any) -> Any:
        """The mind's action, in the environment's form."""


class _Remote:
    """The attributes of an environment in a process of its own, fetched each time."""

    def __init__(self, envs: Any, index: int) -> None:
        self._envs, self._index = envs, index

    def __getattr__(self, name: str) -> Any:
        if isinstance(self._envs, gym.vector.VectorEnv):
            return self._envs.get_attr(name)[self._index]  # type: ignore[attr-defined]
        return self._envs.get_attr(name, self._index)[0]


def seats_of(env: Any, verify: bool = True) -> list[Seat]:
    """A seat for each game under any of Gymnasium's or Stable-Baselines3's wrappers.

    With `verify`, observations arrive unchanged, so a seat can check that they are its own.
    """
    if isinstance(getattr(type(env), "world", None), str):
        return [_seat(env, verify)]
    if isinstance(env, gym.Wrapper | gym.vector.VectorWrapper):
        if isinstance(env, _CHANGE_ACTIONS) or env.action_space != env.env.action_space:
            cause = f"{type(env).__name__} changes the actions, which a planner cannot follow"
            raise ValueError(f"{cause}; make the agent without that wrapper")
        return seats_of(env.env, verify and not isinstance(env, _CHANGE_OBSERVATIONS))
    if hasattr(env, "venv"):
        return seats_of(env.venv, verify)
    if hasattr(env, "envs"):
        return [seat for each in env.envs for seat in seats_of(each, verify)]
    if hasattr(env, "get_attr"):
        return [_seat(_Remote(env, index), False) for index in range(env.num_envs)]
    if hasattr(getattr(env, "unwrapped", None), "side"):
        raise TypeError("an agent plays one seat: make it for `env.unwrapped.side(name)`")
    raise TypeError(
        f"an agent needs an edsgym environment, or another inside wrappers.Plannable, not {env!r}"
    )


def _seat(env: Any, verify: bool) -> Seat:
    seat: Seat = importlib.import_module(f"{__name__}.{env.world}").Seat(env, verify)
    return seat


def check_is_current(observation: Any, current: Any) -> None:
    """Arrays of another type or shape have been transformed on the way, and cannot be checked."""
    if getattr(observation, "dtype", None) != current.dtype or observation.shape != current.shape:
        return
    if (observation != current).any():
        raise ValueError(
            "this is not the latest observation of the environment that the agent was made for; "
            "a planner searches that very environment, so make it with the one being played"
        )
