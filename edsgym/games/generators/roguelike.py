"""A dungeon whose exit is behind a lock, with the weapon near the start and no monster there."""

from edsgym._core.drawing.primitives import (
    FLOOR,
    WALL,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    add_rooms,
    clear_of,
    neighbours,
    rectangle,
)

WEAPON, KEY, LOCK, EXIT, GOLD, POTION, MARKET, SPIDER, PHANTOM = "sklxghmrp"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    side = difficulty.span((10, 12), (14, 17), (19, 21))
    sketch = Sketch(rng.between(*side), rng.between(*side))
    add_rooms(sketch, rng, depth=difficulty.whole(2, 3, 4), smallest=3, door=1)
    # Rooms are three cells wide or more, so a vault in a corner stands in no doorway.
    vault = sketch.width - 2, sketch.height - 2
    lock, wall = rng.shuffled(sketch.find(FLOOR, neighbours([vault])))
    sketch[vault], sketch[lock], sketch[wall] = EXIT, LOCK, WALL
    avatar = sketch.place(rng, "A", rectangle(1, 1, 3, 3))
    floor = Ways(sketch, avatar).cells
    sketch.place(rng, WEAPON, floor[1 : difficulty.whole(6, 6, 20)])
    sketch.place(rng, KEY, floor[len(floor) // 2 :])
    loot = GOLD * rng.between(3, 7) + POTION * rng.between(*difficulty.span((4, 5), (3, 4), (0, 1)))
    sketch.scatter(rng, loot + MARKET, floor, gap=2)
    spiders = SPIDER * rng.between(*difficulty.span((0, 1), (2, 3), (12, 16)))
    phantoms = PHANTOM * rng.between(*difficulty.span((0, 0), (0, 1), (4, 6)))
    sketch.scatter(rng, spiders + phantoms, clear_of(floor, [avatar], 6))
    return sketch.flip(rng)
