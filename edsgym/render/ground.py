"""The floors and walls of a frame, kept from one frame to the next."""

from collections.abc import Mapping
from dataclasses import dataclass

from edsgym.render.palette import BACKDROP, Pixels, blank

Pose = tuple[str, int, int, float, float]


@dataclass(frozen=True)
class Ground:
    """A picture of terrain. It is never changed, so threads can share it."""

    picture: Pixels
    cell: int
    block: int
    poses: list[Pose]
    tops: dict[tuple[int, int], str]  # the tile seen in each (row, column)
    strays: list[Pose]  # tiles pushed off the grid, which are not in the picture

    @classmethod
    def empty(cls, rows: int, columns: int, cell: int) -> "Ground":
        return cls(blank(rows * cell, columns * cell), cell, 0, [], {}, [])

    def showing(self, poses: list[Pose], block: int, tiles: Mapping[str, Pixels]) -> "Ground":
        """The ground with these tiles, for which only the cells that differ are drawn."""
        if block == self.block and poses == self.poses:
            return self
        cell, picture = self.cell, self.picture.copy()
        rows, columns = picture.shape[0] // cell, picture.shape[1] // cell
        tops, strays = {}, []
        for pose in poses:
            name, x, y, _, _ = pose
            if x % block or y % block:
                strays.append(pose)
            else:
                tops[y // block, x // block] = name
        for (row, column), _ in tops.items() ^ self.tops.items():
            if 0 <= row < rows and 0 <= column < columns:
                top = tops.get((row, column))
                area = picture[row * cell : (row + 1) * cell, column * cell : (column + 1) * cell]
                area[:] = BACKDROP if top is None else tiles[top]
        return Ground(picture, cell, block, poses, tops, strays)
