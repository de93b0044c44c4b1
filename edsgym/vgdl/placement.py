"""Which sprites a level puts in which cells.

A new level may start every episode, so only the few cells with an avatar or a singleton are visited
in Python.
"""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from edsgym.vgdl.cast import Stack, singleton_rivals
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.errata import unmapped_in
from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.levels import EMPTY, Level
from edsgym.vgdl.sprites import MovingAvatar


class _Legend(NamedTuple):
    """A mapping, with the characters whose sprites may be dropped or refused set apart."""

    stacks: Mapping[str, Stack]
    special: frozenset[str]
    finder: re.Pattern[str]
    rivals: list[frozenset[int]]
    avatars: frozenset[int]


class Placement:
    """What `_core.grid.engine.Board` reads. `special` has the stacks of those few cells."""

    def __init__(self, catalogue: Catalogue, level: Level) -> None:
        self.width, self.height = width, height = level.width, level.height
        self.block = catalogue.rules.square_size or max(2, 800 // max(width, height))
        self.text = "".join(level.rows)
        if len(self.text) < width * height:
            self.text = "".join(row.ljust(width, EMPTY) for row in level.rows)
        used = set(self.text)
        legend = _own_legend(catalogue, level, used) if level.mapping else _usual_legend(catalogue)
        self.stacks = legend.stacks
        if unmapped := used.difference(legend.stacks, EMPTY):
            self._check_characters(level, unmapped)
        self.special: dict[int, Stack] = {}
        self.avatars = self._place_special(catalogue, level, legend)
        plain = map(legend.stacks.get, used - legend.special)
        self.distinct = frozenset(filter(None, [*plain, *self.special.values()]))

    def _check_characters(self, level: Level, unmapped: set[str]) -> None:
        if unmapped := unmapped.difference(unmapped_in(level.rows)):
            y, x = divmod(cell := min(map(self.text.index, unmapped)), self.width)
            whose = "level" if level.mapping else "game"
            cause = f"{self.text[cell]!r} in column {x + 1} is not in the {whose}'s LevelMapping"
            raise level.error(y, f"{cause}, which has {' '.join(self.stacks)}")

    def _place_special(
        self, catalogue: Catalogue, level: Level, legend: _Legend
    ) -> list[tuple[int, int]]:
        """Returns each player's avatar, as (kind, cell)."""
        seen: set[int] = set()
        avatars, players = list[tuple[int, int]](), catalogue.rules.players
        for match in legend.finder.finditer(self.text):
            cell, kept = match.start(), []
            for kind in legend.stacks[match[0]]:
                if not seen.isdisjoint(legend.rivals[kind]):
                    continue
                if kind in legend.avatars:
                    if len(avatars) == players and level.mapping:
                        continue  # GVGAI's generators place spare ones, which it drops
                    if len(avatars) == players:
                        y, x = divmod(cell, self.width)
                        ordinal = "second" if players == 1 else "third"
                        raise level.error(y, f"a {ordinal} avatar is in column {x + 1}")
                    avatars.append((kind, cell))
                seen.add(kind)
                kept.append(kind)
            self.special[cell] = tuple(kept)
        if len(avatars) < players:
            whose = " for its second player" * len(avatars)
            raise level.error(None, f"the level has no avatar{whose}")
        if len(set(avatars)) < players:
            raise level.error(None, "the two players have the same avatar in the same cell")
        # As in GVGAI: by definition, with `avatar` itself last; and of one kind, the later first.
        names = catalogue.names
        return sorted(avatars, key=lambda each: (names[each[0]] == "avatar", each[0], -each[1]))


def _legend(catalogue: Catalogue, stacks: Mapping[str, Stack]) -> _Legend:
    kinds = catalogue.kinds
    rivals = [singleton_rivals(catalogue, kind) for kind in kinds]
    avatars = frozenset(n for n, kind in enumerate(kinds) if isinstance(kind, MovingAvatar))
    watched = avatars.union(*rivals)
    special = frozenset(key for key, stack in stacks.items() if watched.intersection(stack))
    finder = re.compile(f"[{''.join(map(re.escape, sorted(special)))}]" if special else "(?!)")
    return _Legend(stacks, special, finder, rivals, avatars)


@functools.lru_cache(maxsize=64)
def _usual_legend(catalogue: Catalogue) -> _Legend:
    return _legend(catalogue, catalogue.mapping)


def _own_legend(catalogue: Catalogue, level: Level, used: set[str]) -> _Legend:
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
