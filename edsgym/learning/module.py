"""The network in Torch, whose first layer touches only the inputs that are not zero."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn


class _SparseProduct(torch.autograd.Function):
    """Torch's own embedding bag sorts the indices for its gradient, at four times the cost."""

    @staticmethod
    def forward(context: Any, weights: Tensor, inputs: csr_array) -> Tensor:
        context.inputs = inputs
        return torch.from_numpy(inputs @ weights.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(context.inputs.T @ gradient.numpy()), None


def embedding_sum(inputs: csr_array, weights: Tensor) -> Tensor:
    """`inputs @ weights`, on any device."""
    parts = inputs.indices, inputs.indptr, inputs.data
    indices, offsets, values = (torch.tensor(each, device=weights.device) for each in parts)
    return nn.functional.embedding_bag(
        indices, weights, offsets, mode="sum", per_sample_weights=values, include_last_offset=True
    )


class SparseLinear(nn.Module):
    """A linear layer for a SciPy matrix with a row for each sample."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.03 * torch.randn(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, inputs: csr_array) -> Tensor:
        if self.weight.device.type != "cpu":
            return embedding_sum(inputs, self.weight) + self.bias
        product: Tensor = _SparseProduct.apply(self.weight, inputs)  # type: ignore[no-untyped-call]
        return product + self.bias


class ActorCritic(nn.Module):
    """From a game's inputs to a logit for each action, and a value."""

    def __init__(self, inputs: int, actions: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.first = SparseLinear(inputs, widths[0])
        sizes = itertools.pairwise([*widths, actions + 1])
        self.rest = nn.ModuleList(itertools.starmap(nn.Linear, sizes))
        with torch.no_grad():
            for weights, biases in self.layers()[1:]:
                nn.init.orthogonal_(weights, 2**0.5)
                biases.zero_()
            weights *= 0.01  # so that all actions start alike

    def forward(self, inputs: csr_array) -> tuple[Tensor, Tensor]:
        hidden = self.first(inputs)
        for layer in self.rest:
            hidden = layer(hidden.relu_())
        return hidden[:, :-1], hidden[:, -1]

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Views of the parameters, shaped as a `Network` has them."""
        rest: list[Any] = list(self.rest)
        return [
            (self.first.weight, self.first.bias),
            *((each.weight.T, each.bias) for each in rest),
        ]
