"""The top sprite of each cell, from the compiled writer of symbolic observations."""

import functools

import numpy as np
from numpy.typing import NDArray

from edsgym._core.grid.bare_layout import BareLayout
from edsgym._core.grid.engine import Form, Symbols
from edsgym.vgdl import State
from edsgym.vgdl.game import Stage


def top_sprites(state: State, names: tuple[str, ...]) -> NDArray[np.uint8]:
    """For each cell, the number from 1 of the last of these types that is there, or 0.

    A sprite is in the cell that is nearest to it, and in more if it is larger than a cell.
    """
    cells: NDArray[np.uint8] = _writer(state.board, names).observe(state)
    return cells


@functools.lru_cache(maxsize=256)
def _writer(board: Stage, names: tuple[str, ...]) -> Symbols:
    marks = [names.index(name) + 1 if name in names else 0 for name in board.game.catalogue.names]
    return Symbols(board, Form(BareLayout((board.level.height, board.level.width), marks)))
