"""The library of pixel art in `art/`, and how an icon is coloured and turned.

A file holds strips of icons between blank lines: a line of names, then `SIDE` lines of pixels.
A dot is clear, a sign of `SHADES` takes the sprite's colour, and a letter of `INKS` has its own.

A name that ends in `>` faces right, and is mirrored to face left. One that ends in `@` faces right,
and is turned every way. `hero.up` is another view of `hero`; its `right` view also serves for left.
"""

import functools
from dataclasses import dataclass, field
from importlib import resources

import numpy as np

from edsgym.render.palette import BOLD, COLOURS, OUTLINE, RGB, Pixels
from edsgym.vgdl import Direction

SIDE = 12
FAMILIES = ("terrain", "things", "creatures", "people", "machines", "places")

SHADES = {"+": 0.35, ",": 0.08, "#": 0.0, ":": -0.1, "-": -0.35}  # towards white, or black
INKS: dict[str, RGB] = {
    "b": BOLD["brown"],
    "c": (170, 232, 250),
    "d": (78, 82, 104),
    "e": (110, 204, 80),
    "g": BOLD["grey"],
    "k": OUTLINE,
    "n": BOLD["tan"],
    "o": BOLD["orange"],
    "p": BOLD["pink"],
    "r": BOLD["red"],
    "s": (250, 200, 160),
    "u": COLOURS["ocean"],
    "v": BOLD["purple"],
    "w": BOLD["white"],
    "y": BOLD["yellow"],
}

Rows = tuple[str, ...]


@dataclass(frozen=True)
class Icon:
    """`plain` is drawn for any facing that has no entry in `views`."""

    plain: Rows
    terrain: bool
    views: dict[Direction, Rows] = field(default_factory=dict)


@dataclass(frozen=True)
class Look:
    """How a sprite type is drawn. `facing` stands in when the sprite itself faces no way."""

    icon: str
    colour: str
    facing: Direction = Direction.NONE

    @property
    def terrain(self) -> bool:
        return library()[self.icon].terrain

    def shows(self, facing: Direction) -> bool:
        """Whether the art alone tells that the sprite faces this way."""
        return facing in library()[self.icon].views

    def pixels(self, facing: Direction = Direction.NONE) -> Pixels:
        """RGBA, of shape (SIDE, SIDE, 4)."""
        icon = library()[self.icon]
        rows = icon.views.get(self.facing if facing is Direction.NONE else facing, icon.plain)
        inks = INKS | {sign: _shade(COLOURS[self.colour], by) for sign, by in SHADES.items()}
        rgba = {sign: (*ink, 255) for sign, ink in inks.items()} | {".": (0, 0, 0, 0)}
        return np.array([[rgba[sign] for sign in row] for row in rows], np.uint8)


def paragraphs(file: str) -> list[list[str]]:
    """The lines of one of this package's data files, grouped by blank lines, without comments."""
    text = resources.files(__package__).joinpath(file).read_text(encoding="utf-8")
    return [block.splitlines() for block in text.split("\n\n") if not block.startswith(";")]


@functools.cache
def library() -> dict[str, Icon]:
    icons: dict[str, Icon] = {}
    for family in FAMILIES:
        for strip in paragraphs(f"art/{family}.txt"):
            for label, *lines in zip(*map(str.split, strip), strict=True):
                name, _, view = label.rstrip(">@").partition(".")
                rows = tuple(lines)
                views = icons.setdefault(name, Icon(rows, family == "terrain")).views
                if view:
                    views[Direction[view.upper()]] = rows
                if view == "right" or label.endswith((">", "@")):
                    views[Direction.RIGHT] = rows
                    views[Direction.LEFT] = tuple(row[::-1] for row in rows)
                if label.endswith("@"):
                    views[Direction.DOWN] = tuple(map("".join, zip(*rows, strict=True)))
                    views[Direction.UP] = views[Direction.DOWN][::-1]
    return icons


def _shade(colour: RGB, by: float) -> RGB:
    goal = 255 if by > 0 else 0
    red, green, blue = (round(part + (goal - part) * abs(by)) for part in colour)
    return red, green, blue
