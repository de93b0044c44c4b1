"""The colours and little drawings of the map. Each is drawn at a point, in units of `size`."""

import cmath
import math
from collections.abc import Sequence

from edsgym._core.territory.records import Terrain
from edsgym.render.palette import BOLD, OUTLINE, RGB
from edsgym.render.territory.canvas import Canvas, Point, cached, mix

WHITE: RGB = (255, 255, 255)
FEW = 4  # more players than so many are a crowd, and go by their numbers
SEAT_HEIGHT = 12
GROUND: dict[int, RGB] = {
    Terrain.PLAIN: (226, 224, 186),
    Terrain.FOREST: (186, 208, 168),
    Terrain.HILLS: (216, 198, 164),
    Terrain.MOUNTAIN: (194, 192, 194),
    Terrain.WATER: (30, 52, 84),
}
ORDER_COLOURS: dict[str, RGB] = {
    "attack": (255, 110, 30),
    "conquer": (255, 226, 70),
    "defend": (70, 235, 190),  # not white, like every army's rim
}
_HUES = "blue red green purple orange teal pink brown lime black yellow cyan white".split()
_BRIGHT = [*(BOLD[hue] for hue in _HUES), (214, 40, 200), BOLD["grey"]]
COLOURS = (*_BRIGHT, *(mix(colour, OUTLINE, 0.5) for colour in _BRIGHT))


def player_colours(names: Sequence[str]) -> list[RGB]:
    """In a crowd, players of one name share a hue, and differ in its shade."""
    kinds = [name.rstrip("0123456789 ") for name in names]
    hues = list(dict.fromkeys(kinds))
    if len(names) <= FEW or len(hues) == 1:
        return list(COLOURS[: len(names)])
    colours = []
    for seat, kind in enumerate(kinds):
        shade = kinds[:seat].count(kind) / max(kinds.count(kind) - 1, 1)
        hue = COLOURS[hues.index(kind)]
        darkest = hue if kinds.count(kind) == 1 else mix(hue, OUTLINE, 0.45)
        colours.append(mix(darkest, mix(hue, WHITE, 0.3), shade))
    return colours


def _at(centre: Point, size: float, points: Sequence[Point]) -> list[Point]:
    return [centre + size * point for point in points]


@cached
def terrain(canvas: Canvas, centre: Point, size: float, kind: int) -> None:
    if kind == Terrain.FOREST:
        for place in (-0.26 + 0.05j, 0.26 + 0.05j, -0.03j):
            tree = [place - 0.24j, place + 0.16 + 0.16j, place - 0.16 + 0.16j]
            canvas.polygon(_at(centre, size, tree), (52, 116, 70))
    elif kind == Terrain.HILLS:
        for place, shade in ((0.17 + 0.1j, (140, 106, 66)), (-0.14 + 0.17j, (166, 128, 82))):
            arc = [place + cmath.rect(0.25, -math.pi * step / 8) for step in range(9)]
            canvas.polygon(_at(centre, size, arc), shade)
    elif kind == Terrain.MOUNTAIN:
        canvas.polygon(_at(centre, size, [-0.34j, 0.38 + 0.22j, -0.38 + 0.22j]), (92, 94, 108))
        canvas.polygon(_at(centre, size, [-0.34j, 0.14 - 0.13j, -0.14 - 0.13j]), WHITE)


@cached
def town(canvas: Canvas, centre: Point, size: float, flag: RGB | None = None) -> None:
    """A capital flies its owner's flag."""
    if flag is not None:
        canvas.line(_at(centre, size, [0, -0.52j]), OUTLINE, size / 24)
        canvas.polygon(_at(centre, size, [-0.54j, 0.34 - 0.43j, -0.3j]), flag, OUTLINE)
    top = [
        complex(x / 15, y)
        for left in (-5, -1, 3)
        for x, y in ((left, -0.08), (left, -0.22), (left + 2, -0.22), (left + 2, -0.08))
    ]
    canvas.polygon(_at(centre, size, [*top, 1 / 3 + 0.24j, -1 / 3 + 0.24j]), WHITE, OUTLINE)
    door = [0.08 + 0.04j, 0.08 + 0.24j, -0.08 + 0.24j, -0.08 + 0.04j]
    canvas.polygon(_at(centre, size, door), OUTLINE)


@cached
def army(canvas: Canvas, centre: Point, size: float, colour: RGB, label: str) -> None:
    canvas.disc(centre, 0.38 * size, WHITE)
    pale = colour[1] > 200
    canvas.disc(centre, 0.33 * size, mix(colour, OUTLINE, 0.1 if pale else 0.25))
    canvas.words(
        centre, label, size * (0.42 if len(label) < 3 else 0.32), OUTLINE if pale else WHITE
    )


@cached
def seat(canvas: Canvas, centre: Point, number: int) -> None:
    """A player's number, of one size on every map."""
    canvas.line([centre - 8, centre + 8], WHITE, SEAT_HEIGHT)
    canvas.words(centre, str(number), 12, OUTLINE)


def resting(canvas: Canvas, centre: Point, size: float) -> None:
    canvas.disc(centre, 0.16 * size, OUTLINE)
    canvas.words(centre - 0.03j * size, "z", 0.3 * size, WHITE)


@cached
def battle(canvas: Canvas, centre: Point, size: float) -> None:
    star = [cmath.rect(0.1 if n % 2 else 0.24, n * math.pi / 8) for n in range(16)]
    canvas.polygon(_at(centre, size, star), (255, 70, 40), OUTLINE)


def siege(canvas: Canvas, centre: Point, size: float, colour: RGB, share: float) -> None:
    canvas.line(_at(centre, size, [-0.34, 0.34]), OUTLINE, size * 0.17)
    canvas.line(_at(centre, size, [-0.31, -0.31 + 0.62 * share]), colour, size * 0.11)


@cached
def order(canvas: Canvas, start: Point, end: Point, size: float, colour: RGB) -> None:
    """An arrow from an army, or a ring to draw under one that stays."""
    if abs(end - start) < size:
        canvas.disc(start, 0.52 * size, OUTLINE)
        canvas.disc(start, 0.49 * size, colour)
        canvas.disc(start, 0.4 * size, OUTLINE)
    else:
        along = (end - start) / abs(end - start) * size
        aside = -0.13j * along  # two who swap cells both show, and no head lands on the points
        canvas.arrow(start + aside, end - 0.36 * along + aside, colour, 0.13 * size, OUTLINE)
