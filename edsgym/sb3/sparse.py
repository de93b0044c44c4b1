"""Feature extractors that add up an embedding for each thing that an observation names."""

from typing import Any

import gymnasium as gym
import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from edsgym.arguments import whole
from edsgym.learning.module import SparseLinear

Integers = NDArray[np.int32]


class _Embeddings(BaseFeaturesExtractor):
    """Adds up an embedding of each index, and a linear layer on the logarithms of the amounts.

    The sum is normalised, or the floor's many indices, which all move alike, would swamp it.
    """

    def _make_layers(self, indices: int, amounts: gym.Space[object]) -> None:
        self.amounts = gym.spaces.flatdim(amounts)
        self.embedding = SparseLinear(indices, self.features_dim)
        torch.nn.init.normal_(self.embedding.weight, std=0.2)
        self.scales = torch.nn.Parameter(torch.zeros(self.amounts, self.features_dim))

    def _features(self, indices: Integers, starts: Integers, amounts: torch.Tensor) -> torch.Tensor:
        """`starts` says where each observation's indices begin, and where the last one's end."""
        parts = np.ones(len(indices), np.float32), indices, starts
        marks = self.embedding(csr_array(parts, shape=(len(amounts), len(self.embedding.weight))))
        amounts = amounts.flatten(1)
        sums = torch.addmm(marks, amounts.sign() * amounts.abs().log1p() / 4, self.scales)
        return torch.nn.functional.layer_norm(sums, sums.shape[1:]).relu()


class SymbolicExtractor(_Embeddings):
    """Has an embedding for each symbol in each cell. Frames may be stacked in any way."""

    def __init__(self, observation_space: gym.Space[object], features_dim: int = 64) -> None:
        super().__init__(observation_space, features_dim)
        parts = _parts(observation_space, "cells", 'SymbolicExtractor takes observation="symbolic"')
        self.symbols, cells = int(parts["cells"].high.max()) + 1, gym.spaces.flatdim(parts["cells"])
        self.offsets = self.symbols * np.arange(cells, dtype=np.int32)
        self._make_layers(cells * self.symbols, parts["amounts"])

    def forward(self, observations: dict[str, torch.Tensor]) -> torch.Tensor:
        given = observations["cells"].flatten(1).cpu().numpy()
        cells = given.astype(np.int32)
        if not 0 <= cells.min() <= cells.max() < self.symbols or (cells != given).any():
            cause = "these symbols have been scaled, or are from an environment with other settings"
            raise ValueError(f"{cause}; give any VecNormalize norm_obs=False")
        starts = np.arange(0, cells.size + 1, len(self.offsets), dtype=np.int32)
        return self._features((cells + self.offsets).ravel(), starts, observations["amounts"])


class SparseExtractor(_Embeddings):
    """Has an embedding for each index, in each of `frames` stacked observations."""

    def __init__(
        self, observation_space: gym.Space[object], features_dim: int = 64, frames: int = 1
    ) -> None:
        super().__init__(observation_space, features_dim)
        parts = _parts(observation_space, "indices", 'SparseExtractor takes observation="sparse"')
        self.marks = int(parts["indices"].high.max()) + 1
        if self.marks > 2**24:  # Stable-Baselines3 turns the indices into 32-bit floats
            raise ValueError("this observation has too many cells; give the environment a radius")
        capacity, rest = divmod(gym.spaces.flatdim(parts["indices"]), whole("frames", frames, 1024))
        if rest:
            raise ValueError(f"{observation_space} is not a stack of {frames} frames")
        self.frames = frames
        self.offsets = np.repeat(self.marks * np.arange(frames), capacity)
        self._make_layers(frames * self.marks, parts["amounts"])

    def forward(self, observations: dict[str, torch.Tensor]) -> torch.Tensor:
        padded = observations["indices"].flatten(1).cpu().numpy()
        present = padded > 0
        indices, starts = padded[present].astype(np.int32), np.zeros(len(padded) + 1, np.int32)
        np.cumsum(np.count_nonzero(present, axis=1), out=starts[1:])
        if indices.max(initial=0) >= self.marks:
            raise ValueError("this observation is from an environment with other settings")
        if self.training:
            self._expect_as_given(padded, present)
        if self.frames > 1:
            indices = (indices + self.offsets[present.nonzero()[1]]).astype(np.int32)
        return self._features(indices, starts, observations["amounts"])

    def _expect_as_given(self, padded: NDArray[np.float32], present: NDArray[np.bool_]) -> None:
        """Refuse to train on indices that a wrapper has scaled, or stacked unannounced."""
        if padded.min(initial=0) < 0:
            raise ValueError("these indices have been scaled; give VecNormalize norm_obs=False")
        frames = present.reshape(len(present), self.frames, -1)
        if (frames[..., 1:] > frames[..., :-1]).any():  # the padding comes last in each
            cure = 'give their number, as in features_extractor_kwargs={"frames": 4}'
            raise ValueError(f"these observations are stacked frames; {cure}")


def _parts(space: gym.Space[object], name: str, wanted: str) -> dict[str, Any]:
    parts = getattr(space, "spaces", None)
    if not isinstance(parts, dict) or parts.keys() != {"amounts", name}:
        raise ValueError(f"{wanted}, not {space}")
    return parts
