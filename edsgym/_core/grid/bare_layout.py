"""All that a `Form` reads of the layout of an observation."""

from collections.abc import Sequence
from typing import Any

NONE = -1


class BareLayout:
    """One plane of a whole map. `Scheme`, in `writer.pxi`, says what each attribute means.

    Args:
        size: the rows and columns.
        kind_marks: what each kind leaves in its cell, or 0 for nothing. The greatest mark shows.
    """

    player = own_mark = outside_mark = capacity = stocks = 0
    map_planes = marked_planes = 1
    avatar_facing = other_facing = own_avatar = NONE
    radius: int | None = None
    bodied = False

    def __init__(self, size: tuple[int, int], kind_marks: Sequence[int]) -> None:
        self.shape = (1, *size)
        self.kind_marks = list(kind_marks)
        self.kind_planes = [0 if mark else NONE for mark in kind_marks]
        self.depths = list(range(max(kind_marks, default=0) + 1))
        self.gauges: list[tuple[int, str | int, int]] = []
        self.amounts: dict[str, str | int] = {}

    @property
    def parts(self) -> list[tuple[str | None, Any, Any]]:
        """The key, shape and dtype of each array. A dict has the amounts first."""
        return [(None, self.shape[1:], "uint8")]
