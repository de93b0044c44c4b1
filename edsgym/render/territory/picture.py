"""The map with its owners, armies and orders, beside the standings and a key."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import ArmyOrder, Cell, Terrain
from edsgym.render.lettering import BRIGHT, DIM, printable
from edsgym.render.palette import BACKDROP, OUTLINE, RGB, Pixels
from edsgym.render.territory import symbols
from edsgym.render.territory.canvas import Canvas, Hexes, Point, mix
from edsgym.render.territory.symbols import COLOURS, GROUND, ORDER_COLOURS, player_colours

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
    names = names or [f"Player {n}" for n in range(players)]
    colours = player_colours(names)
    height = max(hexes.height, 80 + _ROW * players + _KEY_HEIGHT)
    height += height % 2  # for video encoders
    canvas = Canvas(hexes.width + hexes.width % 2 + PANEL_WIDTH, height)
    draw_land(canvas, hexes, state, colours=colours)
    if selected is not None:
        canvas.line(hexes.corners(selected, 0.95), symbols.WHITE, hexes.size / 8)
    places = army_places(hexes, state)
    for army in state.armies:
        kind, target = (orders or {}).get(army.player, {}).get(army.slot, ("none", 0))
        if kind != "none":
            start = places[army.player, army.cell]
            symbols.order(canvas, start, hexes.centre(target), hexes.size, ORDER_COLOURS[kind])
    draw_armies(canvas, hexes, state, colours)
    for number, cell in state.cells.items() if hexes.size >= 24 else ():  # last, so none is hidden
        at = hexes.centre(number) + hexes.size * (-0.56 - 0.33j)
        canvas.words(at, str(cell.worth), hexes.size * 0.3, (40, 38, 44))
    for number, player in enumerate(state.players if players > 4 else ()):
        if player.capital is not None and state.cells[player.capital].owner == number:
            symbols.seat(canvas, hexes.centre(player.capital) + 0.6j * hexes.size, number)
    _standings(canvas, hexes.width + 6, state, names, colours)
    _key(canvas, complex(hexes.width + 6, height - _KEY_HEIGHT), colours[0], hexes.size >= 24)
    return canvas.pixels()


def draw_land(
    canvas: Canvas,
    hexes: Hexes,
    state: State,
    fills: Mapping[int, RGB] | None = None,
    colours: Sequence[RGB] = COLOURS,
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
            fill = mix(fill, colours[cell.owner], 0.42 if size >= 24 else 0.65)
        canvas.polygon(hexes.corners(number, 0.97), mix(fill, BACKDROP, 0.55 * cell.hidden))
        if fills is None:
            at_home = cell.owner is not None and capitals.get(number) == cell.owner
            _scenery(canvas, centre, size, terrain, cell, at_home, colours)
    for number, cell in cells.items():
        corners = hexes.corners(number, 0.92)
        for way, other in enumerate(state.board.neighbours(number)):
            if cell.owner is not None and (other is None or cells[other].owner != cell.owner):
                canvas.line(corners[way : way + 2], colours[cell.owner], size / 10)


def _scenery(
    canvas: Canvas,
    centre: Point,
    size: int,
    terrain: int,
    cell: Cell,
    capital: bool,
    colours: Sequence[RGB],
) -> None:
    if cell.town:
        flag = colours[cell.owner] if capital and cell.owner is not None else None
        symbols.town(canvas, centre - 0.42j * size, size * 0.85, flag)
    else:
        symbols.terrain(canvas, centre - 0.42j * size, size * 0.9, terrain)
    if cell.besieger is not None:
        share = min(1, cell.siege / cell.garrison)
        symbols.siege(canvas, centre + 0.68j * size, size, colours[cell.besieger], share)
    if cell.fought:
        symbols.battle(canvas, centre - size * (0.6 - 0.3j), size)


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


def draw_armies(
    canvas: Canvas, hexes: Hexes, state: State, colours: Sequence[RGB] = COLOURS
) -> None:
    """A pile of discs for each player's armies in a cell, with their total strength."""
    piles = defaultdict(list)
    for army in state.armies:
        piles[army.player, army.cell].append(army)
    for (player, cell), place in army_places(hexes, state).items():
        pile = piles[player, cell]
        soldiers = str(sum(army.strength for army in pile))
        for below in reversed(range(min(len(pile), 3))):
            centre = place + 0.1j * hexes.size * below
            symbols.army(canvas, centre, hexes.size, colours[player], soldiers)
        if all(army.rest for army in pile):
            symbols.resting(canvas, place + hexes.size * (0.34 - 0.3j), hexes.size)


def _standings(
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
        if len(names) > 4:  # the map shows it at the player's capital
            symbols.seat(canvas, complex(left + 100, y), number)
        ink = (255, 226, 70) if player.outcome == "win" else BRIGHT
        canvas.words(
            complex(left + 20, y),
            printable(names[number])[: 13 if len(names) <= 4 else 10],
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


def _key(canvas: Canvas, corner: Point, colour: RGB, with_worth: bool) -> None:
    def entry(index: int, words: str, shift: int = 0) -> Point:
        at = corner + complex(14 + 112 * (index // 8), 16 + 27 * (index % 8))
        canvas.words(at + 19 + shift, words, 12, DIM, "lm")
        return at

    for index, kind in enumerate(list(Terrain)[:5]):
        at = entry(index, kind.name.lower())
        canvas.disc(at, 12, GROUND[kind])
        symbols.terrain(canvas, at, 25, kind)
    symbols.town(canvas, entry(5, "town"), 28)
    symbols.town(canvas, entry(6, "capital") + 4j, 28, colour)
    if with_worth:
        canvas.disc(at := entry(7, "its points"), 10, GROUND[Terrain.PLAIN])
        canvas.words(at, "3", 11, OUTLINE)
    symbols.army(canvas, entry(8, "soldiers"), 29, colour, "10")
    symbols.resting(canvas, entry(9, "cannot move"), 44)
    canvas.disc(at := entry(10, "siege so far"), 12, GROUND[Terrain.PLAIN])
    symbols.siege(canvas, at, 30, colour, 0.6)
    symbols.battle(canvas, entry(11, "battle last turn"), 42)
    canvas.words(corner + complex(114, 16 + 27 * 4.25), "go,   stay", 11, DIM, "lm")
    for index, (name, ink) in enumerate(ORDER_COLOURS.items(), 13):
        at = entry(index, f"to {name}", 26)
        canvas.arrow(at - 12, at + 13, ink, 5, OUTLINE)
        if name != "attack":  # which never stays
            symbols.order(canvas, at + 28, at + 28, 20, ink)
