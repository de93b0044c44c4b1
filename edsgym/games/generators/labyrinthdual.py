"""A maze whose one way out has gates of alternate colours, each after a coat that opens it."""

from edsgym.games.generators.dice import Dice
from edsgym.games.generators.sketch import FLOOR, Sketch, Ways
from edsgym.games.generators.terrain import maze, thin_walls

COATS = {"r": "1", "b": "2"}


def draw(dice: Dice) -> Sketch:
    sketch = maze(dice, dice.between(15, 16), dice.between(13, 14))
    shortcuts = dice.shuffled(thin_walls(sketch))[: dice.between(2, 5)]
    (end,) = Ways(sketch, dice.pick(sketch.find())).farthest(1)
    ways = Ways(sketch, end)
    walk = ways.to(dice.pick(ways.farthest(12)))[::-1]
    sketch[walk[0]], sketch[end] = "A", "x"
    count = dice.between(2, 4)
    stretch = (len(walk) - 2) // count
    gates = [(index + 1) * stretch - dice.between(0, stretch // 3) for index in range(count)]
    colours = dice.shuffled(COATS) * 2
    for gate, colour in zip(gates, colours, strict=False):
        sketch[walk[gate]] = colour
    for index, gate in enumerate(gates):
        # What lies between this gate and the one before it.
        section = Ways(sketch, walk[gate - 1], FLOOR + "A")
        nooks = [cell for cell in section.ends() if cell not in walk]
        coat = sketch.place(dice, COATS[colours[index]], nooks or section.steps)
        if len(nooks) > 1 and dice.chance(0.5):
            wrong_coat = COATS[colours[index - 1]]
            sketch.place(dice, wrong_coat, [cell for cell in nooks if cell != coat])
    sketch.paint(shortcuts, "t")  # they were walls, so the way out needs none of them
    return sketch
