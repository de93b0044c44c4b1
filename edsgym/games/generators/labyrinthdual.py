"""A maze whose one way out has gates of alternate colours, each after a coat that opens it."""

from edsgym._core.drawing.primitives import (
    FLOOR,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    clear_of,
    maze,
    thin_walls,
)

COATS = {"r": "1", "b": "2"}


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    width = rng.between(*difficulty.span((11, 12), (15, 16), (16, 16)))
    sketch = maze(rng, width, rng.between(*difficulty.span((9, 10), (13, 14), (14, 14))))
    traps = difficulty.span((0, 1), (2, 5), (6, 9))
    shortcuts = rng.shuffled(thin_walls(sketch))[: rng.between(*traps)]
    (end,) = Ways(sketch, rng.pick(sketch.find(FLOOR))).farthest(1)
    ways = Ways(sketch, end)
    walk = ways.to(rng.pick(ways.farthest(12)))[::-1]
    sketch[walk[0]], sketch[end] = "A", "x"
    count = rng.between(*difficulty.span((1, 1), (2, 4), (5, 6)))
    stretch = (len(walk) - 2) // count
    gates = [(index + 1) * stretch - rng.between(0, stretch // 3) for index in range(count)]
    colours = rng.shuffled(COATS) * 3
    for gate, colour in zip(gates, colours, strict=False):
        sketch[walk[gate]] = colour
    for index, gate in enumerate(gates):
        # What lies between this gate and the one before it.
        section = Ways(sketch, walk[gate - 1], FLOOR + "A")
        nooks = clear_of(section.ends(), walk)
        sketch.place(rng, COATS[colours[index]], nooks or section.cells)
        if len(nooks) > 1 and rng.chance(difficulty.real(0, 0.5, 1)):
            sketch.place(rng, COATS[colours[index - 1]], nooks)  # the wrong coat
    sketch.paint(shortcuts, "t")  # they were walls, so the way out needs none of them
    return sketch
