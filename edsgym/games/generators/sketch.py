"""A level while it is being drawn, and the ways through it."""

from collections.abc import Container, Iterable
from typing import Self

from edsgym.games.generators.rng import Rng

Cell = tuple[int, int]  # x, y
FLOOR, WALL = ".", "w"


class Sketch(dict[Cell, str]):
    """The character of each cell, in reading order."""

    def __init__(self, width: int, height: int, inside: str = FLOOR, rim: str = WALL) -> None:
        super().__init__(dict.fromkeys(rectangle(0, 0, width, height), rim))
        self.width, self.height = width, height
        self.inside = rectangle(1, 1, width - 2, height - 2)
        self.paint(self.inside, inside)

    def paint(self, cells: Iterable[Cell], character: str) -> None:
        self.update(dict.fromkeys(cells, character))

    def find(self, characters: str = FLOOR) -> list[Cell]:
        return [cell for cell, character in self.items() if character in characters]

    def place(self, rng: Rng, character: str, cells: Iterable[Cell]) -> Cell:
        """Put one thing on any of the cells that is still floor."""
        cell = rng.pick([cell for cell in cells if self[cell] == FLOOR])
        self[cell] = character
        return cell

    def scatter(self, rng: Rng, characters: str, cells: Iterable[Cell], gap: int = 1) -> list[Cell]:
        """Put things on those cells that are floor: `gap` steps apart, or else as they fit."""
        free = rng.shuffled(cell for cell in cells if self[cell] == FLOOR)
        chosen: list[Cell] = []
        for character in characters[: len(free)]:
            roomy = (cell for cell in free if all(apart(cell, other) >= gap for other in chosen))
            cell = next(roomy, free[0])
            free.remove(cell)
            chosen.append(cell)
            self[cell] = character
        return chosen

    def flip(self, rng: Rng, *, vertically: bool = True) -> Self:
        """Mirror it at random along each axis, so that no side is always the start."""
        across, down = rng.chance(0.5), vertically and rng.chance(0.5)
        for (x, y), character in list(self.items()):
            self[self.width - 1 - x if across else x, self.height - 1 - y if down else y] = (
                character
            )
        return self

    def rows(self) -> tuple[str, ...]:
        text = "".join(self.values())
        return tuple(text[start : start + self.width] for start in range(0, len(text), self.width))


class Ways:
    """The shortest walks from one cell. `steps` holds the cells in reach, nearest first."""

    def __init__(self, sketch: Sketch, start: Cell, over: Container[str] = FLOOR) -> None:
        self.steps = {start: 0}
        self._previous: dict[Cell, Cell] = {}
        queue = [start]
        for cell in queue:
            for beside in neighbours(cell):
                if beside not in self.steps and sketch[beside] in over:
                    self.steps[beside] = self.steps[cell] + 1
                    self._previous[beside] = cell
                    queue.append(beside)

    def to(self, end: Cell) -> list[Cell]:
        """The walk, with both of its ends."""
        walk = [end]
        for _ in range(self.steps[end]):
            walk.append(self._previous[walk[-1]])
        return walk[::-1]

    def beyond(self, steps: int) -> list[Cell]:
        return [cell for cell, distance in self.steps.items() if distance > steps]

    def farthest(self, count: int) -> list[Cell]:
        return list(self.steps)[-count:]

    def ends(self) -> list[Cell]:
        """The cells that no walk passes through, so that blocking them cuts nothing off."""
        passed = set(self._previous.values())
        return [cell for cell in self._previous if cell not in passed]


def rectangle(left: int, top: int, width: int, height: int) -> list[Cell]:
    return [(x, y) for y in range(top, top + height) for x in range(left, left + width)]


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y)


def apart(one: Cell, other: Cell) -> int:
    """The steps between two cells if nothing is in the way."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
