"""A dungeon whose exit is behind a lock, with the weapon near the start and no monster there."""

from edsgym.games.generators.difficulty import Difficulty
from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, WALL, Sketch, Ways, apart, neighbours
from edsgym.games.generators.terrain import add_rooms

WEAPON, KEY, LOCK, EXIT, GOLD, POTION, MARKET, SPIDER, PHANTOM = "sklxghmrp"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    side = difficulty.span((10, 12), (14, 17), (19, 21))
    sketch = Sketch(rng.between(*side), rng.between(*side))
    add_rooms(sketch, rng, depth=difficulty.whole(2, 3, 4), smallest=3, door=1)
    # Rooms are three cells wide or more, so a vault in a corner stands in no doorway.
    vault = sketch.width - 2, sketch.height - 2
    lock, wall = rng.shuffled(near for near in neighbours(vault) if sketch[near] != WALL)
    sketch.update({vault: EXIT, lock: LOCK, wall: WALL})
    avatar = sketch.place(rng, "A", [cell for cell in sketch.inside if max(cell) <= 3])
    ways = Ways(sketch, avatar, FLOOR)
    floor = list(ways.steps)
    sketch.place(rng, WEAPON, floor[1 : difficulty.whole(6, 6, 20)])
    sketch.place(rng, KEY, floor[len(floor) // 2 :])
    loot = GOLD * rng.between(3, 7) + POTION * rng.between(*difficulty.span((4, 5), (3, 4), (0, 1)))
    sketch.scatter(rng, loot + MARKET, floor, gap=2)
    spiders = SPIDER * rng.between(*difficulty.span((0, 1), (2, 3), (12, 16)))
    phantoms = PHANTOM * rng.between(*difficulty.span((0, 0), (0, 1), (4, 6)))
    sketch.scatter(rng, spiders + phantoms, [cell for cell in floor if apart(cell, avatar) > 6])
    return sketch.flip(rng)
