"""An agent's games as a Minari data set, to imitate or to learn from offline."""

from typing import Any

import gymnasium as gym

from edsgym.agents.agent import Entrant, make
from edsgym.agents.episode import Episode
from edsgym.extras import require


def record_dataset(
    dataset_id: str,
    agent: Entrant,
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
    minari.dataset.minari_dataset.parse_dataset_id(dataset_id)
    if episodes < 1:
        raise ValueError(f"episodes must be 1 or more, not {episodes}")
    if minari.storage.get_dataset_path(dataset_id).exists():  # say so before the games are played
        raise ValueError(f"the data set {dataset_id} already exists")
    player = make(agent, env, steps=steps, ms=ms, seed=seed)
    collector = minari.DataCollector(env)
    for episode in range(episodes):
        for _ in Episode(collector, seed + episode).play(player):
            pass
    name = player.voice.name
    defaults = {
        "algorithm_name": name,
        "description": f"{episodes} episodes played by {name}, with {player.budget}.",
        "eval_env": env.spec,
    }
    return collector.create_dataset(dataset_id, **defaults | metadata)
