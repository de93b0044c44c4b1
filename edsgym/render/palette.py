"""The named colours that all pictures share."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
RGB = tuple[int, int, int]

BACKDROP: RGB = (16, 17, 26)
OUTLINE: RGB = (22, 20, 32)

# Far enough apart that colour alone tells two sprites apart.
BOLD: dict[str, RGB] = {
    "red": (228, 59, 68),
    "blue": (56, 132, 255),
    "yellow": (255, 214, 64),
    "green": (52, 168, 83),
    "purple": (160, 96, 224),
    "orange": (250, 140, 40),
    "cyan": (96, 220, 240),
    "pink": (255, 130, 190),
    "lime": (156, 226, 72),
    "white": (240, 242, 248),
    "brown": (140, 88, 52),
    "teal": (36, 140, 156),
    "grey": (148, 156, 174),
    "tan": (216, 166, 104),
    "black": (52, 52, 68),
}

# For ground and walls, which must not compete with what stands on them.
MUTED: dict[str, RGB] = {
    "slate": (48, 54, 74),
    "meadow": (98, 158, 84),
    "dune": (222, 196, 140),
    "ocean": (28, 78, 138),
    "wine": (84, 28, 52),
    "steel": (104, 116, 144),
    "clay": (168, 92, 72),
    "night": (22, 24, 52),
    "umber": (62, 46, 44),
    "soil": (150, 104, 66),
    "moss": (48, 76, 60),
    "forest": (40, 112, 66),
    "azure": (84, 144, 208),
    "sky": (168, 216, 244),
    "rose": (220, 116, 136),
    "asphalt": (58, 60, 70),
    "ash": (138, 140, 148),
    "chalk": (222, 222, 216),
}

COLOURS = BOLD | MUTED


def blank(height: int, width: int) -> Pixels:
    """A picture of the backdrop alone."""
    row = np.frombuffer(bytes(BACKDROP) * width, np.uint8).reshape(1, width, 3)
    return row.repeat(height, 0)  # much faster than filling pixel by pixel
