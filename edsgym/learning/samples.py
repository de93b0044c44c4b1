"""Decisions as arrays, with a row for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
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
        records = np.frombuffer(samples, SAMPLE)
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
