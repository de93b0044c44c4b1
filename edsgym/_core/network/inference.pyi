from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Actor, Encoder, Model

_Floats = NDArray[np.float32]
_Weights = tuple[float, float, float]

SAMPLE: list[tuple[str, str]]
PLACE_COUNT: int

def action_count(model: Model) -> int: ...
def estimate(
    records: NDArray[Any], discount: float, gae_lambda: float, score_weight: float
) -> None: ...

class Weights:
    inputs: int
    actions: int
    def __new__(
        cls,
        layers: Sequence[tuple[NDArray[np.float32], NDArray[np.float32]]],
        discount: float,
        score_weight: float,
        for_score: bool = False,
    ) -> Self: ...

class Evaluator(Actor):
    def __new__(
        cls, weights: Weights, encoder: Encoder, seed: int = 0, greedy: bool = False
    ) -> Self: ...
    def act(self, state: Model, share: float = 1) -> int: ...
    def play_out(self, state: Model) -> None: ...
    def judge(self, state: Model) -> tuple[dict[int, float], float]: ...

class ObservationEncoder(Encoder):
    def __new__(
        cls,
        observe: Callable[[Model, int], NDArray[np.float32]],
        size: int,
        settings: dict[str, Any],
    ) -> Self: ...

class Experience:
    count: int
    events: int
    def __new__(cls, learner: Evaluator, seed: int = 0) -> Self: ...
    def choose(self, state: Model, share: float = 1) -> int: ...
    def label(self, state: Model, action: int) -> int: ...
    def pay(self, gain: float, outcome: str | None) -> None: ...
    def close(self, state: Model) -> None: ...
    def play(
        self,
        state: Model,
        others: Evaluator,
        steps: int,
        bonus: float,
        places: bytearray,
        restart: Callable[[float, str, int], tuple[Model, int]],
    ) -> Model: ...
    def begin(self, start: tuple[Model, int], others: Evaluator) -> Model: ...
    def taken(self) -> tuple[bytes, bytes, bytes, bytes]: ...

class Loss:
    @property
    def samples(self) -> Any: ...
    @property
    def totals(self) -> _Weights: ...
    def to_gradients(self, rows: NDArray[np.int64], outputs: _Floats) -> None: ...

class ClippedLoss(Loss):
    def __new__(cls, samples: Any, weights: _Weights, clip: float) -> Self: ...

class ImitationLoss(Loss):
    def __new__(cls, samples: Any, weights: _Weights, power: float) -> Self: ...

class CrossEntropy(Loss):
    def __new__(cls, samples: Any, weights: _Weights, policies: _Floats) -> Self: ...

class Backpropagation:
    def __new__(
        cls,
        layers: Sequence[Sequence[_Floats]],
        transposes: Sequence[_Floats],
        gradients: Sequence[Sequence[_Floats]],
    ) -> Self: ...
    def add(self, loss: Loss, rows: NDArray[np.int64]) -> None: ...
