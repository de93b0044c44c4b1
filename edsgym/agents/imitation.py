"""An agent's games as a Minari data set, to imitate or to learn from offline."""

import dataclasses
import functools
import inspect
import os
import re
import sys
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec, WrapperSpec

from edsgym.agents.agent import make
from edsgym.agents.watching import steps_of
from edsgym.extras import require
from edsgym.players import Playable

_ONLY_WATCH = {"Monitor", "RecordVideo", "DataCollector"}  # wrappers that write files of their own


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
    minari = minari_for(dataset_id)
    inspect.signature(minari.DataCollector.create_dataset).bind(None, dataset_id, **metadata)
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


def minari_for(dataset_id: str) -> Any:
    """The library, if it will take this id. By itself it finds a mistake only after the games."""
    minari = require("minari", "minari")
    if not re.search(r"-v\d+$", dataset_id):
        raise ValueError(f"a data set's id ends in its version, as in {dataset_id}-v0")
    minari.dataset.minari_dataset.parse_dataset_id(dataset_id)
    if minari.storage.get_dataset_path(dataset_id).exists():
        raise ValueError(f"the data set {dataset_id} already exists")
    return minari


class _Described(gym.Wrapper[Any, Any, Any, Any]):
    """Has a spec from which JSON makes this environment again, or none.

    Minari loses the games over any other.
    """

    @functools.cached_property
    def spec(self) -> EnvSpec | None:  # type: ignore[override]
        if (spec := self.env.spec) is None:
            return None
        limit, wrappers = _layers(self.env)
        settings = spec.kwargs | getattr(self.unwrapped, "changes", {})
        if any(each.name == "Against" for each in wrappers):
            settings.pop("opponent", None)
        spec = dataclasses.replace(
            spec, kwargs=_plain(settings), max_episode_steps=limit, additional_wrappers=wrappers
        )
        try:
            gym.make(EnvSpec.from_json(spec.to_json())).close()
        except Exception as error:  # of any wrapper's constructor
            gym.logger.warn("The data set will not recover its environment: %s", error)
            return None
        return spec


def _layers(env: Any) -> tuple[int | None, tuple[WrapperSpec, ...]]:
    """The innermost time limit and the other wrappers. A spec forgets where a limit stood."""
    if not isinstance(env, gym.Wrapper):
        return None, ()
    limit, wrappers = _layers(env.env)
    inner: Any = env.env.spec
    outer: Any = env.spec
    if isinstance(env, gym.wrappers.TimeLimit):
        if limit is None and not wrappers:
            return outer.max_episode_steps, ()
        added = [env.wrapper_spec(max_episode_steps=outer.max_episode_steps)]
    else:
        added = [
            dataclasses.replace(each, kwargs=_plain(each.kwargs or _no_settings(each)))
            for each in outer.additional_wrappers[len(inner.additional_wrappers) :]
            if each.name not in _ONLY_WATCH
        ]
    return limit, (*wrappers, *added)


def _no_settings(wrapper: WrapperSpec) -> dict[str, Any] | None:
    """A wrapper that does not record its arguments can be made again only if it takes none."""
    if wrapper.kwargs is not None:
        return {}
    module, _, name = wrapper.entry_point.partition(":")
    cls = getattr(sys.modules.get(module), name, None)
    return {} if cls and list(inspect.signature(cls).parameters) == ["env"] else None


def _plain(setting: Any) -> Any:
    if isinstance(setting, dict):
        return {name: _plain(each) for name, each in setting.items()}
    if isinstance(setting, list | tuple | range | np.ndarray):
        return [_plain(item) for item in setting]
    if isinstance(setting, os.PathLike):
        return os.fspath(setting)
    return setting.item() if isinstance(setting, np.generic) else setting
