from typing import Self

from edsgym._core.model import Model

class PlannerLoop:
    def __new__(cls, opening: Model, seed: int = 0) -> Self: ...
    def run(self, rounds: int) -> int: ...
