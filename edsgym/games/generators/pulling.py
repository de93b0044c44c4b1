"""Box puzzles, made by playing them backwards: every pull can be undone by a push."""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, WALL, Cell, Sketch, Ways, apart, neighbours

BOX = "$"


class Yard:
    """Floor that is dug out of solid wall, within `allowed`, and a player who pulls boxes on it."""

    def __init__(self, sketch: Sketch, rng: Rng, allowed: set[Cell], player: Cell) -> None:
        self.sketch, self.player = sketch, player
        self._rng, self._allowed = rng, allowed
        sketch[player] = FLOOR

    def dig(self, strokes: int) -> None:
        """Each stroke is a short straight line from the floor that was dug most lately."""
        floor = self.sketch.find()
        for _ in range(strokes):
            x, y = self._rng.pick(floor[-8:])
            dx, dy = self._rng.pick(neighbours((0, 0)))
            for _ in range(self._rng.between(1, 3)):
                x, y = cell = x + dx, y + dy
                if cell not in self._allowed:
                    break
                if self.sketch[cell] == WALL:
                    floor.append(cell)
                    self.sketch[cell] = FLOOR

    def reach(self) -> list[Cell]:
        return list(Ways(self.sketch, self.player).steps)

    def pull(self, box: Cell, origin: Cell, shunned: set[Cell]) -> Cell:
        """Take a box a few steps farther from `origin` if it can be, and say where it is."""
        reach = Ways(self.sketch, self.player).steps
        for stand in self._rng.shuffled(neighbours(box)):
            if stand not in reach or apart(stand, origin) < apart(box, origin):
                continue
            start, dx, dy = box, stand[0] - box[0], stand[1] - box[1]
            for _ in range(self._rng.between(1, 3)):
                behind = stand[0] + dx, stand[1] + dy
                if stand in shunned or behind not in self._allowed or self.sketch[behind] == BOX:
                    break
                self.sketch.update({box: FLOOR, stand: BOX, behind: FLOOR})
                box, stand, self.player = stand, behind, behind
            if box != start:
                self._dig_round(box, dx, dy)
                break
        return box

    def _dig_round(self, box: Cell, dx: int, dy: int) -> None:
        """Keep the player from being shut in by the box. More floor spoils no solution."""
        x, y = box
        lanes = [
            [(x + along * dx + side * dy, y + along * dy + side * dx) for along in (-1, 0, 1)]
            for side in self._rng.shuffled((-1, 1))
        ]
        usable = [
            [cell for cell in lane if self.sketch[cell] == WALL]
            for lane in lanes
            if all(cell in self._allowed and self.sketch[cell] != BOX for cell in lane)
        ]
        if usable:
            least = min(usable, key=len)
            self.sketch.paint(least, FLOOR)


def causeway(
    rng: Rng, size: Cell, *, pits: int, pulls: int, strokes: int, characters: str
) -> tuple[Sketch, list[Cell]]:
    """A prize behind a line of up to so many pits, a box for each, and the floor of their yard.

    `characters` are those of the prize, a pit and a box.
    """
    prize, pit, box_character = list(characters)
    sketch = Sketch(*size, inside=WALL)
    x, mouth_y = rng.between(1, sketch.width - 2), pits + 2
    mouth, run_up = (x, mouth_y), (x, mouth_y + 1)
    allowed = {cell for cell in sketch.inside if abs(cell[0] - x) > 1 or cell[1] >= mouth_y}
    yard = Yard(sketch, rng, allowed, run_up)
    sketch[mouth] = FLOOR
    yard.dig(strokes)
    line = [(x, y) for y in range(2, mouth_y)]  # the deepest pit is the last to be filled
    count = 0
    while count < pits and {mouth, run_up} <= set(yard.reach()):
        count += 1
        box, yard.player = mouth, run_up
        sketch[box] = BOX
        for _ in range(pulls):
            box = yard.pull(box, mouth, set())
    floor = sketch.find(FLOOR + BOX)
    sketch[rng.pick(yard.reach())] = "A"
    sketch.paint(sketch.find(BOX), box_character)
    sketch.paint(line, FLOOR)
    sketch.paint(line[:count], pit)
    sketch[x, 1] = prize
    return sketch, floor
