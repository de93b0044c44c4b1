import numpy as np
from numpy.typing import NDArray

def nearest(
    columns: NDArray[np.float32],
    counts: NDArray[np.int64],
    query: NDArray[np.float32],
    weights: NDArray[np.float32],
    wanted: int,
) -> tuple[NDArray[np.int64], NDArray[np.float32]]: ...
