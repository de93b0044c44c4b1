"""A maze whose one way out has gates of alternate colours, each after a coat that opens it."""

from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Sketch, Ways
from edsgym.games.generators.terrain import maze, thin_walls

COATS = {"r": "1", "b": "2"}


def draw(rng: Rng) -> Sketch:
    sketch = maze(rng, rng.between(15, 16), rng.between(13, 14))
    shortcuts = rng.shuffled(thin_walls(sketch))[: rng.between(2, 5)]
    (end,) = Ways(sketch, rng.pick(sketch.find())).farthest(1)
    ways = Ways(sketch, end)
    walk = ways.to(rng.pick(ways.farthest(12)))[::-1]
    sketch[walk[0]], sketch[end] = "A", "x"
    count = rng.between(2, 4)
    stretch = (len(walk) - 2) // count
    gates = [(index + 1) * stretch - rng.between(0, stretch // 3) for index in range(count)]
    colours = rng.shuffled(COATS) * 2
    for gate, colour in zip(gates, colours, strict=False):
        sketch[walk[gate]] = colour
    for index, gate in enumerate(gates):
        # What lies between this gate and the one before it.
        section = Ways(sketch, walk[gate - 1], FLOOR + "A")
        nooks = [cell for cell in section.ends() if cell not in walk]
        coat = sketch.place(rng, COATS[colours[index]], nooks or section.steps)
        if len(nooks) > 1 and rng.chance(0.5):
            wrong_coat = COATS[colours[index - 1]]
            sketch.place(rng, wrong_coat, [cell for cell in nooks if cell != coat])
    sketch.paint(shortcuts, "t")  # they were walls, so the way out needs none of them
    return sketch
