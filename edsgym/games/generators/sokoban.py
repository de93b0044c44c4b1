"""A warehouse whose boxes were pulled off their goals, so that they can be pushed back."""

from edsgym._core.drawing.primitives import (
    BOX,
    FLOOR,
    WALL,
    Cell,
    Difficulty,
    Rng,
    Sketch,
    Yard,
    clear_of,
    neighbours,
)

SIDE = 10  # as in Boxoban
RIM = Sketch(SIDE, SIDE).find(WALL)
ON_GOAL = {FLOOR: "o", "A": "P"}


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = Sketch(SIDE, SIDE, inside=WALL)
    yard = Yard(sketch, rng, sketch.inside, (rng.between(3, SIDE - 4), rng.between(3, SIDE - 4)))
    boxes: dict[Cell, Cell] = {}  # by their goals
    count = rng.between(*difficulty.span((1, 1), (2, 3), (4, 5)))
    for _ in range(count):
        # No walk so far went through a wall, so a box may have stood in its place all along.
        for goal in rng.shuffled(sketch.find(WALL, clear_of(neighbours(yard.reach()), RIM))):
            sketch[goal] = BOX
            if (box := yard.pull(goal, goal, boxes)) != goal:
                boxes[goal] = box
                break
            sketch[goal] = WALL
        yard.dig(difficulty.whole(12, 16, 16) // count)
    for _ in range(difficulty.whole(0, 1, 3)):
        for goal, box in boxes.items():
            boxes[goal] = yard.pull(box, goal, boxes)
    sketch[rng.pick(yard.reach())] = "A"
    for goal in boxes:
        sketch[goal] = ON_GOAL[sketch[goal]]
    sketch.paint(boxes.values(), "*")
    return sketch
