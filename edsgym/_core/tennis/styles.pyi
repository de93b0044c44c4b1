import numpy as np
from numpy.typing import NDArray

STYLES: tuple[str, ...]

def scripted_action(style: int, observation: NDArray[np.float32], seed: int) -> list[float]: ...
