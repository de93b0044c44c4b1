"""The usual Sokoban characters, known as XSB, put into those of the built-in game.

GVGAI's rules cannot simply map them: there `*` is a box and `.` is floor, and a space is nothing.
"""

import dataclasses

from edsgym.vgdl import Game, Level
from edsgym.vgdl.boards import SOKOBAN_FLOOR, is_run_length, reached
from edsgym.vgdl.levels import EMPTY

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
                if is_run_length(row):
                    cause = f"this run-length row is malformed, or too long for a level: {cause}"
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
    rows, inside = level.rows, reached(level.rows, "@+", "#")
    on = {(x, y) for x, y in inside if 0 <= y < len(rows) and 0 <= x < len(rows[y])}
    if off := inside - on:
        y, x = min((y, x) for x, y in on if {(x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y)} & off)
        raise level.error(y, f"the walls have a gap: column {x + 1} leads off the level")
    return inside


def is_sokoban(game: Game) -> bool:
    return game.name == "Sokoban" and {"box", "boxin", "hole"} <= set(game.catalogue.names)


def spare_goals(level: Level) -> str:
    """A remark on a level in the game's own characters, if it has more goals than boxes."""
    boxes, goals = (sum(map("".join(level.rows).count, each)) for each in ("*B", "oBP"))
    counts = f"it has more goals ({goals}) than boxes ({boxes})"
    return f"{counts}, and a win leaves goals empty" * (goals > boxes)


def walled_off_box(level: Level) -> str:
    """A remark on a box that is off its goal, and out of the player's reach."""
    inside = reached(level.rows, "AP", "w")
    for y, row in enumerate(level.rows):
        for x, character in enumerate(row):
            if character == "*" and (x, y) not in inside:
                return f"walls part the player from the box in row {y + 1}, column {x + 1}"
    return ""
