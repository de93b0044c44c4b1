"""A feature extractor for planes. Stable-Baselines3's own CNN needs images of 36 by 36 or more."""

import math

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn


class GridCNN(BaseFeaturesExtractor):
    """Embeds each cell, then applies two 3 by 3 convolutions and a dense layer. Any size works.

    Use it as `policy_kwargs={"features_extractor_class": GridCNN}`.
    """

    def __init__(
        self, observation_space: gym.Space[object], features_dim: int = 128, channels: int = 16
    ) -> None:
        super().__init__(observation_space, features_dim)
        shape = observation_space.shape
        if shape is None or len(shape) < 3:
            raise ValueError(f"GridCNN takes planes, not {observation_space}")
        planes, (rows, columns) = math.prod(shape[:-2]), shape[-2:]  # frames may be stacked
        self.is_whole = np.issubdtype(observation_space.dtype, np.signedinteger)
        self.lowest = float(np.min(getattr(observation_space, "low", -np.inf)))
        self.layers = nn.Sequential(
            nn.Conv2d(planes, channels, 1),
            nn.ReLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(channels, 2 * channels, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(2 * channels * ((rows + 1) // 2) * ((columns + 1) // 2), features_dim),
            nn.ReLU(),
        )

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        if self.training and self.is_whole and observations.min() < self.lowest:
            cause = "these planes have been scaled, and Stable-Baselines3 keeps them as integers"
            raise ValueError(f"{cause}; give VecNormalize norm_obs=False")
        features: torch.Tensor = self.layers(observations.flatten(1, -3))
        return features
