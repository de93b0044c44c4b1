"""Frames of a game's states."""

import functools
import operator
from typing import Any

import numpy as np

from edsgym._core.grid.engine import Art, Camera
from edsgym.render.legend import draw_legend
from edsgym.render.palette import Pixels, blank
from edsgym.render.stamps import Stamp, pointer, stamp
from edsgym.render.status import status_strip
from edsgym.render.themes import layers, looks
from edsgym.vgdl import Direction, Game, State
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.sprites import MovingAvatar, Sprite

Size = tuple[int, int]

_USUAL_CELL = 24
_USUAL_SIDE = 1536  # the most pixels on a side of a frame whose cells are not given a size
_LARGEST_CELL = 256
_LEGEND_CELL = 24  # the least at which its names are easy to read
_LEGEND_COLUMNS = 20
_FACINGS = (Direction.NONE, Direction.UP, Direction.LEFT, Direction.DOWN, Direction.RIGHT)


class Painter:
    """Draws the states of one game, with `cell` pixels to the side of a cell.

    `size` is the (rows, columns) of every frame, and a smaller level lies at its top left.
    Without it, a frame is as large as its state's level. By default a cell has 24 pixels, or fewer
    where a side would pass 1,536. With `player`, what is invisible to that player is left out.
    """

    def __init__(
        self,
        game: Game,
        size: Size | None = None,
        cell: int | None = None,
        player: int | None = None,
    ) -> None:
        if size is not None and (len(size) != 2 or min(map(operator.index, size)) < 1):
            raise ValueError(f"a size is a positive number of rows and of columns, not {size}")
        if cell is not None and not 1 <= operator.index(cell) <= _LARGEST_CELL:
            raise ValueError(
                f"a cell has at least one pixel and at most {_LARGEST_CELL}, not {cell}"
            )
        self.game, self.size = game, None if size is None else (int(size[0]), int(size[1]))
        self._given_cell, self._player = cell, player
        self.cell = self._cell_for(self.size or (1, 1))
        self._cameras: dict[tuple[int, int, bool], Camera] = {}

    def _cell_for(self, size: Size) -> int:
        return int(self._given_cell or max(1, min(_USUAL_CELL, _USUAL_SIDE // max(size))))

    def frame(self, state: State, status: bool = True, corner: Size | None = None) -> Pixels:
        """A new RGB picture, of shape (height, width, 3), that depends on the state alone.

        Without `status` it is exactly `cell` times the size. The status strip adds height, and
        also width if the picture is narrower than about 100 pixels. With `corner`, the frame shows
        the part of the level whose top left is that (row, column), which may lie outside it.
        """
        if state.game != self.game:
            raise ValueError(f"this painter draws {self.game!r}, and {state!r} is of another game")
        level = (state.level.height, state.level.width)
        rows, columns = self.size or level
        if corner is None and (level[0] > rows or level[1] > columns):
            raise ValueError(f"a level of size {level} does not fit a painter of size {self.size}")
        self.cell = self._cell_for((rows, columns))
        if (camera := self._cameras.get(key := (rows, columns, bool(status)))) is None:
            camera = self._cameras[key] = self.camera((rows, columns), status)
        return camera.frame(state, *corner or ())

    def camera(self, size: Size, status: bool = True, room: int = 0) -> Camera:
        """What draws frames of that size, with `room` in the strip for so many counts."""
        game, cell = self.game, self._cell_for(size)
        strip = status_strip(game, size[1] * cell, cell, room) if status else None
        return Camera(_art(game, cell, self._player), *size, strip, game.players)

    def legend(self) -> Pixels:
        """An RGB picture of each visible sprite's icon beside its name."""
        cell = max(self.cell, _LEGEND_CELL)
        width = max(self.size[1] * self.cell if self.size else 0, _LEGEND_COLUMNS * cell)
        return draw_legend(self.game, cell, width)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cameras": {}}


@functools.lru_cache(maxsize=16)
def _art(game: Game, cell: int, player: int | None) -> Art:
    numbers, look = game.catalogue.numbers, looks(game)
    kinds = [k for k in layers(game) if player is None or not for_player(k.invisible, player)]
    terrain = [k.name for k in kinds if look[k.name].terrain and (k.width, k.height) == (1, 1)]
    tiles = [stamp(look[name], Direction.NONE, cell).pixels for name in terrain]
    stamps = [
        (numbers[kind.name], [_stamps(game, kind, facing, cell) for facing in _FACINGS])
        for kind in kinds
    ]
    return Art(cell, np.array([blank(cell, cell), *tiles]), [numbers[n] for n in terrain], stamps)


def _stamps(game: Game, kind: Sprite, facing: Direction, cell: int) -> list[Stamp]:
    """The icon, and an arrowhead where the facing would not be plain without it."""
    look = looks(game)[kind.name]
    icon = stamp(look, facing, cell)
    if (kind.width, kind.height) != (1, 1):
        return [icon.stretched(kind.width, kind.height)]
    if facing is not Direction.NONE and (isinstance(kind, MovingAvatar) or not look.shows(facing)):
        return [icon, pointer(facing, cell)]
    return [icon]
