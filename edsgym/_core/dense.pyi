import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Encoder, Model

def inputs_of(encoder: Encoder, state: Model, player: int) -> NDArray[np.float32]: ...
