from typing import final

from edsgym._core.model import Model
from edsgym._core.territory.state import State

@final
class Forward(Model):
    def __new__(cls, state: State, player: int) -> Forward: ...
    def step(self, action: int, /) -> None: ...
    @property
    def entries(self) -> tuple[int, ...]: ...
