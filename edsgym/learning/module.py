"""The network in Torch, whose first layer touches only the inputs that are not zero."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor, nn

from edsgym._core.network.inference import Backpropagation, Loss

Terms = Sequence[tuple[Loss, NDArray[np.int64]]]  # each loss with the rows that it is taken on


class SparseLinear(nn.Module):
    """A linear layer for a SciPy matrix with a row for each sample."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.03 * torch.randn(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, inputs: csr_array) -> Tensor:
        parts = inputs.indices, inputs.indptr, inputs.data
        indices, offsets, values = (torch.tensor(each, device=self.bias.device) for each in parts)
        return self.bias + nn.functional.embedding_bag(
            indices, self.weight, offsets, mode="sum", per_sample_weights=values,
            include_last_offset=True,
        )  # fmt: skip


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

    def find_gradients(self, terms: Terms) -> None:
        """Set each parameter's `grad` for the sum of the losses."""
        if self.first.weight.device.type != "cpu":
            return self.find_gradients_in_torch(terms)
        # At this size, Torch takes three times as long as compiled code that skips the zeros.
        layers = [[each.detach().numpy() for each in layer] for layer in self.layers()]
        sums = [[np.zeros(each.shape, np.float32) for each in layer] for layer in layers]
        in_rows = [list(map(np.ascontiguousarray, layer)) for layer in layers]
        propagation = Backpropagation(in_rows, [weights.T for weights, _ in layers[1:]], sums)
        for loss, rows in terms:
            propagation.add(loss, rows)
        found = [*sums[0], *(each.T for layer in sums[1:] for each in layer)]
        for parameter, gradient in zip(self.parameters(), found, strict=True):
            parameter.grad = torch.from_numpy(np.ascontiguousarray(gradient))

    def find_gradients_in_torch(self, terms: Terms) -> None:
        """The same, on any device."""
        self.zero_grad()
        for loss, rows in terms:
            outputs = torch.column_stack(self(loss.samples.inputs[rows]))
            gradients = outputs.detach().cpu().numpy().copy()
            loss.to_gradients(rows, gradients)
            outputs.backward(torch.from_numpy(gradients).to(outputs.device))  # type: ignore[no-untyped-call]
