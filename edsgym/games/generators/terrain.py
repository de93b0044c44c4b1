"""Walls: rooms, free-standing obstacles and mazes. Each leaves all of the floor connected."""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, WALL, Cell, Sketch, neighbours, rectangle


def add_rooms(sketch: Sketch, rng: Rng, *, depth: int, smallest: int, door: int) -> None:
    """Split an empty sketch in two, `depth` times over, by walls with doorways `door` wide."""

    def split(xs: range, ys: range, depth: int) -> None:
        upright = len(xs) >= len(ys)
        across, along = (xs, ys) if upright else (ys, xs)
        if depth == 0 or len(across) <= 2 * smallest:
            return
        cut = rng.between(smallest, len(across) - smallest - 1)

        def line(offset: int) -> list[Cell]:
            return [(across[offset], at) if upright else (at, across[offset]) for at in along]

        wall = line(cut)
        sketch.paint(wall, WALL)
        for half in across[:cut], across[cut + 1 :]:
            split(half if upright else xs, ys if upright else half, depth - 1)
        # Doorways come last, so that no later wall stands in one.
        sides = zip(line(cut - 1), line(cut + 1), strict=True)
        clear = [
            at for at, (one, other) in enumerate(sides) if sketch[one] == sketch[other] != WALL
        ]
        for _ in range(2 if len(wall) > 3 * door and rng.chance(0.5) else 1):
            first = max(0, min(rng.pick(clear), len(wall) - door))
            sketch.paint(wall[first : first + door], FLOOR)

    split(range(1, sketch.width - 1), range(1, sketch.height - 1), depth)


def add_obstacles(sketch: Sketch, rng: Rng, *, tries: int, longest: int, mirror: bool) -> None:
    """Add bars, blocks and corners, each only where there is floor all the way round it."""
    for _ in range(tries):
        width = rng.between(1, min(longest, sketch.width - 4))
        height = rng.between(1, min(longest, sketch.height - 4))
        left = rng.between(2, sketch.width - 2 - width)
        top = rng.between(2, sketch.height - 2 - height)
        row = rectangle(left, rng.pick([top, top + height - 1]), width, 1)
        column = rectangle(rng.pick([left, left + width - 1]), top, 1, height)
        block = rectangle(left, top, min(width, 3), min(height, 2))
        shape = rng.pick([row, column, row + column, block])
        twin = [(sketch.width - 1 - x, y) for x, y in shape]
        for cells in [shape, twin] if mirror else [shape]:
            around = (near for x, y in cells for near in rectangle(x - 1, y - 1, 3, 3))
            if all(sketch[near] == FLOOR for near in around):
                sketch.paint(cells, WALL)


def arena(rng: Rng, width: int, height: int, *, smallest: int, door: int) -> Sketch:
    """Anything from one symmetric hall of obstacles to eight rooms."""
    sketch = Sketch(width, height)
    depth = rng.between(0, 3)
    add_rooms(sketch, rng, depth=depth, smallest=smallest, door=door)
    tries = width * height // rng.between(12, 30) + 2
    add_obstacles(sketch, rng, tries=tries, longest=height // 2, mirror=depth == 0)
    return sketch


def maze(rng: Rng, width: int, height: int) -> Sketch:
    """Winding corridors, with exactly one way between any two cells."""
    sketch = Sketch(width, height, inside=WALL)
    xs, ys = _corridors(rng, width), _corridors(rng, height)
    unvisited = set(rectangle(0, 0, len(xs), len(ys)))
    trail = [(rng.between(0, len(xs) - 1), rng.between(0, len(ys) - 1))]
    unvisited.remove(trail[0])
    branching = rng.between(0, 4) / 10
    while trail:  # each turn visits a junction or is done with one
        here = rng.pick(trail) if rng.chance(branching) else trail[-1]
        if not (onward := [there for there in neighbours(here) if there in unvisited]):
            trail.remove(here)
            continue
        there = rng.pick(onward)
        unvisited.remove(there)
        trail.append(there)
        (left, top), (right, bottom) = sorted((xs[i], ys[j]) for i, j in (here, there))
        sketch.paint(rectangle(left, top, right - left + 1, bottom - top + 1), FLOOR)
    return sketch


def thin_walls(sketch: Sketch) -> list[Cell]:
    """The walls that have a corridor on two opposite sides, and wall on the other two."""
    shapes = ([FLOOR, WALL] * 2, [WALL, FLOOR] * 2)
    walls = (cell for cell in sketch.inside if sketch[cell] == WALL)
    return [cell for cell in walls if [sketch[near] for near in neighbours(cell)] in shapes]


def _corridors(rng: Rng, side: int) -> list[int]:
    """Every other line; an even side has one line to spare, which makes a thick wall."""
    lines = range(1, side - 1, 2)
    thick = rng.between(1, len(lines) - 1) if side % 2 == 0 else len(lines)
    return [line + (index >= thick) for index, line in enumerate(lines)]
