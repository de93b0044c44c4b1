"""A picture that names a game's sprites."""

from edsgym.render.lettering import BRIGHT, lettering, line_height, printable, write
from edsgym.render.palette import COLOURS, Pixels, blank
from edsgym.render.stamps import stamp
from edsgym.render.themes import looks, visible
from edsgym.vgdl import Game

_LONGEST_NAME = 40


def draw_legend(game: Game, cell: int, width: int) -> Pixels:
    """Icons with their names, in as many columns as fit the width, and one at least."""
    kinds, size, gap = visible(game), cell * 7 // 12, cell // 4
    names = [printable(kind.name[:_LONGEST_NAME]) for kind in kinds]
    across = cell + 3 * gap + max((lettering(name, size).shape[1] for name in names), default=0)
    down = cell + gap
    columns = max(1, (width - gap) // across)
    rows = -(-len(kinds) // columns)
    picture = blank(gap + rows * down, max(width, gap + across))
    for index, (kind, name) in enumerate(zip(kinds, names, strict=True)):
        x, y = gap + index % columns * across, gap + index // columns * down
        picture[y : y + cell, x : x + cell] = COLOURS["slate"]  # dark icons vanish on the backdrop
        stamp(looks(game)[kind.name], kind.orientation, cell).press(picture, x, y)
        write(picture, x + cell + gap, y + (cell - line_height(size)) // 2, name, size, BRIGHT)
    return picture
