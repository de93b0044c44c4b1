"""Turns rules into the plan of the engine's tables (see `_core/grid/layout.pxd`)."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from edsgym.vgdl.cast import Cast, Stack
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.effects import AddTimer, Effect, Reach, StepBack, effect_name
from edsgym.vgdl.parameters import Names, for_player
from edsgym.vgdl.rules import EDGE, Timed, When
from edsgym.vgdl.sprites import PathAltChaser, PathChaser
from edsgym.vgdl.structs import NONE, Struct, Structs

MAX_LIVE_SPRITES = 10_000
_CONTACTS = (
    "records", "on tiles", "tiles first", "mixed", "pairs", "crowds", "shapes", "edge", "barrier",
)  # fmt: skip


class _Rule(NamedTuple):
    first: str
    second: str
    effect: Effect
    number: int  # of its interaction


class Plan:
    """What `_core.grid.engine.Program` reads. It suits any level whose cells have these stacks."""

    def __init__(self, catalogue: Catalogue, stacks: frozenset[Stack], block: int) -> None:
        self._catalogue, self._stacks, rules = catalogue, stacks, catalogue.rules
        self._cast = cast = Cast(catalogue, stacks)
        self.block, self.sprite_limit = block, MAX_LIVE_SPRITES
        self.player_count, self.counter_count = rules.players, rules.counters
        self.last_tick = rules.last_tick
        self.resource_count = len(catalogue.resources)
        self.tiled, self.mortal, self.bodied = cast.tiled, cast.mortal, bool(cast.bodied)
        self.fixed = cast.fixed
        present = [catalogue.kinds[kind] for kind in cast.present]
        self.tracking = any(isinstance(kind, PathAltChaser) for kind in present)
        self.finds_paths = self.tracking or any(isinstance(kind, PathChaser) for kind in present)
        self.obstacles = {  # GVGAI looks for these types themselves, and not at hidden ones
            number
            for number, kind in enumerate(catalogue.kinds)
            if kind.name in rules.obstacles.split(",") and not for_player(kind.hidden, 0)
        }

        self._shots, self._players_own = cast.shots, cast.avatars | cast.shots
        self._share_a_cell = functools.cache(self._any_share_a_cell)
        live = [rule for rule in self._rules_in_order() if self._can_fire(rule)]
        self._structs = Structs(catalogue, cast, self.block)

        self.rules_per_bit = len(live) // 64 + 1
        self._rule_count = len(live)
        self._wakes = [0] * len(catalogue.kinds)
        self._wakes_anywhere = [0] * len(catalogue.kinds)
        self.roles = [[0, 0] for _ in catalogue.kinds]
        self.timed_rules: list[Struct] = []
        self.rules = [self._rule(index, rule) for index, rule in enumerate(live)]
        if self.rules_per_bit == 1:
            self._note_covers(live)
        for number, timed in enumerate(rules.interactions):
            if isinstance(timed, Timed) and timed.effect.enabled:
                self._add_timed_rule(
                    self._effect(timed.effect, number),
                    number=number,
                    spriteless=False,
                    first=self._structs.selection(timed.first),
                    first_tick=timed.start or -1,
                    every=timed.every,
                )
        self.kinds = [
            self._structs.kind(number) | {"wakes": wakes, "wakes_anywhere": anywhere}
            for number, (wakes, anywhere) in enumerate(
                zip(self._wakes, self._wakes_anywhere, strict=True)
            )
        ]
        if self.rules_per_bit == 1:
            self._note_barriers(live)
        offered = {self.kinds[kind]["actions"] for kind in cast.present} - {0}
        self.actions = offered.pop() if len(offered) == 1 else 0
        self.turn_order = self._turn_order()
        self.endings = [self._structs.ending(ending) for ending in rules.terminations]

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
        return any(sum(map(kinds.__contains__, stack)) > 1 for stack in self._stacks)

    def _rule(self, index: int, rule: _Rule) -> Struct:
        first, second, effect, number = rule
        cast = self._cast
        firsts, seconds = cast.members(first), cast.members(second)
        bit = 1 << index // self.rules_per_bit
        contact = self._contact(rule)
        for side, (kinds, others) in enumerate([(firsts, seconds), (seconds, firsts)]):
            for kind in kinds:
                self.roles[kind][side] |= bit
                self.roles[kind][1] |= bit * (second == EDGE)
                self._wakes[kind] |= bit
                reaches = cast.is_sized(kind) or self._catalogue.kinds[kind].senses_ground
                if reaches or others & cast.recorded - cast.fixed:
                    self._wakes_anywhere[kind] |= bit
        shield = self._structs.shields.get((second, effect_name(type(effect))), NONE)
        apart = firsts & cast.unmoved  # as walls are, in a game that nests them among its movers
        if contact != "records" or seconds - cast.unmoved or self._share_a_cell(apart | seconds):
            apart = frozenset()
        moves_first = effect.on_first.value >= Reach.ALTER.value
        values = self._effect(effect, number)
        idempotent = effect.idempotent and not (values["pays"] or values.get("pixel_perfect"))
        noted = bool((firsts | seconds) & self._players_own)
        return {
            "bit": bit,
            "contact": _CONTACTS.index(contact),
            "shield": shield if first in self._catalogue.numbers else NONE,
            "disturbs": effect.moves_all or (moves_first and bool((firsts - apart) & seconds)),
            "idempotent": idempotent,
            "final": idempotent and effect.moves_all and not noted,
            "noted": noted,
            "tiles_meet": self._tiles_meet(firsts, seconds),
            "first": self._structs.selection(first, without=apart),
            "second": self._structs.selection(second),
            "effect": values,
        }

    def _note_covers(self, live: list[_Rule]) -> None:
        """Where one rule finds no overlap, another need not look among the same sprites."""
        kinds = self._catalogue.kinds
        pairs = {
            index: (firsts, self._cast.members(rule.second))
            for index, rule in enumerate(live)
            if (firsts := self._cast.members(rule.first)) and rule.second != EDGE
        }
        for index, (firsts, seconds) in pairs.items():
            self.rules[index]["covers"] = sum(
                1 << other
                for other, (one, two) in pairs.items()
                if ((one <= firsts and two <= seconds) or (two <= firsts and one <= seconds))
                and not any(kinds[kind].senses_ground for kind in one)
            )

    def _note_barriers(self, live: list[_Rule]) -> None:
        """A step into a wall need not be made, if nothing would see it before it is undone."""
        kinds = (self._catalogue.kinds[number] for number in self._cast.present)
        named = (name for kind in kinds for use, name in kind.references() if use is Names.SPRITE)
        watched = frozenset[int]().union(*map(self._cast.members, named))
        for number in self._cast.recorded - watched - self._shots:
            kind = self.kinds[number]
            if kind["strides"] or kind["turn"] in ("wander together", "chase together"):
                kind |= self._barriers(kind, live)

    def _barriers(self, kind: Struct, live: list[_Rule]) -> Struct:
        """Those that come before every rule that could see the kind's sprite anywhere."""
        seeing, barriers, edge_barrier = kind["wakes_anywhere"], 0, 0
        for shot in self._shots if kind["avatar"] else ():  # their touches must keep their order
            seeing |= self._wakes[shot]
        for rule, struct in zip(live, self.rules, strict=True):
            bit = struct["bit"]
            if bit & seeing or struct["effect"]["sweeps"]:
                break
            if not bit & kind["wakes"] or struct["shield"] != NONE:
                continue
            is_its_first = not kind["wakes"] & (bit - 1)
            if _CONTACTS[struct["contact"]] == "barrier":
                barriers |= bit
            elif rule.second == EDGE and is_its_first and self._only_steps_back(rule.effect):
                edge_barrier = bit
        return {"barriers": barriers, "edge_barrier": edge_barrier}

    def _only_steps_back(self, effect: Effect) -> bool:
        plain = type(effect) is StepBack and not effect.pixel_perfect
        return plain and not self._structs.effect(effect)["pays"]

    def _contact(self, rule: _Rule) -> str:
        cast, effect = self._cast, rule.effect
        if rule.second == EDGE:
            return "edge"
        if cast.needs_shapes(rule.first, rule.second, effect):
            return "shapes"
        seconds = cast.members(rule.second)
        solid = len(seconds) == 1 and not seconds & (cast.recorded | cast.mortal)
        if solid and self._only_steps_back(effect) and self.rules_per_bit == 1:
            return "barrier"
        if (firsts := cast.members(rule.first)) & cast.tiled:
            return "mixed" if firsts & cast.recorded else "tiles first"
        if not seconds & cast.tiled:
            return "records"
        return "mixed" if seconds & cast.recorded else "on tiles"

    def _add_timed_rule(self, effect: Struct, **fields: Any) -> int:
        self.timed_rules.append({"effect": effect, **fields})
        return self._rule_count + len(self.timed_rules) - 1

    def _effect(self, effect: Effect, number: int) -> Struct:
        values = self._structs.effect(effect) | {"number": number}
        if isinstance(effect, AddTimer):
            later = self._structs.effect(dataclasses.replace(effect.then, score=effect.score))
            every = effect.timer * effect.repeating
            values["then"] = self._add_timed_rule(
                later, number=number, spriteless=True, every=every
            )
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
