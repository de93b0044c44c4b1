"""The map with its owners, armies and orders, beside the standings and a key."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import ArmyOrder, Cell, Terrain
from edsgym.render.palette import BACKDROP, RGB, Pixels
from edsgym.render.territory import panel, symbols
from edsgym.render.territory.canvas import Canvas, Hexes, Point, cached, corners, mix
from edsgym.render.territory.symbols import COLOURS, FEW, GROUND, ORDER_COLOURS, player_colours

_ROOMY = 24  # the size from which a cell has room for its points
_LABEL_SPOTS = (0.7j, -0.42j, -0.6 + 0.17j, 0.6 + 0.17j)  # from a cell's centre, the best first

Orders = Mapping[int, Mapping[int, ArmyOrder]]  # player -> slot -> order
Colours = tuple[RGB, ...]  # by player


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
    colours = tuple(player_colours(names))
    height = max(hexes.height, panel.height(players))
    height += height % 2  # for video encoders
    canvas = Canvas(hexes.width + hexes.width % 2 + panel.WIDTH, height)
    draw_land(canvas, hexes, state, colours=colours)
    if selected is not None:
        canvas.line(
            corners(hexes.centre(selected), hexes.size * 0.95), symbols.WHITE, hexes.size / 8
        )
    if players > FEW:
        _seats(canvas, hexes, state)
    for start, target, kind in _arrows(hexes, state, orders or {}):
        symbols.order(canvas, start, hexes.footing(target), hexes.size, ORDER_COLOURS[kind])
    draw_armies(canvas, hexes, state, colours)
    if roomy := hexes.size >= _ROOMY:
        _worths(canvas, hexes, state, colours)
    panel.standings(canvas, hexes.width + 6, state, names, colours)
    corner = complex(hexes.width + 6, height - panel.KEY_HEIGHT)
    panel.key(canvas, corner, colours, roomy, orders is not None)
    return canvas.pixels()


def draw_land(
    canvas: Canvas,
    hexes: Hexes,
    state: State,
    fills: Mapping[int, RGB] | None = None,
    colours: Colours = COLOURS,
) -> None:
    """With `fills`, each cell has that colour and no scenery."""
    cells, size = state.cells, hexes.size
    capitals = {player.capital: number for number, player in enumerate(state.players)}
    for number, terrain in enumerate(state.board.terrain.tolist()):
        centre, cell = hexes.centre(number), cells.get(number)
        if cell is None:
            if terrain == Terrain.WATER:
                _hexagon(canvas, centre, size, GROUND[terrain])
        elif fills is None:
            at_home = cell.owner is not None and capitals.get(number) == cell.owner
            _land(canvas, centre, size, terrain, cell, at_home, colours)
        else:
            _hexagon(canvas, centre, size, _in_fog(cell, fills[number]))
    for number, cell in cells.items():
        if cell.owner is not None:
            for way, other in enumerate(state.board.neighbours(number)):
                if other is None or cells[other].owner != cell.owner:
                    _border(canvas, hexes.centre(number), size, way, colours[cell.owner])


def _hexagon(canvas: Canvas, centre: Point, size: int, fill: RGB) -> None:
    canvas.polygon(corners(centre, size * 0.97), fill)


@cached
def _border(canvas: Canvas, centre: Point, size: int, way: int, colour: RGB) -> None:
    canvas.line(corners(centre, size * 0.92)[way : way + 2], colour, size / 10)


def _ground(cell: Cell, terrain: int, size: int, colours: Sequence[RGB]) -> RGB:
    if cell.owner is None:
        return GROUND[terrain]
    return mix(GROUND[terrain], colours[cell.owner], 0.42 if size >= _ROOMY else 0.65)


def _in_fog(cell: Cell, colour: RGB) -> RGB:
    return mix(colour, BACKDROP, 0.55 * cell.hidden)


def _seats(canvas: Canvas, hexes: Hexes, state: State) -> None:
    """Each player's number flies over its capital, clear of the armies there."""
    above, cells = 0.63 * hexes.size + symbols.SEAT_HEIGHT / 2, state.cells
    for number, player in enumerate(state.players):
        if player.capital is not None and cells[player.capital].owner == number:
            symbols.seat(canvas, hexes.centre(player.capital) - above * 1j, number)


def _arrows(hexes: Hexes, state: State, orders: Orders) -> Iterator[tuple[Point, int, str]]:
    """The start, the target and the kind of each order."""
    places = army_places(hexes, state)
    for army in state.armies:
        kind, target = orders.get(army.player, {}).get(army.slot, ("none", 0))
        if kind != "none":
            yield places[army.player, army.cell], target, kind


def label_places(state: State, orders: Orders) -> dict[int, Point]:
    """Where the middle of each cell's number goes: at its foot, unless an arrow's head is there."""
    hexes, heads = Hexes(state.board), defaultdict[int, list[Point]](list)
    for start, target, _ in _arrows(hexes, state, orders):
        if abs(back := start - hexes.footing(target)) >= hexes.size:
            heads[target].append(hexes.footing(target) + 0.55 * hexes.size * back / abs(back))

    def place(cell: int) -> Point:
        spots = (hexes.centre(cell) + hexes.size * each for each in _LABEL_SPOTS)
        enough = 0.6 * hexes.size
        return max(spots, key=lambda at: min([enough, *(abs(at - each) for each in heads[cell])]))

    return {cell: place(cell) for cell in state.cells}


def _worths(canvas: Canvas, hexes: Hexes, state: State, colours: Colours) -> None:
    terrain = state.board.terrain.tolist()
    for number, cell in state.cells.items():
        _worth(canvas, hexes.centre(number), hexes.size, terrain[number], cell, colours)


@cached
def _worth(
    canvas: Canvas, centre: Point, size: int, terrain: int, cell: Cell, colours: Colours
) -> None:
    """On its own ground, as an arrow may pass under it."""
    at, ground = (
        centre + size * (-0.56 - 0.33j),
        _in_fog(cell, _ground(cell, terrain, size, colours)),
    )
    canvas.words(at, str(cell.worth), size * 0.3, (40, 38, 44), halo=ground)


@cached
def _land(
    canvas: Canvas,
    centre: Point,
    size: int,
    terrain: int,
    cell: Cell,
    capital: bool,
    colours: Colours,
) -> None:
    _hexagon(canvas, centre, size, _in_fog(cell, _ground(cell, terrain, size, colours)))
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
        (player, cell): hexes.footing(cell) + hexes.size * 0.3 * (2 * n + 1 - len(here))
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
