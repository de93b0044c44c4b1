"""A feature extractor for sparse observations, whose cost follows what is there to see."""

import gymnasium as gym
import numpy as np
import torch
from scipy.sparse import csr_array
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from edsgym.learning.module import SparseLinear


class SparseExtractor(BaseFeaturesExtractor):
    """Adds up an embedding of each index, and a linear layer on the logarithms of the amounts.

    The sum is normalised, or the floor's many indices, which all move alike, would swamp it.
    """

    def __init__(self, observation_space: gym.Space[object], features_dim: int = 64) -> None:
        super().__init__(observation_space, features_dim)
        parts = getattr(observation_space, "spaces", None)
        if not isinstance(parts, dict) or parts.keys() != {"amounts", "indices"}:
            raise ValueError(f'SparseExtractor takes observation="sparse", not {observation_space}')
        self.marks = int(parts["indices"].high.max()) + 1
        if self.marks > 2**24:  # Stable-Baselines3 turns the indices into 32-bit floats
            raise ValueError("this observation has too many cells; give the environment a radius")
        self.amounts = gym.spaces.flatdim(parts["amounts"])
        self.embedding = SparseLinear(self.marks, features_dim)
        torch.nn.init.normal_(self.embedding.weight, std=0.2)
        self.scales = torch.nn.Parameter(torch.zeros(self.amounts, features_dim))

    def forward(self, observations: dict[str, torch.Tensor]) -> torch.Tensor:
        padded = observations["indices"].flatten(1).cpu().numpy()
        present = padded > 0
        indices, starts = padded[present].astype(np.int32), np.zeros(len(padded) + 1, np.int32)
        np.cumsum(np.count_nonzero(present, axis=1), out=starts[1:])
        if indices.max(initial=0) >= self.marks:
            raise ValueError("this observation is from an environment with other settings")
        parts = np.ones(len(indices), np.float32), indices, starts
        marks = self.embedding(csr_array(parts, shape=(len(padded), self.marks)))
        amounts = observations["amounts"].flatten(1)
        sums = torch.addmm(marks, amounts.sign() * amounts.abs().log1p() / 4, self.scales)
        return torch.nn.functional.layer_norm(sums, sums.shape[1:]).relu()
