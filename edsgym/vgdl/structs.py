"""Sprite types, effects and terminations as the fields of the engine's structs, for one level."""

import math
from collections.abc import Collection
from enum import Enum
from typing import Any

from edsgym.vgdl import effects, sprites, terminations
from edsgym.vgdl.actions import Action, Physics
from edsgym.vgdl.cast import Cast, singleton_rivals
from edsgym.vgdl.catalogue import LONGEST_COOLDOWN, Catalogue
from edsgym.vgdl.parameters import Names, Part, for_player, items_of, parameters_of

Struct = dict[str, Any]

# These follow the enums in `_core/model.pxd` and `_core/grid/layout.pxd`.
NONE = -1
NEVER = 2**31 - 1
_CATEGORIES = ("avatar", "resource", "portal", "npc", "static", "fired", "movable", "unseen")
_STRIDING = ("walk", "walk_facing", "walk_and_launch", "walk_and_shoot")
_WAYS = ((0, 0), (0, -1), (-1, 0), (0, 1), (1, 0), (0, 0))  # of the actions
_TESTS = ("at most", "at least", "exactly", "variety", "timeout", "hold at", "hold above")


class Structs:
    def __init__(self, catalogue: Catalogue, cast: Cast, block: int):
        self.catalogue, self.cast, self.block = catalogue, cast, block
        endings = catalogue.rules.terminations
        counted = (cast.members(name) for each in endings for _, name in each.references())
        self._counted = frozenset[int]().union(*counted)
        self.shields: dict[tuple[str, str], int] = {}
        for effect in catalogue.effects():
            if isinstance(effect, effects.ShieldFrom):
                self.shields.setdefault((effect.against, effect.effect), len(self.shields))

    def selection(self, name: str, without: frozenset[int] = frozenset()) -> Struct:
        members = self.cast.members(name) - without
        low, high = _span(members & self.cast.recorded)
        first, last = _span(members)
        return {
            "low": low,
            "high": high,
            "first": first,
            "last": last,
            "tiled": bool(members & self.cast.tiled),
            "fixed": members <= self.cast.fixed,
            "own": self.catalogue.numbers.get(name, NONE),
            "members": _bit_set(members),
        }

    def _resolve(self, use: Names, name: str) -> Any:
        if use is Names.SPRITE:
            return self.selection(name)
        known = self.catalogue.resources if use is Names.RESOURCE else self.catalogue.names
        return known.index(name) if name in known else NONE

    def _values(self, part: Part, lists: Collection[str] = ()) -> Struct:
        """A part's parameters, with names resolved. Those in `lists` also get a list and count."""
        values: Struct = {}
        for parameter in parameters_of(type(part)):
            field, value = parameter.field, getattr(part, parameter.field)
            if parameter.names:
                names = items_of(parameter, value)
                padded = [self._resolve(parameter.names, name) for name in (*names, "")]
                value = padded[0]
                if field in lists:
                    padded = (padded + padded[-1:] * 12)[:12]
                    values |= {f"{field}_list": padded, f"{field}_count": len(names)}
            elif parameter.most > 1:
                value = [for_player(value, index) for index in range(parameter.most)]
            values[field] = value.value if isinstance(value, Enum) else value
        return values

    def kind(self, number: int) -> Struct:
        kind, block = self.catalogue.kinds[number], self.block
        values = self._values(kind, ("spawns", "ammo", "prey"))
        hidden, distance = values["hidden"], values.get("max_distance", -1)
        for unread in "color icon portal npc hidden invisible physics prey max_distance".split():
            values.pop(unread, None)
        bodied = number in self.cast.bodied
        continuous = bodied and kind.physics is Physics.CONT
        rivals = singleton_rivals(self.catalogue, kind)
        actions = (Action.NIL, *kind.actions) if isinstance(kind, sprites.MovingAvatar) else ()
        pace = int((kind.speed or 1) * block)
        drift = int(kind.speed * block) if kind.drifts and not bodied else 0
        defaults = {
            "exit": self.selection(""),
            "epsilon": -1,
            "ammo_cost": 1,
            "random_target": isinstance(kind, sprites.BomberRandomMissile),
        }
        derived = {
            "turn": self._turn(number, drift),
            "strides": kind.behaviour in _STRIDING and not bodied,
            "faces_its_way": kind.behaviour in ("walk_facing", "walk_and_shoot"),
            "odds": math.ceil(min(max(values.get("prob", 0), 0), 1) * 2**24),
            "pace": pace,
            "steps": [{"x": x * pace, "y": y * pace} for x, y in _WAYS],
            "drift": drift,
            "cooldown": min(max(kind.cooldown, 1), LONGEST_COOLDOWN),
            "width": max(1, int(kind.width * block)),
            "height": max(1, int(kind.height * block)),
            "reach": NEVER if distance == -1 else math.floor(distance ** (1 + continuous)),
            "min_ammo": max(0, values.get("min_ammo", 0)),
            "bodied": bodied,
            "continuous": continuous,
            "oriented": kind.oriented,
            "blinkered": isinstance(kind, sprites.LOSChaser),
            "rotates": kind.rotates,
            "senses_ground": kind.senses_ground,
            "inert": self.cast.is_inert(number),
            "unborn": number not in self.cast.born,
            "counted": number in self._counted,
            "avatar": bool(actions),
            "actions": sum(1 << action for action in actions),
            "category": [
                _CATEGORIES.index("unseen" if unseen and not actions else kind.category)
                for unseen in hidden
            ],
            "resource": self._resolve(Names.RESOURCE, kind.name if kind.role == "resource" else ""),
            "singleton": bool(rivals),
            "rivals": _bit_set(rivals),
        }
        return defaults | values | derived

    def _turn(self, number: int, drift: int) -> str | None:
        """The commonest behaviours have a quicker form, for kinds with nothing unusual."""
        kind = self.catalogue.kinds[number]
        if not kind.takes_turns:
            return None
        plain = kind.behaviour in ("drift", "produce")
        if kind.behaviour in ("wander", "chase"):
            plain = not (drift or kind.rotate_in_place or isinstance(kind, sprites.LOSChaser))
        if kind.behaviour == "chase":
            plain &= getattr(kind, "max_distance", -1) == -1
            plain &= number not in self.cast.members(getattr(kind, "target", ""))
        return kind.behaviour + " together" * (plain and number not in self.cast.bodied)

    def effect(self, effect: effects.Effect) -> Struct:
        values = self._values(effect)
        for unread in "repeat enabled repeating against effect".split():
            values.pop(unread, None)
        paid = ("score", "score_if_killed", "counter", "counter_else")
        values |= {
            "apply": type(effect).__name__,
            "batch": effect.batch,
            "sweeps": effect.moves_all
            or any(use is Names.SPRITE for use, _ in effect.references())
            or isinstance(effect, effects.TransformToSingleton),
            "branches": isinstance(effect, effects.TransformIfCount),
            "pays": any(any(values.get(name, ())) for name in paid),
        }
        if isinstance(effect, effects.ChangeResource):
            values["capacity"] = self.catalogue.capacity(effect.resource)
        elif isinstance(effect, effects.UndoAll):
            numbers = self.catalogue.numbers
            spared = {numbers[name] for _, name in effect.references() if name in numbers}
            values["spared"] = _bit_set(spared)
        elif isinstance(effect, effects.ShieldFrom):
            values["shield"] = self.shields[effect.against, effect.effect]
        elif isinstance(effect, effects.SpawnBehind):
            values["offset_x"], values["offset_y"] = effect.offset.value
            values.setdefault("step_back", True)
        elif isinstance(effect, effects.TransformToRandomChild):
            kin = [
                self._resolve(Names.NEW_SPRITE, name) for name in self.catalogue.kin(effect.target)
            ]
            values |= {"choice_count": len(kin), "choices": (kin + [NONE] * 256)[:256]}
        return values

    def ending(self, ending: terminations.Termination) -> Struct:
        weights = [0] * 256
        for _, name in ending.references():
            for kind in self.cast.members(name):
                weights[kind] += 1
        low, high = _span([kind for kind, weight in enumerate(weights) if weight])
        wins = ending.win if isinstance(ending.win, tuple) else (ending.win,)
        return {
            "test": _TESTS.index(_test(ending)),
            "limit": ending.limit,
            "variety": getattr(ending, "variety", 0),
            "win": (*wins, False)[:2],
            "by_score": ending.by_score,
            "by_counters": getattr(ending, "use_counter", False),
            "low": low,
            "high": high,
            "weights": weights,
        }


def _test(ending: terminations.Termination) -> str:
    match ending:
        case terminations.Timeout():
            return "timeout"
        case terminations.StopCounter():
            return "hold above" if ending.or_more else "hold at"
        case terminations.MultiSpriteCounter():
            return "at least" if ending.or_more else "exactly"
        case terminations.MultiSpriteCounterSubTypes():
            return "variety"
        case terminations.SpriteCounterMore():
            return "at least"
    return "at most"


def _span(kinds: Collection[int]) -> tuple[int, int]:
    return (min(kinds), max(kinds) + 1) if kinds else (0, 0)


def _bit_set(kinds: Collection[int]) -> list[int]:
    bits = sum(1 << kind for kind in kinds)
    return [(bits >> shift) & (2**64 - 1) for shift in range(0, 256, 64)]
