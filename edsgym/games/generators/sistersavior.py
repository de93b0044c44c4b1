"""Three hostages along a round that is over before the scorpion can crawl to any part of it."""

from edsgym._core.drawing.primitives import (
    FLOOR,
    Difficulty,
    Rng,
    Sketch,
    Ways,
    clear_of,
    rectangle,
)
from edsgym.games.generators.arena import arena

# A step takes two ticks at most, with its turn, and the scorpion takes 16.
LONGEST_LEG = 13
SCORPION_REACH = 3 * LONGEST_LEG * 2 // 16 + 1
DANGER = "!"


def draw(rng: Rng, difficulty: Difficulty) -> Sketch:
    sketch = arena(rng, rng.between(12, 20), rng.between(9, 10), smallest=2, door=2)
    scorpion = sketch.place(rng, "p", rectangle(1, 1, 3, sketch.height - 2))
    crawls = Ways(sketch, scorpion)
    danger = crawls.within(SCORPION_REACH)[1:]
    sketch.paint(danger, DANGER)
    here = sketch.place(rng, "A", Ways(sketch, crawls.farthest(1)[0]).cells)
    taken = [here]
    leg, room = difficulty.whole(3, LONGEST_LEG, LONGEST_LEG), difficulty.whole(0, 2, 7)
    for _ in range(3):
        near = Ways(sketch, here, FLOOR + "As").within(leg)
        here = sketch.place(rng, "s", clear_of(near, taken, room) or near)
        taken.append(here)
    sketch.paint(danger, FLOOR)
    return sketch.flip(rng)
