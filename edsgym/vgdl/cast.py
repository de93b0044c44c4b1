"""Who is in a level: the kinds that it places, and what can ever become of them there."""

from collections.abc import Iterable

from edsgym.vgdl.actions import Physics
from edsgym.vgdl.catalogue import Catalogue, with_delayed
from edsgym.vgdl.effects import CloneSprite, Effect, Reach, StepBack, TransformToSingleton
from edsgym.vgdl.parameters import Names
from edsgym.vgdl.rules import EDGE, When
from edsgym.vgdl.sprites import PathAltChaser, PathChaser, Spreader, Sprite

Stack = tuple[int, ...]  # the kinds in one cell


class Cast:
    """All sets are of kinds. A kind can be both `tiled` and `recorded` if more of it are born."""

    def __init__(self, catalogue: Catalogue, stacks: Iterable[Stack]) -> None:
        self._catalogue = catalogue
        at_start = frozenset[int]().union(*stacks)
        self.born: set[int] = set()
        self._boxed: set[int] = set()  # in a rule that needs shapes, which meets only records
        self._reach = [_own_needs(kind) for kind in catalogue.kinds]
        self.present: frozenset[int] = frozenset()
        while self.present != at_start | self.born:
            self.present = at_start | self.born
            self._follow_rules()
        self.avatars = frozenset(k for k in self.present if catalogue.kinds[k].role == "avatar")
        self.shots = frozenset(
            made for each in self.avatars for made in catalogue.made_by(catalogue.kinds[each])
        )
        self.killable = self._reached(Reach.KILL)
        self.mortal = self.killable | self._boxed
        # Under continuous physics a push changes a sprite's speed, even one that never drifts.
        pushed = (kind for kind in self.present if catalogue.kinds[kind].physics is Physics.CONT)
        self._raise((self._reached(Reach.ALTER) | self._boxed).intersection(pushed), Reach.RETUNE)
        self.bodied = self._reached(Reach.RETUNE)
        # Placed, and nothing can do more to them than kill them.
        still = at_start - self._reached(Reach.ALTER)
        still = frozenset(filter(self.is_inert, still))
        self.tiled = still - self._boxed
        self.recorded = at_start - self.tiled | self.born  # can be records in a state
        self.fixed = still - self.born  # found only where the level puts them
        # Records that never move all the same, as stepping back leaves them where they are.
        moved = (
            self.members(each.first)
            for each in catalogue.rules.interactions
            if each.effect.on_first.value >= Reach.ALTER.value and type(each.effect) is not StepBack
        )
        self.unmoved = frozenset(filter(self.is_inert, self.recorded - self.born)).difference(
            *moved
        )

    def is_inert(self, number: int) -> bool:
        kind = self._catalogue.kinds[number]
        return kind.behaviour == "drift" and not kind.drifts and number not in self.bodied

    def members(self, name: str) -> frozenset[int]:
        return frozenset() if name in ("", EDGE) else self._catalogue.members(name) & self.present

    def is_sized(self, number: int) -> bool:
        """Whether it is other than one cell."""
        kind = self._catalogue.kinds[number]
        return (kind.width, kind.height) != (1, 1)

    def needs_shapes(self, first: str, second: str, effect: Effect) -> bool:
        """Whether a rule needs more than the overlap of two squares."""
        firsts = self.members(first)
        sized = any(map(self.is_sized, firsts | self.members(second)))
        senses = any(self._catalogue.kinds[kind].senses_ground for kind in firsts)
        return effect.batch or sized or senses

    def _reached(self, reach: Reach) -> frozenset[int]:
        return frozenset(kind for kind in self.present if self._reach[kind].value >= reach.value)

    def _raise(self, kinds: Iterable[int], reach: Reach) -> None:
        for kind in kinds:
            if reach.value > self._reach[kind].value:
                self._reach[kind] = reach

    def _follow_rules(self) -> None:
        catalogue = self._catalogue
        for number in self.present:
            kind = catalogue.kinds[number]
            self.born.update(catalogue.made_by(kind))
            if isinstance(kind, Spreader) and not kind.spawns:
                self.born.add(number)
            if isinstance(kind, PathChaser | PathAltChaser):
                for use, name in kind.references():
                    self._raise(self.members(name) if use is Names.SPRITE else (), Reach.ALTER)
        for interaction in catalogue.rules.interactions:
            firsts = self.members(interaction.first)
            for second in interaction.seconds if isinstance(interaction, When) else [EDGE]:
                seconds = self.members(second)
                if firsts and (seconds or second == EDGE):
                    if seconds and self.needs_shapes(interaction.first, second, interaction.effect):
                        self._boxed |= firsts | seconds
                    for effect in with_delayed(interaction.effect):
                        self._follow(effect, firsts, seconds)

    def _follow(self, effect: Effect, firsts: frozenset[int], seconds: frozenset[int]) -> None:
        self.born.update(self._catalogue.made_by(effect))
        self._raise(firsts, effect.on_first)
        self._raise(seconds, effect.on_second)
        self._raise(self.members(getattr(effect, "target", "")), effect.on_target)
        if isinstance(effect, CloneSprite):
            self.born.update(firsts)
        if isinstance(effect, TransformToSingleton):
            self._raise([self._catalogue.numbers[effect.spawns]], Reach.RETUNE)


def _own_needs(kind: Sprite) -> Reach:
    scenery = kind.anchored and kind.behaviour == "drift"
    moves_oddly = kind.stationary or (kind.physics is Physics.CONT and not scenery)
    if kind.needs_body or moves_oddly or kind.time_to_live >= 0:
        return Reach.RETUNE
    return Reach.NOTHING if (kind.width, kind.height) == (1, 1) else Reach.ALTER


def singleton_rivals(catalogue: Catalogue, kind: Sprite) -> frozenset[int]:
    """The kinds whose presence keeps `kind` from being born."""
    singletons = (name for name in catalogue.lineage[kind.name] if catalogue.nodes[name].singleton)
    return frozenset().union(*map(catalogue.members, singletons))
