"""Infos that a data set can store."""

from typing import Any

import gymnasium as gym
import numpy as np


class UniformInfo(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Gives every info the same keys, and only numbers or arrays, as Minari's collector needs.

    "outcome" gives way to "won" and "lost", "level" is left out, and a mask of several parts is
    joined end to end.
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
    plain = {k: np.concatenate(v) if isinstance(v, tuple) else v for k, v in info.items()}
    outcome = plain.pop("outcome", None)
    for key in ("is_success", "level"):
        plain.pop(key, None)
    return plain | {"won": outcome == "win", "lost": outcome == "loss"}
