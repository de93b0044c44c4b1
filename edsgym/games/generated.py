"""A new level for each episode, and the names by which any level can be found again."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from edsgym.arguments import checked_seed
from edsgym.games.generators import generate, generator
from edsgym.vgdl import Game, Level
from edsgym.vgdl.generating import checked_difficulty, is_name, read_name
from edsgym.vgdl.levels import split_numbers

MOST_LISTED = 100_000
FIXED_SEEDS = range(10)  # where each level is played in turn, and no seeds are given


@dataclass(frozen=True)
class Generated:
    """As an environment's `level`, it draws a level from the game's generator at each reset.

    Args:
        seeds: those to draw from. By default there are 2⁶³, none of them below 2⁶³, so levels
            do not repeat and are not those of any smaller seeds.
        difficulty: from 0 to 1; or a pair, between which it is drawn in hundredths.
    """

    seeds: Sequence[int] | None = None
    difficulty: float | tuple[float, float] = 0.5

    def __post_init__(self) -> None:
        seeds, difficulty = self.seeds, self.difficulty
        # JSON, in which Gymnasium and Minari keep settings, has no ranges.
        if seeds is not None and not (isinstance(seeds, range) and seeds[MOST_LISTED:]):
            if not isinstance(seeds, Iterable) or not hasattr(seeds, "__len__"):
                raise TypeError(f"seeds is a range or a list of integers, not {seeds!r}")
            object.__setattr__(self, "seeds", tuple(map(checked_seed, seeds)))
        if self.seeds is not None and not self.seeds:
            raise ValueError("seeds is empty; leave it out for a new level in every episode")
        if isinstance(difficulty, tuple | list) and len(difficulty) == 2:
            object.__setattr__(self, "difficulty", tuple(map(checked_difficulty, difficulty)))
        else:
            object.__setattr__(self, "difficulty", checked_difficulty(difficulty))

    def draw(self, game: str | Game, rng: np.random.Generator) -> Level:
        """From raw draws, which NumPy keeps stable."""
        word, seeds, difficulty = int(rng.bit_generator.random_raw()), self.seeds, self.difficulty
        if isinstance(seeds, range):  # which may be too long for `len`
            seed = seeds[word % ((seeds[-1] - seeds[0]) // seeds.step + 1)]
        else:
            seed = word | 2**63 if seeds is None else seeds[word % len(seeds)]
        if isinstance(difficulty, tuple):
            low, high = sorted(difficulty)
            drawn = low + (high - low) * int(rng.bit_generator.random_raw()) / 2**64
            difficulty = min(max(round(drawn, 2), low), high)
        return generator(game, difficulty)(seed)


def from_name(game_name: str, name: str) -> Level | None:
    """The built-in game's level that a name such as "Zelda seed 7 (difficulty 0.8)" stands for."""
    if not is_name(name):
        return None
    return generate(game_name, *read_name(game_name, name))


def from_word(word: str) -> Generated | None:
    """What "generated" stands for; or "generated:7" or "generated:0-99", with those seeds."""
    if not word.lower().startswith("generated") or os.path.isfile(word):
        return None
    name, seeds = split_numbers(word) or (word, None)
    if name.lower().startswith("generated:"):
        raise ValueError(f"give one seed or a range, as in generated:0-99, not {word}")
    return Generated(seeds) if name.lower() == "generated" else None
