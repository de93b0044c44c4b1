from typing import Self, TypeVar, final

from edsgym._core.grid.board import Board
from edsgym._core.grid.state import GridState
from edsgym._core.search.view import View

_Array = TypeVar("_Array")

def board_of(state: GridState | View) -> Board: ...

@final
class Planes:
    board: Board
    shape: tuple[int, int, int]
    def __new__(cls, board: Board, layout: object) -> Self: ...
    def fill(self, state: GridState | View, out: _Array) -> _Array: ...
