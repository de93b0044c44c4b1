"""The built-in games: the 28 of the ensemble paper, each a module of rules with five levels."""

import functools
import importlib
from importlib import resources

from edsgym.vgdl import Game, parse_level
from edsgym.vgdl.errors import unknown

NAMES = (
    "Aliens", "Avoidgeorge", "Bait", "Butterflies", "CamelRace", "Chase", "Chopper", "Crossfire",
    "Digdug", "Escape", "Freeway", "Hungrybirds", "Infection", "Intersection", "Invest",
    "Labyrinthdual", "Lemmings", "Missilecommand", "Modality", "Plaqueattack", "Roguelike",
    "Seaquest", "Sistersavior", "Survivezombies", "Tercio", "Waitforbreakfast", "Watergame",
    "Whackamole",
)  # fmt: skip
DECEPTIVE = ("Butterflies", "Invest", "Lemmings", "Sistersavior")
LEVEL_COUNT = 5


def load(name: str) -> Game:
    """A built-in game by its name, in any letter case."""
    for known in NAMES:
        if known.lower() == str(name).lower():
            return _load(known)
    raise ValueError(unknown("game", str(name), NAMES))


@functools.cache
def _load(name: str) -> Game:
    module = importlib.import_module(f"{__name__}.{name.lower()}")
    folder = resources.files(__name__) / "levels"
    files = [folder / f"{name.lower()}_{index}.txt" for index in range(LEVEL_COUNT)]
    levels = [parse_level(file.read_text(encoding="utf-8"), file.name) for file in files]
    return Game(module.RULES, name, levels, module.__doc__ or "")
