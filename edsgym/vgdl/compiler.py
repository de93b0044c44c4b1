"""Turns rules and a level into the plan of the engine's tables (see `_core/grid/layout.pxd`)."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from edsgym.vgdl.cast import Cast
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.effects import AddTimer, Effect, Reach, effect_name
from edsgym.vgdl.levels import Level
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.rules import EDGE, Timed, When
from edsgym.vgdl.sprites import PathAltChaser, PathChaser
from edsgym.vgdl.structs import NONE, Struct, Structs

MAX_LIVE_SPRITES = 10_000
MAX_PATH_CELLS = 4096  # there is a byte for each pair of cells
_CONTACTS = ("squares", "edge", "shapes")


class _Rule(NamedTuple):
    first: str
    second: str
    effect: Effect
    number: int  # of its interaction


class Plan:
    """What `_core.grid.board.Board` reads."""

    def __init__(self, catalogue: Catalogue, level: Level, digest: int) -> None:
        self.digest = digest  # of the game and the level, to tell their states' keys from others'
        self._catalogue, rules = catalogue, catalogue.rules
        self._cast = cast = Cast(catalogue, level)
        self.width, self.height = level.width, level.height
        self.block = rules.square_size or max(2, 800 // max(level.width, level.height))
        self.player_count, self.counter_count = rules.players, rules.counters
        self.last_tick = rules.last_tick
        self.resource_count = len(catalogue.resources)
        self.tiles = [(kind, cell) for kind, cell in cast.placed if kind in cast.tiled]
        self.records = [(kind, cell) for kind, cell in cast.placed if kind not in cast.tiled]
        self.avatars, self.mortal, self.bodied = cast.avatars, cast.mortal, bool(cast.bodied)
        # GVGAI cannot load a level that is over its limit, so there we are free to leave room.
        oversized = len(cast.placed) > MAX_LIVE_SPRITES
        self.sprite_limit = MAX_LIVE_SPRITES + (len(cast.placed) if oversized else 0)
        present = [catalogue.kinds[kind] for kind in cast.present]
        self.tracking = any(isinstance(kind, PathAltChaser) for kind in present)
        finds_paths = self.tracking or any(isinstance(kind, PathChaser) for kind in present)
        self.obstacles = self._obstacles(level) if finds_paths else None

        self._tile_cells: dict[int, list[int]] = defaultdict(list)
        for kind, cell in self.tiles:
            self._tile_cells[kind].append(cell)
        self._share_a_cell = functools.cache(self._any_share_a_cell)
        live = [rule for rule in self._rules_in_order() if self._can_fire(rule)]
        met = {kind for rule in live for name in rule[:2] for kind in cast.members(name)}
        self.tile_bits = {kind: 1 << n % 32 for n, kind in enumerate(sorted(met & cast.tiled))}
        self._structs = Structs(catalogue, cast, self.block, self.tile_bits)

        self.rules_per_bit = len(live) // 64 + 1
        self._rule_count = len(live)
        self._wakes = [0] * len(catalogue.kinds)
        self.timed_rules: list[Struct] = []
        self.rules = [self._rule(index, rule) for index, rule in enumerate(live)]
        for number, timed in enumerate(rules.interactions):
            if isinstance(timed, Timed) and timed.effect.enabled:
                self._add_timed_rule(
                    self._effect(timed.effect, number),
                    spriteless=False,
                    first=self._structs.selection(timed.first),
                    first_tick=timed.start or -1,
                    every=timed.every,
                )
        self.kinds = [self._structs.kind(*each) for each in enumerate(self._wakes)]
        self.turn_order = self._turn_order()
        self.endings = [self._structs.ending(ending) for ending in rules.terminations]

    def _obstacles(self, level: Level) -> bytes:
        """A byte for each cell. GVGAI looks for these types themselves, and not at hidden ones."""
        if self.width * self.height > MAX_PATH_CELLS:
            raise level.error(None, f"sprites find paths in at most {MAX_PATH_CELLS:,} cells")
        names = self._catalogue.rules.obstacles.split(",")
        blocked = bytearray(self.width * self.height)
        for number, cell in self._cast.placed:
            kind = self._catalogue.kinds[number]
            blocked[cell] |= kind.name in names and not for_player(kind.hidden, 0)
        return bytes(blocked)

    def _rules_in_order(self) -> Iterator[_Rule]:
        """Edge rules, then collisions; a pair's effects run together, where it first appears."""
        pairs: dict[tuple[str, str], list[_Rule]] = defaultdict(list)
        edge_pairs = []
        for number, interaction in enumerate(self._catalogue.rules.interactions):
            for second in interaction.seconds if isinstance(interaction, When) else ():
                rule = _Rule(interaction.first, second, interaction.effect, number)
                pairs[rule[:2]] += [rule] * (1 if second == EDGE else rule.effect.repeat)
                if second == EDGE:  # GVGAI repeats the pair's effects at each mention
                    edge_pairs.append(rule[:2])
        for pair in (*edge_pairs, *(pair for pair in pairs if pair[1] != EDGE)):
            yield from (rule for rule in pairs[pair] if rule.effect.enabled)

    def _can_fire(self, rule: _Rule) -> bool:
        firsts, seconds = map(self._cast.members, rule[:2])
        if rule.second == EDGE:
            return bool(firsts & self._cast.recorded)
        either_moves = bool((firsts | seconds) & self._cast.recorded)
        return bool(firsts and seconds) and (either_moves or self._tiles_meet(firsts, seconds))

    def _tiles_meet(self, firsts: frozenset[int], seconds: frozenset[int]) -> bool:
        firsts, seconds = firsts & self._cast.tiled, seconds & self._cast.tiled
        return bool(firsts and seconds) and self._share_a_cell(firsts | seconds)

    def _any_share_a_cell(self, kinds: frozenset[int]) -> bool:
        cells = [cell for kind in kinds for cell in self._tile_cells[kind]]
        return len(set(cells)) < len(cells)

    def _rule(self, index: int, rule: _Rule) -> Struct:
        first, second, effect, number = rule
        firsts, seconds = self._cast.members(first), self._cast.members(second)
        bit = 1 << index // self.rules_per_bit
        for kind in firsts | seconds:
            self._wakes[kind] |= bit
        contact = "shapes" if self._cast.needs_shapes(first, second, effect) else "squares"
        shield = self._structs.shields.get((second, effect_name(type(effect))), NONE)
        moves_first = effect.on_first.value >= Reach.ALTER.value
        return {
            "bit": bit,
            "contact": _CONTACTS.index("edge" if second == EDGE else contact),
            "shield": shield if first in self._catalogue.numbers else NONE,
            "disturbs": effect.moves_all or (moves_first and bool(firsts & seconds)),
            "tiles_meet": self._tiles_meet(firsts, seconds),
            "first": self._structs.selection(first),
            "second": self._structs.selection(second),
            "effect": self._effect(effect, number),
        }

    def _add_timed_rule(self, effect: Struct, **fields: Any) -> int:
        self.timed_rules.append({"effect": effect, **fields})
        return self._rule_count + len(self.timed_rules) - 1

    def _effect(self, effect: Effect, number: int) -> Struct:
        values = self._structs.effect(effect) | {"number": number}
        if isinstance(effect, AddTimer):
            later = self._structs.effect(dataclasses.replace(effect.then, score=effect.score))
            every = effect.timer * effect.repeating
            values["then"] = self._add_timed_rule(later, spriteless=True, every=every)
        return values

    def _turn_order(self) -> list[int]:
        """The reverse of the order of definition, with a sprite named `avatar` before all."""
        kinds = self._catalogue.kinds
        movers = [
            number
            for number in sorted(self._cast.recorded, reverse=True)
            if kinds[number].takes_turns and kinds[number].role != "avatar"
        ]
        return sorted(movers, key=lambda number: kinds[number].name != "avatar")
