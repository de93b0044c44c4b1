"""A line of moves as text: `3R U 2(L S)` is RIGHT three times, UP, and twice LEFT and USE."""

import re
from collections.abc import Iterable
from typing import SupportsIndex

from edsgym.vgdl.actions import Action
from edsgym.vgdl.run_lengths import expand

LETTERS = "NULDRS"  # in the order of `Action`
MOST_MOVES = 1_000_001  # of the longest game
_REPEATS = re.compile(r"(.)\1+|(.{2,12}?)\2{2,}|.")
_NAMES = re.compile("|".join(Action.__members__))


def write_moves(moves: Iterable[SupportsIndex]) -> str:
    """The moves by their initials, with S for USE, and with a count before whatever repeats."""
    return _shortened("".join(LETTERS[Action(int(move))] for move in moves))


def _shortened(letters: str) -> str:
    words = []
    for match in _REPEATS.finditer(letters):
        unit = match[1] or match[2] or match[0]
        count = len(match[0]) // len(unit)
        words.append(
            f"{count}({_shortened(unit)})" if unit[1:] else f"{count}" * (count > 1) + unit
        )
    return " ".join(words)


def parse_moves(text: str) -> list[Action]:
    """Read what `write_moves` writes, in any letter case. Whole names, such as LEFT, serve too."""
    if not isinstance(text, str):
        raise TypeError(f"give the moves as text, such as '3R U', not {text!r:.100}")
    short = _NAMES.sub(lambda name: LETTERS[Action[name[0]]], text.upper())
    if wrong := re.search(rf"[^{LETTERS}0-9()\s]", short):
        known = ", ".join(f"{LETTERS[action]} for {action.name}" for action in Action)
        raise ValueError(f"{wrong[0]!r} is not a move; the moves are {known}")
    if re.search(r"[0-9]\s", short) or (line := expand("".join(short.split()), MOST_MOVES)) is None:
        raise ValueError(
            f"{text!r:.100} is not a line of moves: each count must be above zero and stand "
            f"before a move or a bracket, brackets must pair, and a line has at most {MOST_MOVES:,}"
        )
    return [Action(LETTERS.index(letter)) for letter in line]
