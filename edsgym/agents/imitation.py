"""An agent's games as a Minari data set, to imitate or to learn from offline."""

import dataclasses
import inspect
import os
import re
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from edsgym.agents.agent import make
from edsgym.agents.episode import steps_of
from edsgym.extras import require
from edsgym.players import Playable


def record_dataset(
    dataset_id: str,
    agent: Playable,
    env: gym.Env[Any, Any],
    episodes: int,
    *,
    steps: int | None = None,
    ms: float | None = None,
    seed: int = 0,
    **metadata: Any,
) -> Any:
    """Play, and save under an id such as "eds/lemmings/olets-v0" in Minari's folder.

    Episode i is reset with `seed + i`. The `metadata`, such as `author`, goes to Minari.
    """
    minari = require("minari", "minari")
    # Minari would find each of these mistakes only after the games are played.
    if not re.search(r"-v\d+$", dataset_id):
        raise ValueError(f"a data set's id ends in its version, as in {dataset_id}-v0")
    minari.dataset.minari_dataset.parse_dataset_id(dataset_id)
    inspect.signature(minari.DataCollector.create_dataset).bind(None, dataset_id, **metadata)
    if minari.storage.get_dataset_path(dataset_id).exists():
        raise ValueError(f"the data set {dataset_id} already exists")
    if episodes < 1:
        raise ValueError(f"episodes must be 1 or more, not {episodes}")
    player = make(agent, env, steps=steps, ms=ms, seed=seed)
    described = _Described(env)
    collector = minari.DataCollector(described, jpeg_encoding=False)  # it blurs small sprites
    for episode in range(episodes):
        for _ in steps_of(player, collector, seed + episode):
            pass
    name = player.name
    defaults = {
        "algorithm_name": name,
        "description": f"{episodes} episodes played by {name}, with {player.budget}.",
        "eval_env": described.spec,
    }
    return collector.create_dataset(dataset_id, **defaults | metadata)


class _Described(gym.Wrapper[Any, Any, Any, Any]):
    """Has a spec that JSON can hold, or none. Minari loses the games over any other."""

    @property
    def spec(self) -> EnvSpec | None:  # type: ignore[override]  # read-only, as in any wrapper
        if (spec := self.env.spec) is None:
            return None
        plain = {name: _plain(setting) for name, setting in spec.kwargs.items()}
        spec = dataclasses.replace(spec, kwargs=plain)
        try:
            spec.to_json()
        except (TypeError, ValueError):
            return None
        return spec


def _plain(setting: Any) -> Any:
    if isinstance(setting, list | tuple | range | np.ndarray):
        return [_plain(item) for item in setting]
    if isinstance(setting, os.PathLike):
        return os.fspath(setting)
    return setting.item() if isinstance(setting, np.generic) else setting
