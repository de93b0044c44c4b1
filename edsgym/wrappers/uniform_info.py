"""Infos that a data set can store."""

from typing import Any

import gymnasium as gym
import numpy as np


class UniformInfo(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Gives edsgym's infos the same keys, and only numbers or arrays, as Minari's collector needs.

    "outcome" gives way to "won" and "lost", "level" is left out, and a mask of several parts is
    joined end to end. Of what an own world adds, a list of numbers becomes an array, and the rest
    is left as it is.
    """

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.Wrapper.__init__(self, env)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, uniform(info)

    def step(self, action: Any) -> Any:
        *rest, info = self.env.step(action)
        return *rest, uniform(info)


def uniform(info: dict[str, Any]) -> dict[str, Any]:
    plain = {key: _as_array(value) for key, value in info.items()}
    if isinstance(mask := info.get("action_mask"), tuple) and all(map(np.ndim, mask)):
        plain["action_mask"] = np.concatenate(mask)
    outcome = plain.pop("outcome", None)
    for key in ("is_success", "level"):
        plain.pop(key, None)
    return plain | {"won": outcome == "win", "lost": outcome == "loss"}


def _as_array(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_array(each) for key, each in value.items()}
    if not isinstance(value, list | tuple):
        return value
    try:
        array = np.array(value)
    except ValueError:  # its rows differ in length
        return value
    return array if array.dtype.kind in "biuf" else value
