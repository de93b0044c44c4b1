"""The map with its owners, armies and orders, beside the standings and a key."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import ArmyOrder, Cell, Terrain
from edsgym.render.lettering import BRIGHT, DIM, printable
from edsgym.render.palette import BACKDROP, OUTLINE, RGB, Pixels
from edsgym.render.territory import symbols
from edsgym.render.territory.canvas import Canvas, Hexes, Point, mix
from edsgym.render.territory.symbols import GROUND, ORDER_COLOURS, player_colour

PANEL_WIDTH = 270
_ROW = 20
_KEY_HEIGHT = 220

Orders = Mapping[int, Mapping[int, ArmyOrder]]  # player -> slot -> order


def frame(
    state: State,
    orders: Orders | None = None,
    *,
    names: Sequence[str] | None = None,
    size: int | None = None,
    selected: int | None = None,
) -> Pixels:
    """An RGB picture. `size` is a cell's radius in pixels, and `selected` a cell to outline."""
    hexes, players = Hexes(state.board, size), len(state.players)
    if names is not None and len(names) != players:
        raise ValueError(f"{players} players need {players} names, not {len(names)}")
    height = max(hexes.height, 80 + _ROW * players + _KEY_HEIGHT)
    height += height % 2  # for video encoders
    canvas = Canvas(hexes.width + hexes.width % 2 + PANEL_WIDTH, height)
    draw_land(canvas, hexes, state)
    if selected is not None:
        canvas.line(hexes.corners(selected, 0.95), symbols.WHITE, hexes.size / 8)
    places = army_places(hexes, state)
    for army in state.armies:
        kind, target = (orders or {}).get(army.player, {}).get(army.slot, ("none", 0))
        if kind != "none":
            start = places[army.player, army.cell]
            symbols.order(canvas, start, hexes.centre(target), hexes.size, ORDER_COLOURS[kind])
    draw_armies(canvas, hexes, state)
    _standings(canvas, hexes.width + 6, state, names or [f"Player {n}" for n in range(players)])
    _key(canvas, complex(hexes.width + 6, height - _KEY_HEIGHT))
    return canvas.pixels()


def draw_land(
    canvas: Canvas, hexes: Hexes, state: State, fills: Mapping[int, RGB] | None = None
) -> None:
    """With `fills`, each cell has that colour and no scenery."""
    cells, size = state.cells, hexes.size
    capitals = {player.capital: number for number, player in enumerate(state.players)}
    for number, terrain in enumerate(state.board.terrain.tolist()):
        if terrain == Terrain.WATER:
            canvas.polygon(hexes.corners(number, 0.97), GROUND[terrain])
        if number not in cells:
            continue
        cell, centre, fill = cells[number], hexes.centre(number), GROUND[terrain]
        if fills is not None:
            fill = fills[number]
        elif cell.owner is not None:
            fill = mix(fill, player_colour(cell.owner), 0.42)
        canvas.polygon(hexes.corners(number, 0.97), mix(fill, BACKDROP, 0.55 * cell.hidden))
        if fills is None:
            at_home = cell.owner is not None and capitals.get(number) == cell.owner
            _scenery(canvas, centre, size, terrain, cell, at_home)
    for number, cell in cells.items():
        corners = hexes.corners(number, 0.92)
        for way, other in enumerate(state.board.neighbours(number)):
            if cell.owner is not None and (other is None or cells[other].owner != cell.owner):
                canvas.line(corners[way : way + 2], player_colour(cell.owner), size / 10)


def _scenery(
    canvas: Canvas, centre: Point, size: int, terrain: int, cell: Cell, capital: bool
) -> None:
    if cell.town:
        flag = player_colour(cell.owner) if capital and cell.owner is not None else None
        symbols.town(canvas, centre - 0.42j * size, size * 0.85, flag)
    else:
        symbols.terrain(canvas, centre - 0.42j * size, size * 0.9, terrain)
    if size >= 24:
        canvas.words(centre + size * (0.62 + 0.2j), str(cell.worth), size * 0.3, (56, 54, 60))
    if cell.besieger is not None:
        share = min(1, cell.siege / cell.garrison)
        symbols.siege(canvas, centre + 0.68j * size, size, player_colour(cell.besieger), share)
    if cell.fought:
        symbols.battle(canvas, centre - size * (0.58 - 0.15j), size)


