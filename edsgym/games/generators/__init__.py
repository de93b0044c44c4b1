"""Seeded level generators, so that an agent can be tested on levels that it was not trained on.

Each game has a module whose `draw(rng, difficulty)` returns a `Sketch`. A seed's level is part of
the interface: a change to any draw gives users other levels.
"""

import functools
import importlib
from collections.abc import Callable
from typing import SupportsIndex

from edsgym._core.drawing.primitives import DEFAULT_DIFFICULTY as DEFAULT
from edsgym._core.drawing.primitives import Difficulty, Rng
from edsgym.arguments import checked_seed
from edsgym.vgdl import Game, Level
from edsgym.vgdl.generating import checked_difficulty, level_name

__all__ = ["NAMES", "generate"]

NAMES = (
    "Aliens", "Bait", "Boulderdash", "Butterflies", "CamelRace", "Chase", "Crossfire",
    "Decepticoins", "Escape", "Flower", "Frogs", "Hungrybirds", "Invest", "Labyrinthdual",
    "Lemmings", "Missilecommand", "Roguelike", "Sistersavior", "Sokoban", "Waferthinmints",
    "Watergame", "Zelda",
)  # fmt: skip
HOW_TO_GIVE_ONE = "give it one, as in vgdl.load_game(path, generator=function)"
_BY_LOWER_CASE = {name.lower(): name for name in NAMES}


def generate(game_name: str | Game, seed: SupportsIndex, difficulty: float = DEFAULT) -> Level:
    """A new level, at a difficulty from 0 to 1, from a built-in game's name or a game's generator.

    The same seed and difficulty give the same level. That of a built-in game fits the observations
    of the game's own.
    """
    if not isinstance(game_name, str | Game):
        raise TypeError(f"give the game's name, such as 'Lemmings', not {game_name!r}")
    return generator(game_name, checked_difficulty(difficulty))(checked_seed(seed))


def generator(game: str | Game, difficulty: float) -> Callable[[int], Level]:
    """From a seed to its level."""
    if isinstance(game, str):
        return _built_in(game, difficulty)
    if game._own_levels:
        return functools.partial(game._own_levels.level, difficulty=difficulty)
    raise ValueError(f"{game.name} has no level generator of its own; {HOW_TO_GIVE_ONE}")


@functools.lru_cache(maxsize=512)
def _built_in(game_name: str, difficulty: float) -> Callable[[int], Level]:
    """With all but the seed looked up beforehand."""
    if (name := _BY_LOWER_CASE.get(game_name.lower())) is None:
        cause = f"{game_name[:100]!r} has no level generator"
        raise ValueError(f"{cause}; the games with one are {', '.join(NAMES)}")
    draw = importlib.import_module(f"{__name__}.{name.lower()}").draw
    setting = Difficulty(difficulty)

    def level(seed: int) -> Level:
        return Level(draw(Rng(seed), setting).rows(), level_name(name, seed, difficulty))

    return level
