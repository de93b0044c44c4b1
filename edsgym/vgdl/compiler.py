"""Turns rules and a level into the plan of the engine's tables (see `_core/grid/layout.pxd`)."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from edsgym.vgdl.actions import Action
from edsgym.vgdl.cast import cast_of, is_inert, singleton_rivals
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.effects import AddTimer, ChangeResource, Effect
from edsgym.vgdl.levels import Level
from edsgym.vgdl.parameters import Names, Part, parameters_of
from edsgym.vgdl.rules import EDGE, Timed, When
from edsgym.vgdl.sprites import MovingAvatar, Resource, Sprite
from edsgym.vgdl.terminations import MultiSpriteCounter, Termination, Timeout

Struct = dict[str, Any]

NONE = -1
MAX_LIVE_SPRITES = 10_000
LONGEST_COOLDOWN = 30_000  # far beyond any game's end, and fits the engine's 16 bits
_CATEGORIES = ("avatar", "resource", "portal", "npc", "static", "fired", "movable", "unseen")


class Plan:
    """What `_core.grid.board.Board` reads."""

    def __init__(self, catalogue: Catalogue, level: Level) -> None:
        self._catalogue = catalogue
        self._cast = cast = cast_of(catalogue, level)
        self.width, self.height = level.width, level.height
        self.block = catalogue.rules.square_size or max(2, 800 // max(level.width, level.height))
        self.resource_count = len(catalogue.resources)
        self.tiles = [(kind, cell) for kind, cell in cast.placed if kind in cast.tiled]
        self.records = [(kind, cell) for kind, cell in cast.placed if kind not in cast.tiled]
        self.mortal = cast.mortal
        # GVGAI cannot load a level that is over its limit, so there we are free to leave room.
        oversized = len(cast.placed) > MAX_LIVE_SPRITES
        self.sprite_limit = MAX_LIVE_SPRITES + (len(cast.placed) if oversized else 0)

        self._tile_cells: dict[int, list[int]] = defaultdict(list)
        for kind, cell in self.tiles:
            self._tile_cells[kind].append(cell)
        live = [rule for rule in self._rules_in_order() if self._can_fire(*rule[:2])]
        met = {kind for rule in live for name in rule[:2] for kind in self._members(name)}
        self.tile_bits = {kind: 1 << n % 32 for n, kind in enumerate(sorted(met & cast.tiled))}

        self.rules_per_bit = len(live) // 64 + 1
        self._rule_count = len(live)
        self._wakes = [0] * len(catalogue.kinds)
        self.timed_rules: list[Struct] = []
        self.rules = [self._rule(index, *rule) for index, rule in enumerate(live)]
        for timed in catalogue.rules.interactions:
            if isinstance(timed, Timed):
                first = self._selection(timed.first)
                self._add_timed_rule(timed.effect, spriteless=False, first=first, every=timed.every)
        self.kinds = [self._kind(number, kind) for number, kind in enumerate(catalogue.kinds)]
        self.turn_order = self._turn_order()
        self.endings = [self._ending(ending) for ending in catalogue.rules.terminations]

    def _rules_in_order(self) -> Iterator[tuple[str, str, Effect]]:
        """Edge rules, then collisions; a pair's effects run together, where it first appears."""
        effects: dict[tuple[str, str], list[Effect]] = defaultdict(list)
        edge_pairs = []
        for interaction in self._catalogue.rules.interactions:
            for second in interaction.seconds if isinstance(interaction, When) else ():
                effects[interaction.first, second].append(interaction.effect)
                if second == EDGE:  # GVGAI repeats the pair's effects at each mention
                    edge_pairs.append((interaction.first, second))
        for pair in (*edge_pairs, *(pair for pair in effects if pair[1] != EDGE)):
            for effect in effects[pair]:
                yield *pair, effect

    def _members(self, name: str) -> frozenset[int]:
        return frozenset() if name == EDGE else self._catalogue.members(name) & self._cast.present

    def _can_fire(self, first: str, second: str) -> bool:
        firsts, seconds = self._members(first), self._members(second)
        if second == EDGE:
            return bool(firsts & self._cast.recorded)
        either_moves = bool((firsts | seconds) & self._cast.recorded)
        return bool(firsts and seconds) and (either_moves or self._tiles_meet(firsts, seconds))

    def _tiles_meet(self, firsts: frozenset[int], seconds: frozenset[int]) -> bool:
        firsts, seconds = firsts & self._cast.tiled, seconds & self._cast.tiled
        if not (firsts and seconds):
            return False
        cells = [cell for kind in firsts | seconds for cell in self._tile_cells[kind]]
        return len(set(cells)) < len(cells)

    def _selection(self, name: str) -> Struct:
        members = self._members(name)
        low, high = _span(members & self._cast.recorded)
        first, last = _span(members)
        tile_bits = {self.tile_bits.get(kind, 0) for kind in members}
        return {
            "low": low,
            "high": high,
            "first": first,
            "last": last,
            "tile_mask": sum(tile_bits),
            "own": self._catalogue.numbers.get(name, NONE),
            "members": _bit_set(members),
        }

    def _rule(self, index: int, first: str, second: str, effect: Effect) -> Struct:
        firsts, seconds = self._members(first), self._members(second)
        bit = 1 << index // self.rules_per_bit
        for kind in firsts | seconds:
            self._wakes[kind] |= bit
        return {
            "bit": bit,
            "at_edge": second == EDGE,
            "disturbs": effect.moves_all or (effect.alters_first and bool(firsts & seconds)),
            "tiles_meet": self._tiles_meet(firsts, seconds),
            "first": self._selection(first),
            "second": self._selection(second),
            "effect": self._effect(effect),
        }

    def _add_timed_rule(self, effect: Effect, **fields: Any) -> int:
        self.timed_rules.append({"effect": self._effect(effect), **fields})
        return self._rule_count + len(self.timed_rules) - 1

    def _values(self, part: Part) -> Struct:
        """A part's parameters, with names resolved."""
        values = {}
        for parameter in parameters_of(type(part)):
            value = getattr(part, parameter.field)
            if parameter.names is Names.SPRITE:
                value = self._selection(value)
            elif parameter.names is Names.NEW_SPRITE:
                value = self._catalogue.numbers[value]
            elif parameter.names is Names.RESOURCE:
                value = self._slot(value)
            values[parameter.field] = value
        return values

    def _slot(self, name: str) -> int:
        resources = self._catalogue.resources
        return resources.index(name) if name in resources else NONE

    def _effect(self, effect: Effect) -> Struct:
        values = self._values(effect) | {"apply": type(effect).__name__}
        if isinstance(effect, ChangeResource):
            values["capacity"] = self._catalogue.capacity(effect.resource)
        if isinstance(effect, AddTimer):
            values["then"] = self._add_timed_rule(effect.then, spriteless=True)
            self.timed_rules[-1]["effect"]["score"] = effect.score
        return values

    def _kind(self, number: int, kind: Sprite) -> Struct:
        values = {"exit": self._selection(EDGE)} | self._values(kind)
        for cosmetic in ("color", "portal", "hidden", "invisible"):
            del values[cosmetic]
        rivals = singleton_rivals(self._catalogue, kind)
        actions = (Action.NIL, *kind.actions) if isinstance(kind, MovingAvatar) else ()
        return values | {
            "turn": kind.behaviour if _takes_turns(kind) else None,
            "wakes": self._wakes[number],
            "pace": int((kind.speed or 1) * self.block),
            "drift": int(kind.speed * self.block) if kind.drifts else 0,
            "cooldown": min(max(kind.cooldown, 1), LONGEST_COOLDOWN),
            "oriented": kind.oriented,
            "orientation": kind.orientation.value,
            "avatar": isinstance(kind, MovingAvatar),
            "inert": is_inert(kind),
            "actions": sum(1 << action for action in actions),
            "category": _CATEGORIES.index(
                "unseen" if kind.hidden and not actions else kind.category
            ),
            "resource": self._slot(kind.name) if isinstance(kind, Resource) else NONE,
            "singleton": bool(rivals),
            "rivals": _bit_set(rivals),
        }

    def _turn_order(self) -> list[int]:
        """The reverse of the order of definition, with a sprite named `avatar` before all."""
        kinds = self._catalogue.kinds
        movers = [
            number
            for number in sorted(self._cast.recorded, reverse=True)
            if _takes_turns(kinds[number]) and not isinstance(kinds[number], MovingAvatar)
        ]
        return sorted(movers, key=lambda number: kinds[number].name != "avatar")

    def _ending(self, ending: Termination) -> Struct:
        weights = [0] * 256
        for _, name in ending.references():
            for kind in self._members(name):
                weights[kind] += 1
        low, high = _span([kind for kind, weight in enumerate(weights) if weight])
        return {
            "win": ending.win,
            "limit": ending.limit,
            "timeout": isinstance(ending, Timeout),
            "exact": isinstance(ending, MultiSpriteCounter),
            "low": low,
            "high": high,
            "weights": weights,
        }


def _takes_turns(kind: Sprite) -> bool:
    """GVGAI gives no turn to a sprite with others nested in it, but for its predefined two."""
    return not kind.children or kind.name in ("wall", "avatar") or isinstance(kind, MovingAvatar)


def _span(kinds: Collection[int]) -> tuple[int, int]:
    return (min(kinds), max(kinds) + 1) if kinds else (0, 0)


def _bit_set(kinds: Collection[int]) -> list[int]:
    bits = sum(1 << kind for kind in kinds)
    return [(bits >> shift) & (2**64 - 1) for shift in range(0, 256, 64)]
