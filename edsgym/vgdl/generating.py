"""The names of generated levels, and the levels that a game's own generator makes."""

import numbers
import os
import re
from collections.abc import Callable, Sequence

import numpy as np

from edsgym._core.drawing.primitives import DEFAULT_DIFFICULTY
from edsgym.vgdl.levels import Level

LevelGenerator = Callable[[np.random.Generator, float], Level | str | Sequence[str]]
_NAME = re.compile(r"(?i)([^/\\]+) seed (-?[0-9]{1,700})(?: \(difficulty ([0-9.e-]{1,30})\))?")


def level_name(game_name: str, seed: int, difficulty: float) -> str:
    label = seed if seed.bit_length() < 2000 else hex(seed)  # Python limits decimal digits
    if difficulty == DEFAULT_DIFFICULTY:
        return f"{game_name} seed {label}"
    return f"{game_name} seed {label} (difficulty {difficulty + 0.0})"


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name.strip())) and not os.path.exists(name)


def read_name(game_name: str, name: str) -> tuple[int, float]:
    """The seed and difficulty in a name such as "Zelda seed 7 (difficulty 0.8)"."""
    game, seed, difficulty = _NAME.findall(name.strip())[0]
    if game.lower() != game_name.lower():
        raise ValueError(f"{name} is not a level of {game_name}")
    return int(seed), checked_difficulty(float(difficulty or DEFAULT_DIFFICULTY))


def checked_difficulty(difficulty: object) -> float:
    if type(difficulty) is float and 0 <= difficulty <= 1:  # spares the slow check of its type
        return difficulty
    fault = "a difficulty is a number from 0 (the easiest) to 1, not {!r}"
    if isinstance(difficulty, bool) or not isinstance(difficulty, numbers.Real):
        raise TypeError(fault.format(difficulty))
    if difficulty < 0 or not difficulty <= 1:  # NaN too
        raise ValueError(fault.format(difficulty))
    return float(difficulty)


class OwnLevels:
    """Turns a seed into the level that a user's generator makes of it."""

    def __init__(self, game_name: str, generator: LevelGenerator) -> None:
        if not callable(generator):
            raise TypeError(
                f"a generator is a function of (rng, difficulty), not {generator!r:.99}"
            )
        self._name, self._generator, self._repeats = game_name, generator, False

    def level(self, seed: int, difficulty: float) -> Level:
        level = self._made(seed, difficulty)
        if not self._repeats and self._made(seed, difficulty) != level:
            cure = "it must take all its random numbers from the rng that it is given"
            raise ValueError(f"the generator made two different levels for {level.file}; {cure}")
        self._repeats = True
        return level

    def _made(self, seed: int, difficulty: float) -> Level:
        name = level_name(self._name, seed, difficulty)
        entropy = np.random.SeedSequence(abs(seed), spawn_key=(1,) * (seed < 0))
        try:
            made = self._generator(np.random.default_rng(entropy), difficulty)
        except Exception as error:
            error.add_note(f"The generator was making {name}.")
            raise
        if isinstance(made, Level):
            return Level(made.rows, name, mapping=made.mapping)
        try:
            rows = made.strip("\n").splitlines() if isinstance(made, str) else [*map("".join, made)]
        except TypeError:
            wanted = "a level's text, its rows of characters, or a vgdl.Level"
            raise TypeError(f"{name}: a generator returns {wanted}, not {made!r:.100}") from None
        return Level(rows, name)
