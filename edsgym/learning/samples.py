"""Decisions as arrays, with a row for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from edsgym._core.network.inference import SAMPLE, Experience


class Samples(NamedTuple):
    inputs: sparse.csr_array
    legal: NDArray[np.bool_]
    records: NDArray[Any]  # with the fields of `SAMPLE`

    @classmethod
    def of(cls, experience: Experience, inputs: int, actions: int) -> Self:
        samples, masks, indices, values = experience.taken()
        records = np.frombuffer(samples, SAMPLE).copy()
        starts = np.append(np.int32(0), records["end"])
        parts = np.frombuffer(values, np.float32), np.frombuffer(indices, np.int32), starts
        legal = np.frombuffer(masks, bool).reshape(-1, actions)
        return cls(sparse.csr_array(parts, shape=(len(records), inputs)), legal, records)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        inputs, legal, records = zip(*parts, strict=True)
        return cls(sparse.vstack(inputs, "csr"), np.concatenate(legal), np.concatenate(records))

    @property
    def size(self) -> int:
        return len(self.records)

    def rows(self, rows: NDArray[Any]) -> Self:
        return type(self)(self.inputs[rows], self.legal[rows], self.records[rows])

    def state(self) -> list[torch.Tensor]:
        """What a checkpoint keeps of a teacher's labels."""
        inputs, actions = self.inputs, self.records["action"].copy()
        arrays = inputs.data, inputs.indices, inputs.indptr, self.legal, actions
        return list(map(torch.tensor, arrays))

    @classmethod
    def restored(cls, state: list[torch.Tensor], size: int) -> Self:
        *parts, legal, actions = (each.numpy() for each in state)
        records = np.zeros(len(actions), SAMPLE)
        records["action"] = actions
        inputs = sparse.csr_array(tuple(parts), shape=(len(actions), size))
        inputs.check_format()  # SciPy trusts the indices
        return cls(inputs, legal, records)
