"""What stands beside the map: the standings and a key."""

from collections.abc import Sequence

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import Terrain
from edsgym.render.lettering import BRIGHT, DIM, printable
from edsgym.render.palette import OUTLINE, RGB
from edsgym.render.territory import symbols
from edsgym.render.territory.canvas import Canvas, Point, cached
from edsgym.render.territory.symbols import FEW, GROUND, ORDER_COLOURS

WIDTH = 270
KEY_HEIGHT = 220
_ROW = 20


def height(players: int) -> int:
    return 80 + _ROW * players + KEY_HEIGHT


def standings(
    canvas: Canvas, left: int, state: State, names: Sequence[str], colours: Sequence[RGB]
) -> None:
    title = "Game over" if state.over else f"Turn {state.turn + 1} of {state.turns}"
    canvas.words(complex(left, 22), title, 18, BRIGHT, "lm")
    columns = (left + 172, left + 206, left + 256)
    for x, heading in zip(columns, ("points", "land", "soldiers"), strict=True):
        canvas.words(complex(x, 50), heading, 11, DIM, "rm")
    if any(player.ally is not None for player in state.players):
        canvas.words(complex(left + 126, 50), "ally", 11, DIM)
    fogged = any(cell.hidden for cell in state.cells.values())
    for number, player in enumerate(state.players):
        y = 70 + _ROW * number
        canvas.disc(complex(left + 7, y), 7.5, DIM)
        canvas.disc(complex(left + 7, y), 6.5, colours[number])
        if len(names) > FEW:  # the map shows it at the player's capital
            symbols.seat(canvas, complex(left + 100, y), number)
        ink = (255, 226, 70) if player.outcome == "win" else BRIGHT
        canvas.words(
            complex(left + 20, y),
            printable(names[number])[: 13 if len(names) <= FEW else 10],
            13,
            ink,
            "lm",
        )
        if player.status != "playing":
            words = "knocked out" if player.status == "out" else "not yet joined"
            canvas.words(complex(columns[-1], y), words, 12, DIM, "rm")
            continue
        if player.ally is not None:
            canvas.words(complex(left + 126, y), str(player.ally), 12, DIM)
        for x, figure in zip(columns, (player.points, player.territory, player.power), strict=True):
            canvas.words(complex(x, y), str(figure), 13, ink, "rm")
    if fogged:
        at = complex(left, 70 + _ROW * len(names))
        canvas.words(at, "Land and soldiers in the fog are not counted.", 11, DIM, "lm")


@cached
def key(
    canvas: Canvas, corner: Point, colours: tuple[RGB, ...], with_worth: bool, with_orders: bool
) -> None:
    def entry(index: int, words: str, shift: int = 0) -> Point:
        at = corner + complex(14 + 112 * (index // 8), 16 + 27 * (index % 8))
        canvas.words(at + 19 + shift, words, 12, DIM, "lm")
        return at

    colour = colours[0]
    for index, kind in enumerate(list(Terrain)[:5]):
        at = entry(index, kind.name.lower())
        canvas.disc(at, 12, GROUND[kind])
        symbols.terrain(canvas, at, 25, kind)
    symbols.town(canvas, entry(5, "town"), 28)
    symbols.town(canvas, (at := entry(6, "capital")) + 4j, 28, colour)
    if len(colours) > FEW:
        symbols.seat(canvas, at - 8j, 0)
    if with_worth:
        canvas.disc(at := entry(7, "its points"), 10, GROUND[Terrain.PLAIN])
        canvas.words(at, "3", 11, OUTLINE)
    symbols.army(canvas, entry(8, "soldiers"), 29, colour, "10")
    symbols.resting(canvas, entry(9, "cannot move"), 44)
    canvas.disc(at := entry(10, "siege so far"), 12, GROUND[Terrain.PLAIN])
    symbols.siege(canvas, at, 30, colour, 0.6)
    symbols.battle(canvas, entry(11, "battle last turn"), 42)
    if not with_orders:
        return
    canvas.words(corner + complex(114, 16 + 27 * 4.25), "go,   stay", 11, DIM, "lm")
    for index, (name, ink) in enumerate(ORDER_COLOURS.items(), 13):
        at = entry(index, f"to {name}", 26)
        canvas.arrow(at - 12, at + 13, ink, 5, OUTLINE)
        if name != "attack":  # which never stays
            symbols.order(canvas, at + 28, at + 28, 20, ink)