def army_places(hexes: Hexes, state: State) -> dict[tuple[int, int], Point]:
    """Where each player's armies in each cell stand. Allies stand side by side."""
    present: dict[int, set[int]] = defaultdict(set)
    for army in state.armies:
        present[army.cell].add(army.player)
    return {
        (player, cell): hexes.centre(cell) + hexes.size * (0.3 * (2 * n + 1 - len(here)) + 0.17j)
        for cell, here in present.items()
        for n, player in enumerate(sorted(here))
    }


def draw_armies(canvas: Canvas, hexes: Hexes, state: State) -> None:
    """A pile of discs for each player's armies in a cell, with their total strength."""
    piles = defaultdict(list)
    for army in state.armies:
        piles[army.player, army.cell].append(army)
    for (player, cell), place in army_places(hexes, state).items():
        pile = piles[player, cell]
        soldiers = str(sum(army.strength for army in pile))
        for below in reversed(range(min(len(pile), 3))):
            centre = place + 0.1j * hexes.size * below
            symbols.army(canvas, centre, hexes.size, player_colour(player), soldiers)
        if all(army.rest for army in pile):
            symbols.resting(canvas, place + hexes.size * (0.34 - 0.3j), hexes.size)


def _standings(canvas: Canvas, left: int, state: State, names: Sequence[str]) -> None:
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
        canvas.disc(complex(left + 7, y), 6.5, player_colour(number))
        ink = (255, 226, 70) if player.outcome == "win" else BRIGHT
        canvas.words(complex(left + 20, y), printable(names[number])[:13], 13, ink, "lm")
        if player.status != "playing":
            words = "knocked out" if player.status == "out" else "not yet joined"
            canvas.words(complex(columns[-1], y), words, 12, DIM, "rm")
            continue
        if player.ally is not None:
            canvas.disc(complex(left + 126, y), 5, player_colour(player.ally))
        for x, figure in zip(columns, (player.points, player.territory, player.power), strict=True):
            canvas.words(complex(x, y), str(figure), 13, ink, "rm")
    if fogged:
        at = complex(left, 70 + _ROW * len(names))
        canvas.words(at, "Land and soldiers in the fog are not counted.", 11, DIM, "lm")


def _key(canvas: Canvas, corner: Point) -> None:
    def entry(index: int, words: str) -> Point:
        at = corner + complex(14 + 132 * (index // 7), 16 + 27 * (index % 7))
        canvas.words(at + 19, words, 12, DIM, "lm")
        return at

    for index, kind in enumerate(list(Terrain)[:5]):
        at = entry(index, kind.name.lower())
        canvas.disc(at, 12, GROUND[kind])
        symbols.terrain(canvas, at, 25, kind)
    symbols.town(canvas, entry(5, "town"), 28)
    symbols.town(canvas, entry(6, "capital") + 4j, 28, player_colour(0))
    symbols.army(canvas, entry(7, "soldiers"), 29, player_colour(0), "10")
    canvas.disc(at := entry(8, "points it is worth"), 10, GROUND[Terrain.PLAIN])
    canvas.words(at, "3", 11, OUTLINE)
    canvas.disc(at := entry(9, "siege so far"), 12, GROUND[Terrain.PLAIN])
    symbols.siege(canvas, at, 30, player_colour(0), 0.6)
    symbols.battle(canvas, entry(10, "battle last turn"), 42)
    for index, (name, colour) in enumerate(ORDER_COLOURS.items(), 11):
        at = entry(index, name)
        canvas.arrow(at - 12, at + 13, colour, 5, OUTLINE)
    symbols.resting(canvas, corner + 14 + 203j, 44)
    canvas.words(corner + 33 + 203j, "cannot move", 12, DIM, "lm")
    symbols.order(canvas, corner + 146 + 203j, corner + 146 + 203j, 20, ORDER_COLOURS["conquer"])
    canvas.words(corner + 165 + 203j, "order to stay", 12, DIM, "lm")
