"""A state as plain text, with one character for each cell."""

import functools
import string
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edsgym.render.lettering import numeral, printable
from edsgym.render.status import has_health
from edsgym.render.themes import layers, nearest_direction
from edsgym.render.top_sprites import top_sprites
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


@dataclass(frozen=True)
class _Sight:
    """The types that a player sees, from the bottom up, with the sign of each after a space."""

    names: tuple[str, ...]
    signs: NDArray[np.str_]
    arrows: dict[str, str]  # the signs of those that show which way they face
    fits_cells: bool  # whether none is larger than a cell


def signs(game: Game) -> dict[str, str]:
    return _script(game).signs


def shows_health(game: Game) -> bool:
    return _script(game).has_health


def nearest_cell(state: State, x: int, y: int) -> tuple[int, int]:
    """The row and column."""
    block = state.block
    return (y + block // 2) // block, (x + block // 2) // block


def rows(state: State, player: int | None = None) -> list[str]:
    """The sign of the topmost sprite that can be seen in each cell."""
    sight = _sight(state.game, player)
    if (grid := _quick_grid(state, sight)) is None:
        grid = np.full((state.level.height, state.level.width), " ")
        for name, x, y, *towards in _poses(state, sight):
            if _is_inside(cell := nearest_cell(state, x, y), grid):
                grid[cell] = _sign(sight, name, *towards)
    lines: list[str] = grid.view(f"U{grid.shape[1]}").ravel().tolist()
    return lines


def names_in(state: State, player: int, cell: tuple[int, int]) -> list[str]:
    """The types that can be seen in a cell, from the bottom up."""
    sight, found = _sight(state.game, player), list[str]()
    names, tops = sight.names, top_sprites(state, sight.names)
    if not (sight.fits_cells and _is_inside(cell, tops)):
        here = (
            name for name, x, y, *_ in _poses(state, sight) if nearest_cell(state, x, y) == cell
        )
        return list(dict.fromkeys(here))
    while top := tops.item(cell):
        found.insert(0, names[top - 1])
        tops = top_sprites(state, names[: top - 1])
    return found


def _quick_grid(state: State, sight: _Sight) -> NDArray[np.str_] | None:
    """None if only a list of all the sprites can tell: for large ones, and for avatars' doubles."""
    if not sight.fits_cells:
        return None
    tops = top_sprites(state, sight.names)
    grid, known = sight.signs.take(tops), tops.copy()
    for pose in filter(None, map(state.avatar, range(state.game.players))):
        name, x, y, *towards = pose
        cell = nearest_cell(state, x, y)
        if name in sight.arrows and _is_inside(cell, tops) and sight.names[tops[cell] - 1] == name:
            grid[cell], known[cell] = _sign(sight, name, *towards), 0
    left = known.tobytes()
    return None if any(sight.names.index(name) + 1 in left for name in sight.arrows) else grid


def _poses(state: State, sight: _Sight) -> list[tuple[str, int, int, float, float]]:
    depths = {name: depth for depth, name in enumerate(sight.names)}
    seen = (pose for pose in state.poses() if pose[0] in depths)
    return sorted(seen, key=lambda pose: depths[pose[0]])


def _is_inside(cell: tuple[int, int], grid: NDArray[np.generic]) -> bool:
    height, width = grid.shape
    return 0 <= cell[0] < height and 0 <= cell[1] < width


def _sign(sight: _Sight, name: str, x: float, y: float) -> str:
    if name in sight.arrows and (facing := nearest_direction(x, y)) in _WAYS:
        return sight.arrows[name][_WAYS.index(facing)]
    return str(sight.signs[sight.names.index(name) + 1])


def text(state: State) -> str:
    """The topmost sprite of each cell, then a status line for each player, and a legend."""
    script, lines = _script(state.game), rows(state)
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
def _sight(game: Game, player: int | None) -> _Sight:
    nodes = {kind.name: kind for kind in layers(game)}
    seen = {
        name: signs
        for name, signs in _script(game).signs.items()
        if player is None or not for_player(nodes[name].invisible, player)
    }
    return _Sight(
        tuple(seen),
        np.array([" ", *(signs[0] for signs in seen.values())]),
        {name: signs for name, signs in seen.items() if len(signs) == len(_WAYS)},
        all(max(nodes[name].width, nodes[name].height) <= 1 for name in seen),
    )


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
