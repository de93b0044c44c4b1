"""The top sprite of each cell, from the compiled writer of symbolic observations."""

import functools
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from edsgym._core.grid.engine import Form, Symbols
from edsgym.vgdl import State
from edsgym.vgdl.game import Stage

_NONE = -1


def top_sprites(state: State, names: tuple[str, ...]) -> NDArray[np.uint8]:
    """For each cell, the number from 1 of the last of these types that is there, or 0.

    A sprite is in the cell that is nearest to it, and in more if it is larger than a cell.
    """
    cells: NDArray[np.uint8] = _writer(state.board, names).observe(state)
    return cells


@functools.lru_cache(maxsize=256)
def _writer(board: Stage, names: tuple[str, ...]) -> Symbols:
    marks = [names.index(name) + 1 if name in names else 0 for name in board.game.catalogue.names]
    shape = board.level.height, board.level.width
    layout = SimpleNamespace(
        shape=(1, *shape), parts=[(None, shape, np.dtype(np.uint8))],
        kind_marks=marks, kind_planes=[0 if mark else _NONE for mark in marks],
        depths=range(len(names) + 1), map_planes=1, marked_planes=1,
        player=0, radius=None, own_mark=0, outside_mark=0, gauges=(), amounts={},
        avatar_facing=_NONE, other_facing=_NONE, own_avatar=_NONE,
        capacity=0, stocks=0, bodied=False,
    )  # fmt: skip
    return Symbols(board, Form(layout))
