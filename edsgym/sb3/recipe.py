"""Settings with which Stable-Baselines3 trains quickly on a CPU."""

import math
from typing import Any, TypeVar

import gymnasium as gym
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from torch import nn, optim

from edsgym.players.transforms import Normalise, Stack, VecStack, wrapping_of
from edsgym.sb3.sparse import SparseExtractor, SymbolicExtractor

Algorithm = TypeVar("Algorithm", bound=BaseAlgorithm)

# They assume about 128 environments, as each call of Torch has a fixed cost. With many more, and
# shorter rollouts, all start their episodes in step, and an update sees only one part of the game.
_ON_POLICY = {"learning_rate": 3e-3, "gamma": 0.98, "gae_lambda": 0.9, "vf_coef": 0.25}
SETTINGS: dict[type, dict[str, Any]] = {
    PPO: _ON_POLICY | {"n_steps": 32, "batch_size": 512, "n_epochs": 1, "ent_coef": 0.03},
    A2C: _ON_POLICY | {"n_steps": 8, "ent_coef": 0.05, "normalize_advantage": True},
    DQN: {
        "learning_rate": 2e-3, "gamma": 0.98, "buffer_size": 100_000, "batch_size": 192,
        "train_freq": 2, "learning_starts": 5000, "target_update_interval": 2000,
        "exploration_fraction": 0.3,
    },
}  # fmt: skip


def tuned(algorithm: type[Algorithm], envs: Any, **changes: Any) -> Algorithm:
    """A model of PPO, A2C, DQN or a subclass. Keywords replace the recipe's, or add to them."""
    if not (isinstance(algorithm, type) and (base := _base(algorithm))):
        raise TypeError(f"there are settings for PPO, A2C and DQN, and not for {algorithm!r}")
    space, settings = envs.observation_space, dict(SETTINGS[base])
    transforms = wrapping_of(envs).transforms
    for each in transforms:
        if isinstance(each, Normalise):
            _expect_floats(each.wrapper)
    network: dict[str, Any] = {"net_arch": [64], "activation_fn": nn.ReLU}
    network |= {"optimizer_class": optim.Adam, "optimizer_kwargs": {"eps": 1e-5, "fused": True}}
    is_dict = isinstance(space, gym.spaces.Dict)
    for name, extractor in (("indices", SparseExtractor), ("cells", SymbolicExtractor)):
        if is_dict and space.keys() == {"amounts", name}:
            network |= {"features_extractor_class": extractor, "net_arch": [32]}
    if base is PPO:
        rollout = changes.get("n_steps", settings["n_steps"]) * getattr(envs, "num_envs", 1)
        sizes = range(settings["batch_size"], 0, -1)
        settings["batch_size"] = next(size for size in sizes if rollout % size == 0)
    settings |= {"policy": "MultiInputPolicy" if is_dict else "MlpPolicy", "device": "cpu"}
    settings |= changes | {"policy_kwargs": network | (changes.get("policy_kwargs") or {})}
    frames = math.prod(each.count for each in transforms if isinstance(each, Stack | VecStack))
    network = settings["policy_kwargs"]
    if frames > 1 and network.get("features_extractor_class") is SparseExtractor:
        given = network.get("features_extractor_kwargs") or {}
        network["features_extractor_kwargs"] = {"frames": frames} | given
    model = algorithm(env=envs, **settings)
    if critic := getattr(getattr(model, "policy", None), "value_net", None):
        critic.weight.data *= 0.01  # or the policy first chases the critic's random values
    return model


def _expect_floats(normaliser: Any) -> None:
    """Stable-Baselines3's buffers have the space's type, and would cut scaled integers short."""
    space, keys = normaliser.observation_space, normaliser.norm_obs_keys
    for name, part in {key: space[key] for key in keys}.items() if keys else [("values", space)]:
        if part.dtype is not None and part.dtype.kind != "f":
            cause = f"VecNormalize would scale the observation's {name}, which are {part.dtype}"
            raise ValueError(f"{cause} and must stay whole; give it norm_obs=False")


def _base(algorithm: type) -> type | None:
    """sb3-contrib's MaskablePPO is no subclass of PPO, but takes its settings."""
    bases = (each for each in SETTINGS if issubclass(algorithm, each))
    return PPO if algorithm.__name__ == "MaskablePPO" else next(bases, None)
