"""Seeded level generators, so that an agent can be tested on levels that it was not trained on.

Each game has a module whose `draw(rng, difficulty)` returns a `Sketch`. A seed's level is part of
the interface: a change to any draw gives users other levels.
"""

import functools
import importlib
import numbers
from collections.abc import Callable
from typing import SupportsIndex

from edsgym._core.drawing.primitives import DEFAULT_DIFFICULTY as DEFAULT
from edsgym._core.drawing.primitives import Difficulty, Rng
from edsgym.arguments import checked_seed
from edsgym.vgdl import Level

__all__ = ["NAMES", "generate"]

NAMES = (
    "Aliens", "Bait", "Boulderdash", "Butterflies", "CamelRace", "Chase", "Crossfire",
    "Decepticoins", "Escape", "Flower", "Frogs", "Hungrybirds", "Invest", "Labyrinthdual",
    "Lemmings", "Missilecommand", "Roguelike", "Sistersavior", "Sokoban", "Waferthinmints",
    "Watergame", "Zelda",
)  # fmt: skip
_BY_LOWER_CASE = {name.lower(): name for name in NAMES}


def generate(game_name: str, seed: SupportsIndex, difficulty: float = DEFAULT) -> Level:
    """A new level of a game, named in any letter case, at a difficulty from 0 to 1.

    The same seed and difficulty give the same level. It fits the observations of the game's own.
    """
    if not isinstance(game_name, str):
        raise TypeError(f"give the game's name, such as 'Lemmings', not {game_name!r}")
    return generator(game_name, checked_difficulty(difficulty))(checked_seed(seed))


@functools.lru_cache(maxsize=512)
def generator(game_name: str, difficulty: float) -> Callable[[int], Level]:
    """From a seed to its level, with all else looked up beforehand."""
    if (name := _BY_LOWER_CASE.get(game_name.lower())) is None:
        cause = f"{game_name[:100]!r} has no level generator"
        raise ValueError(f"{cause}; the games with one are {', '.join(NAMES)}")
    draw = importlib.import_module(f"{__name__}.{name.lower()}").draw
    setting = Difficulty(difficulty)
    unusual = "" if difficulty == DEFAULT else f" (difficulty {difficulty + 0.0})"

    def level(seed: int) -> Level:
        label = seed if seed.bit_length() < 2000 else hex(seed)  # Python limits decimal digits
        return Level(draw(Rng(seed), setting).rows(), f"{name} seed {label}{unusual}")

    return level


def checked_difficulty(difficulty: object) -> float:
    if type(difficulty) is float and 0 <= difficulty <= 1:  # spares the slow check of its type
        return difficulty
    fault = "a difficulty is a number from 0 (the easiest) to 1, not {!r}"
    if isinstance(difficulty, bool) or not isinstance(difficulty, numbers.Real):
        raise TypeError(fault.format(difficulty))
    if difficulty < 0 or not difficulty <= 1:  # NaN too
        raise ValueError(fault.format(difficulty))
    return float(difficulty)
