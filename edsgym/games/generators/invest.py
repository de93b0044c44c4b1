"""A small market with coins enough for the cheapest loan, and too few for the dearest."""

from edsgym.games.generators.dice import Dice
from edsgym.games.generators.sketch import Sketch, Ways
from edsgym.games.generators.terrain import add_obstacles, add_rooms

INVESTORS = "skp"


def draw(dice: Dice) -> Sketch:
    sketch = Sketch(13, 7)
    add_rooms(sketch, dice, depth=dice.between(0, 2), smallest=2, door=dice.between(1, 2))
    add_obstacles(sketch, dice, tries=8, longest=3, mirror=dice.chance(0.5))
    ways = Ways(sketch, sketch.place(dice, "A", sketch.inside))
    # No investor stands in the way of anything, so no loan is forced on the player.
    sketch.scatter(dice, INVESTORS + dice.pick(["", "", "k", "p"]), ways.ends(), gap=3)
    sketch.scatter(dice, "c" * dice.between(3, 6), sketch.inside, gap=2)
    return sketch.flip(dice)
