"""The keys that a player presses, and the ways that a sprite faces."""

from enum import Enum, IntEnum


class Action(IntEnum):
    """A grid game's moves. `NIL` does nothing, and `USE` shoots or strikes."""

    NIL = 0
    UP = 1
    LEFT = 2
    DOWN = 3
    RIGHT = 4
    USE = 5


class Direction(Enum):
    """A step as (x, y), with y growing downwards."""

    NONE = (0, 0)
    UP = (0, -1)
    LEFT = (-1, 0)
    DOWN = (0, 1)
    RIGHT = (1, 0)
    NIL = (-1, -1)  # a RandomMissile's, until it has chosen
    DUP, DLEFT, DDOWN, DRIGHT = UP, LEFT, DOWN, RIGHT  # GVGAI's other spellings


class Physics(Enum):
    """On the grid, speeds are in cells. With CONT they are in pixels, and sprites have inertia."""

    GRID = 0
    CONT = 1
    GridPhysics = GRID  # as GVGAI's files had it until 2017
