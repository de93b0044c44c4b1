"""Three hostages along a round that is over before the scorpion can crawl to any part of it."""

from edsgym.games.generators.difficulty import Difficulty
from edsgym.games.generators.rng import Rng
from edsgym.games.generators.sketch import FLOOR, Sketch, Ways, apart
from edsgym.games.generators.terrain import arena

# A step takes two ticks at most, with its turn, and the scorpion takes 16.
LONGEST_LEG = 13
SCORPION_REACH = 3 * LONGEST_LEG * 2 // 16 + 1
DANGER = "!"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = arena(rng, rng.between(12, 20), rng.between(9, 10), smallest=2, door=2)
    scorpion = sketch.place(rng, "p", [cell for cell in sketch.inside if cell[0] <= 3])
    crawls = Ways(sketch, scorpion)
    danger = [cell for cell, steps in crawls.steps.items() if 0 < steps <= SCORPION_REACH]
    sketch.paint(danger, DANGER)
    here = sketch.place(rng, "A", Ways(sketch, crawls.farthest(1)[0]).steps)
    taken = [here]
    leg, room = difficulty.whole(3, LONGEST_LEG, LONGEST_LEG), difficulty.whole(0, 2, 7)
    for _ in range(3):
        steps = Ways(sketch, here, FLOOR + "As").steps
        near = [cell for cell in steps if steps[cell] <= leg and cell not in taken]
        roomy = [cell for cell in near if all(apart(cell, other) > room for other in taken)]
        here = sketch.place(rng, "s", roomy or near)
        taken.append(here)
    sketch.paint(danger, FLOOR)
    return sketch.flip(rng)
