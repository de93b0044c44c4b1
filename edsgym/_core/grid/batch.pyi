from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edsgym._core.grid.planes import Planes
from edsgym._core.grid.state import GridState

class Batch:
    def __new__(cls, count: int, size: int, actions: Sequence[int]) -> Self: ...
    def put(self, index: int, state: GridState, planes: Planes, resting: bool) -> None: ...
    def get(self, index: int) -> tuple[Any, Planes] | None: ...
    def step(
        self,
        first: int,
        last: int,
        actions: NDArray[np.int64],
        observations: NDArray[np.int8],
        rewards: NDArray[np.float64],
        scores: NDArray[np.float64],
        ticks: NDArray[np.int64],
        outcomes: NDArray[np.uint8],
    ) -> None: ...
