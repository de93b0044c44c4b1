"""The usual Sokoban characters, known as XSB, put into those of the built-in game.

GVGAI's rules cannot simply map them: there `*` is a box and `.` is floor, and a space is nothing.
"""

import dataclasses

from edsgym.vgdl import Level
from edsgym.vgdl.levels import EMPTY
from edsgym.vgdl.sections import SOKOBAN_FLOOR

CHARACTERS = {"#": "w", "@": "A", "+": "P", "$": "*", "*": "B", ".": "o"}
_KEY = "# wall, @ player, $ box, . goal, * box on a goal, + player on a goal, and space, - or _"


def translate(level: Level) -> Level:
    """A level with no `#` is taken to be in the game's own characters already."""
    if level.mapping or not any("#" in row for row in level.rows):
        return level
    _check(level)
    inside = _inside(level)
    rows = (
        "".join(
            CHARACTERS.get(character, "." if (x, y) in inside else EMPTY)
            for x, character in enumerate(row)
        )
        for y, row in enumerate(level.rows)
    )
    return dataclasses.replace(level, rows=tuple(rows))


def _check(level: Level) -> None:
    players = 0
    for y, row in enumerate(level.rows):
        for x, character in enumerate(row):
            if character not in CHARACTERS and character not in SOKOBAN_FLOOR:
                cause = f"{character!r} in column {x + 1} is not a Sokoban character"
                raise level.error(y, f"{cause}; they are {_KEY} for floor")
            players += character in "@+"
            if players > 1:
                raise level.error(y, f"a second player is in column {x + 1}")
    text = "".join(level.rows)
    boxes, goals = (sum(map(text.count, characters)) for characters in ("$*", ".*+"))
    if not players:
        raise level.error(0, "the level that starts here has no player, '@'")
    if not 0 < boxes <= goals:
        counts = f"boxes: {boxes}, goals: {goals}"
        raise level.error(0, f"a level needs a box, and a goal for each one ({counts})")


def _inside(level: Level) -> set[tuple[int, int]]:
    """The cells that the walls enclose with the player."""
    rows = level.rows
    queue = [(x, y) for y, row in enumerate(rows) for x, at in enumerate(row) if at in "@+"]
    inside = set(queue)
    for x, y in queue:
        for near_x, near_y in (x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y):
            if not (0 <= near_y < len(rows) and 0 <= near_x < len(rows[near_y])):
                raise level.error(y, f"the walls have a gap: column {x + 1} leads off the level")
            if rows[near_y][near_x] != "#" and (near_x, near_y) not in inside:
                inside.add((near_x, near_y))
                queue.append((near_x, near_y))
    return inside
