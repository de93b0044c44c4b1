"""Which sprites a level's characters stand for, and the program that plays them.

A new level may start every episode, so this is worked out once for all levels that differ only in
where their sprites are.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from edsgym._core.grid.engine import Program, signature
from edsgym.vgdl.cast import Stack, singleton_rivals
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.compiler import Plan
from edsgym.vgdl.errata import unmapped_in
from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.levels import EMPTY, Level
from edsgym.vgdl.sprites import MovingAvatar

MAX_PATH_CELLS = 4096  # there is a byte for each pair of cells
_MOST_PLACEMENTS = 1024  # that are kept for a game


class Placement(NamedTuple):
    """What `_core.grid.engine.Board` reads."""

    program: Program
    stacks: dict[str, Stack | None]  # None for a character that has an avatar or a singleton
    special: list[Stack]  # what is kept of those, in reading order
    avatars: list[tuple[int, int]]  # each player's kind, and its place in `special`


class _Legend(NamedTuple):
    stacks: Mapping[str, Stack]
    special: str
    rivals: list[frozenset[int]]
    avatars: frozenset[int]
    placements: dict[tuple[str, int], Placement]


def place(catalogue: Catalogue, level: Level) -> Placement:
    legend = _own_legend(catalogue, level) if level.mapping else _usual_legend(catalogue)
    side = level.width if level.width > level.height else level.height
    block = catalogue.rules.square_size or 800 // side
    key = signature(level.rows, legend.special), block
    if (placement := legend.placements.get(key)) is None:
        placement = _place(catalogue, level, legend, block)
        if len(legend.placements) == _MOST_PLACEMENTS:
            legend.placements.clear()
        if set(key[0]) <= {*legend.stacks, EMPTY}:  # an erratum excuses only its own level
            legend.placements[key] = placement
    if placement.program.finds_paths and level.width * level.height > MAX_PATH_CELLS:
        raise level.error(None, f"sprites find paths in at most {MAX_PATH_CELLS:,} cells")
    return placement


def _place(catalogue: Catalogue, level: Level, legend: _Legend, block: int) -> Placement:
    seen, distinct = set[int](), set[Stack]()
    special, avatars = list[Stack](), list[tuple[int, int]]()
    players, blanks = catalogue.rules.players, EMPTY + unmapped_in(level.rows)
    for y, row in enumerate(level.rows):
        for x, character in enumerate(row):
            if character not in blanks and character not in legend.stacks:
                whose = "level" if level.mapping else "game"
                cause = f"{character!r} in column {x + 1} is not in the {whose}'s LevelMapping"
                raise level.error(y, f"{cause}, which has {' '.join(legend.stacks)}")
            if character not in legend.special:
                distinct.add(legend.stacks.get(character, ()))
                continue
            kept = []
            for kind in legend.stacks[character]:
                if legend.rivals[kind] & seen:
                    continue
                if kind in legend.avatars and len(avatars) == players:
                    if level.mapping:  # GVGAI's generators place spare ones, which it drops
                        continue
                    ordinal = "second" if players == 1 else "third"
                    raise level.error(y, f"a {ordinal} avatar is in column {x + 1}")
                avatars += [(kind, len(special))] * (kind in legend.avatars)
                seen.add(kind)
                kept.append(kind)
            special.append(tuple(kept))
    if len(avatars) < players:
        raise level.error(None, f"the level has no avatar{' for its second player' * len(avatars)}")
    if len(set(avatars)) < players:
        raise level.error(None, "the two players have the same avatar in the same cell")
    # As in GVGAI: by definition, with `avatar` itself last; and of one kind, the later first.
    avatars.sort(key=lambda each: (catalogue.names[each[0]] == "avatar", each[0], -each[1]))
    program = _program(catalogue, frozenset(distinct.union(special)), block)
    return Placement(program, {**legend.stacks, **dict.fromkeys(legend.special)}, special, avatars)


@functools.lru_cache(maxsize=256)
def _program(catalogue: Catalogue, stacks: frozenset[Stack], block: int) -> Program:
    return Program(Plan(catalogue, stacks, block))


def _legend(catalogue: Catalogue, stacks: Mapping[str, Stack]) -> _Legend:
    kinds = catalogue.kinds
    rivals = [singleton_rivals(catalogue, kind) for kind in kinds]
    avatars = frozenset(n for n, kind in enumerate(kinds) if isinstance(kind, MovingAvatar))
    watched = avatars.union(*rivals)
    special = "".join(key for key, stack in stacks.items() if watched.intersection(stack))
    return _Legend(stacks, special, rivals, avatars, {})


@functools.lru_cache(maxsize=64)
def _usual_legend(catalogue: Catalogue) -> _Legend:
    return _legend(catalogue, catalogue.mapping)


def _own_legend(catalogue: Catalogue, level: Level) -> _Legend:
    used = set("".join(level.rows))
    try:
        mapping = catalogue.resolve({key: names for key, names in level.mapping if key in used})
    except RulesError as error:
        raise level.error(None, f"in its LevelMapping, for {error.part!r}: {error}") from None
    shown = {kind.name for kind in catalogue.makeable()}
    for name in (catalogue.names[kind] for kinds in mapping.values() for kind in kinds):
        if name not in shown:  # observations and actions follow from the game alone
            cause = f"the level places {name}, which the game never puts on the board"
            raise level.error(None, f"{cause}; give it a character in the game's LevelMapping")
    return _legend(catalogue, mapping)
