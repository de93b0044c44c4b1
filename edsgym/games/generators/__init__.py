"""Seeded level generators, so that an agent can be tested on levels that it was not trained on.

Each game has a module whose `draw(rng)` returns a `Sketch`. A seed's level is part of the
interface: a change to any draw gives users other levels.
"""

import importlib
import operator
from typing import SupportsIndex

from edsgym.games.generators.rng import Rng
from edsgym.vgdl import Level

__all__ = ["NAMES", "generate"]

NAMES = (
    "Aliens", "Butterflies", "Crossfire", "Escape", "Hungrybirds", "Invest", "Labyrinthdual",
    "Lemmings", "Sistersavior",
)  # fmt: skip


def generate(game_name: str, seed: SupportsIndex) -> Level:
    """A new level of a game, named in any letter case. The same seed gives the same level.

    It fits the observations of the game's own levels.
    """
    if not isinstance(game_name, str):
        raise TypeError(f"give the game's name, such as 'Lemmings', not {game_name!r}")
    name = game_name.capitalize()
    if name not in NAMES:
        cause = f"{game_name[:100]!r} has no level generator"
        raise ValueError(f"{cause}; the games with one are {', '.join(NAMES)}")
    if not isinstance(seed, SupportsIndex):
        raise TypeError(f"a seed is an integer, not {seed!r}")
    seed = operator.index(seed)
    sketch = importlib.import_module(f"{__name__}.{name.lower()}").draw(Rng(seed))
    label = seed if seed.bit_length() < 2000 else hex(seed)  # Python limits decimal digits
    return Level(sketch.rows(), f"{name} seed {label}")
