"""A warehouse whose boxes were pulled off their goals, so that they can be pushed back."""

from edsgym.games.generators.difficulty import Difficulty
from edsgym.games.generators.pulling import BOX, Yard
from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, WALL, Cell, Sketch, neighbours

SIDE = 10  # as in Boxoban
ON_GOAL = {FLOOR: "o", "A": "P"}


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(SIDE, SIDE, inside=WALL)
    allowed = set(sketch.inside)
    yard = Yard(sketch, rng, allowed, (rng.between(3, SIDE - 4), rng.between(3, SIDE - 4)))
    boxes: dict[Cell, Cell] = {}  # by their goals
    count = rng.between(*difficulty.span((1, 1), (2, 3), (4, 5)))
    for _ in range(count):
        # No walk so far went through a wall, so a box may have stood in its place all along.
        beside = [near for cell in yard.reach() for near in neighbours(cell) if near in allowed]
        for goal in rng.shuffled(cell for cell in beside if sketch[cell] == WALL):
            sketch[goal] = BOX
            if (box := yard.pull(goal, goal, set(boxes))) != goal:
                boxes[goal] = box
                break
            sketch[goal] = WALL
        yard.dig(difficulty.whole(12, 16, 16) // count)
    for _ in range(difficulty.whole(0, 1, 3)):
        for goal, box in boxes.items():
            boxes[goal] = yard.pull(box, goal, set(boxes))
    sketch[rng.pick(yard.reach())] = "A"
    sketch.update({goal: ON_GOAL[sketch[goal]] for goal in boxes})
    sketch.paint(boxes.values(), "*")
    return sketch
