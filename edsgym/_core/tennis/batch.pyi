import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.state import TennisState

def step_batch(
    states: list[TennisState],
    style: int,
    actions: NDArray[np.float32] | None,
    numbers: NDArray[np.int64] | None,
    observations: NDArray[np.float32],
    rewards: NDArray[np.float64],
    scores: NDArray[np.float64],
    ticks: NDArray[np.int64],
    over: NDArray[np.uint8],
) -> None: ...
