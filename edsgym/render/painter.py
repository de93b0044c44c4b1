"""Frames of a game's states."""

import operator

from edsgym.render.ground import Ground, Pose
from edsgym.render.legend import draw_legend
from edsgym.render.palette import Pixels, blank
from edsgym.render.stamps import Stamp, Stretched, pointer, stamp
from edsgym.render.status import StatusStrip
from edsgym.render.themes import layers, looks, nearest_direction
from edsgym.vgdl import Direction, Game, State
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.sprites import MovingAvatar

Size = tuple[int, int]

_USUAL_CELL = 24
_USUAL_SIDE = 1536  # the most pixels on a side of a frame whose cells are not given a size
_LARGEST_CELL = 256
_LEGEND_CELL = 24  # the least at which its names are easy to read
_LEGEND_COLUMNS = 20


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
        self._prepare(self._cell_for(self.size or (1, 1)))

    def _cell_for(self, size: Size) -> int:
        return int(self._given_cell or max(1, min(_USUAL_CELL, _USUAL_SIDE // max(size))))

    def _prepare(self, cell: int) -> None:
        game, player, self.cell = self.game, self._player, cell
        self._looks = looks(game)
        kinds = [
            kind
            for kind in layers(game)
            if player is None or not for_player(kind.invisible, player)
        ]
        self._depths = {kind.name: depth for depth, kind in enumerate(kinds)}
        self._avatars = {kind.name for kind in kinds if isinstance(kind, MovingAvatar)}
        self._spans = {
            kind.name: (kind.width, kind.height)
            for kind in kinds
            if (kind.width, kind.height) != (1, 1)
        }
        self._tiles = {
            kind.name: stamp(self._looks[kind.name], Direction.NONE, self.cell).pixels
            for kind in kinds
            if self._looks[kind.name].terrain and kind.name not in self._spans
        }
        self._figures = self._depths.keys() - self._tiles.keys()
        self._stamps: dict[tuple[str, Direction], tuple[Stamp | Stretched, ...]] = {}
        self._grounds: dict[Size, Ground] = {}
        self._strips: dict[int, StatusStrip] = {}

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
        if (cell := self._cell_for((rows, columns))) != self.cell:
            self._prepare(cell)
        board, top, left = self._board(state, level), 0, 0
        if corner is not None:
            y, x = corner[0] * cell, corner[1] * cell
            board = board[max(y, 0) : y + rows * cell, max(x, 0) : x + columns * cell].copy()
            top, left = max(-y, 0), max(-x, 0)
        height, width = rows * self.cell, columns * self.cell
        if not status and board.shape[:2] == (height, width):
            return board
        strip = self._strip(width).draw(state) if status else blank(0, width)
        picture = blank(height + strip.shape[0], strip.shape[1])
        picture[top : top + board.shape[0], left : left + board.shape[1]] = board
        picture[height:] = strip
        return picture

    def legend(self) -> Pixels:
        """An RGB picture of each visible sprite's icon beside its name."""
        cell = max(self.cell, _LEGEND_CELL)
        width = max(self.size[1] * self.cell if self.size else 0, _LEGEND_COLUMNS * cell)
        return draw_legend(self.game, cell, width)

    def _board(self, state: State, level: Size) -> Pixels:
        poses, block, cell = state.poses(), state.block, self.cell
        tiles, figures, depths = self._tiles, self._figures, self._depths
        ground = self._grounds.get(level) or Ground.empty(*level, cell)
        ground = ground.showing([pose for pose in poses if pose[0] in tiles], block, tiles)
        self._grounds[level] = ground
        board = ground.picture.copy()
        loose = ground.strays + [pose for pose in poses if pose[0] in figures]
        for pose in sorted(loose, key=lambda pose: depths[pose[0]]):
            for part in self._stamps_of(pose):
                part.press(board, pose[1] * cell // block, pose[2] * cell // block)
        return board

    def _stamps_of(self, pose: Pose) -> tuple[Stamp | Stretched, ...]:
        name, facing = key = pose[0], nearest_direction(pose[3], pose[4])
        parts = self._stamps.get(key)
        if parts is None:
            look = self._looks[name]
            icon = stamp(look, facing, self.cell)
            parts = (Stretched(icon, *self._spans[name]) if name in self._spans else icon,)
            points = facing is not Direction.NONE and name not in self._spans
            if points and (name in self._avatars or not look.shows(facing)):
                parts += (pointer(facing, self.cell),)
            self._stamps[key] = parts
        return parts

    def _strip(self, width: int) -> StatusStrip:
        if width not in self._strips:
            self._strips[width] = StatusStrip(self.game, width, self.cell)
        return self._strips[width]
