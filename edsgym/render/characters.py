"""A state as plain text, with one character for each cell."""

import functools
import string
from dataclasses import dataclass

from edsgym.render.lettering import numeral, printable
from edsgym.render.status import has_health
from edsgym.render.themes import layers, nearest_direction
from edsgym.vgdl import Direction, Game, State
from edsgym.vgdl.parameters import for_player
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


Cells = dict[tuple[int, int], list[tuple[str, str]]]


def signs(game: Game) -> dict[str, str]:
    return _script(game).signs


def nearest_cell(state: State, x: int, y: int) -> tuple[int, int]:
    """The row and column."""
    return (y + state.block // 2) // state.block, (x + state.block // 2) // state.block


def cells(state: State, player: int | None = None) -> Cells:
    """By (row, column), the name and sign of each sprite that can be seen, from the bottom up."""
    script, nodes = _script(state.game), state.game.catalogue.nodes
    seen = [
        name
        for name in script.signs
        if player is None or not for_player(nodes[name].invisible, player)
    ]
    depths = {name: depth for depth, name in enumerate(seen)}
    found: Cells = {}
    poses = [pose for pose in state.poses() if pose[0] in depths]
    for name, x, y, *towards in sorted(poses, key=lambda pose: depths[pose[0]]):
        sign = script.signs[name]
        if name in script.avatars and (facing := nearest_direction(*towards)) in _WAYS:
            sign = sign[_WAYS.index(facing) % len(sign)]
        found.setdefault(nearest_cell(state, x, y), []).append((name, sign[0]))
    return found


def text(state: State) -> str:
    """The topmost sprite of each cell, then a status line for each player, and a legend."""
    script, level, stacks = _script(state.game), state.level, cells(state)
    lines = [
        "".join(stacks.get((row, column), [("", " ")])[-1][1] for column in range(level.width))
        for row in range(level.height)
    ]
    pose = state.avatar(0)
    facing = nearest_direction(*pose[3:]) if pose and pose[0] in script.avatars else None
    facings = [f"facing {facing.name.lower()}"] if facing and facing in _WAYS else []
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
