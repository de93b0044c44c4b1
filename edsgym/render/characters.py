"""A state as plain text, with one character for each cell."""

import functools
import string
from dataclasses import dataclass

from edsgym.render.lettering import numeral, printable
from edsgym.render.status import has_health
from edsgym.render.themes import layers, nearest_direction
from edsgym.vgdl import Direction, Game, State
from edsgym.vgdl.sprites import MovingAvatar

_WAYS = (Direction.UP, Direction.LEFT, Direction.DOWN, Direction.RIGHT)
_ARROWS = ("^<v>", "M{W}")  # for the first two types of avatar that face a way
# ASCII, then enough accented letters, each one column wide, for the largest game.
_ALPHABET = (
    string.ascii_letters
    + string.digits
    + string.punctuation
    + "".join(filter(str.isalpha, map(chr, range(0xC0, 0x180))))
)
_LEGEND_WIDTH = 80


@dataclass(frozen=True)
class _Script:
    """`signs` has one character for each type, or one for each of `_WAYS`, from the bottom up."""

    signs: dict[str, str]
    avatars: frozenset[str]
    has_health: bool
    legend: str


def text(state: State) -> str:
    """The topmost sprite of each cell, then a status line for each player, and a legend."""
    script, level, block = _script(state.game), state.level, state.block
    depths = {name: depth for depth, name in enumerate(script.signs)}
    grid = [[" "] * level.width for _ in range(level.height)]
    facings = []
    poses = [pose for pose in state.poses() if pose[0] in depths]
    for name, x, y, *towards in sorted(poses, key=lambda pose: depths[pose[0]]):
        sign = script.signs[name]
        if name in script.avatars and (facing := nearest_direction(*towards)) in _WAYS:
            facings.append(f"facing {facing.name.lower()}")
            sign = sign[_WAYS.index(facing) % len(sign)]
        row, column = (y + block // 2) // block, (x + block // 2) // block
        if 0 <= row < level.height and 0 <= column < level.width:
            grid[row][column] = sign[0]
    lines = list(map("".join, grid))
    for player in state.players:
        readings = [f"score {numeral(player.score)}", f"tick {state.tick}"]
        readings += [f"health {player.health}"] * script.has_health
        readings += [f"{printable(name)} {count}" for name, count in player.resources.items()]
        readings += facings * (state.game.players == 1)  # two avatars show theirs by their signs
        readings += [player.outcome.upper()] if player.outcome else []
        lines.append("  ".join(dict.fromkeys(readings)))
    return "\n".join([*lines, script.legend, ""])


@functools.lru_cache(maxsize=64)
def _script(game: Game) -> _Script:
    kinds = layers(game)
    names = [kind.name for kind in kinds]
    avatars = [kind.name for kind in kinds if isinstance(kind, MovingAvatar) and kind.oriented]
    signs = dict(zip(avatars, _ARROWS, strict=False))
    free = dict.fromkeys(sign for sign in _ALPHABET if sign not in "".join(signs.values()))

    def assign(name: str, wishes: str) -> None:
        if name not in signs and (sign := next((one for one in wishes if one in free), None)):
            signs[name] = sign
            del free[sign]

    # A level's character stands for the top of its stack; the barest stack has the best claim.
    for character, stack in sorted(game.catalogue.mapping.items(), key=lambda item: len(item[1])):
        if shown := {game.catalogue.names[number] for number in stack}.intersection(names):
            assign(max(shown, key=names.index), character)
    for name in names:
        assign(name, name[:1] + name[:1].swapcase() + name + _ALPHABET)
    signs = {name: signs[name] for name in names}
    return _Script(signs, frozenset(avatars), has_health(game), _legend(signs))


def _legend(signs: dict[str, str]) -> str:
    lines = [""]
    for name, sign in signs.items():
        entry = f"{sign} {printable(name)}"
        if lines[-1] and len(lines[-1]) + len(entry) > _LEGEND_WIDTH:
            lines.append("")
        lines[-1] += f"{entry}  "
    return "\n".join(map(str.rstrip, lines))
