from typing import Self, TypeVar, final

from edsgym._core.grid.board import Board
from edsgym._core.grid.state import GridState

_Array = TypeVar("_Array")

@final
class Planes:
    board: Board
    shape: tuple[int, int, int]
    def __new__(cls, board: Board, layout: object) -> Self: ...
    def fill(self, state: GridState, out: _Array) -> _Array: ...
