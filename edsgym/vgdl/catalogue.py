"""A game's sprite tree, flattened and numbered, with every name in the rules checked against it."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from edsgym.vgdl import vocabulary
from edsgym.vgdl.actions import Action
from edsgym.vgdl.effects import (
    AddTimer,
    CollectResource,
    CollectResourceIfHeld,
    Effect,
    ShieldFrom,
    TeleportToExit,
    TransformToRandomChild,
    effect_name,
)
from edsgym.vgdl.errors import RulesError, unknown
from edsgym.vgdl.parameters import Names, Part
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.sprites import (
    Immovable,
    MovingAvatar,
    PathAltChaser,
    PathChaser,
    Portal,
    Resource,
    Sprite,
    SpriteType,
)
from edsgym.vgdl.terminations import Termination

MAX_SPRITE_TYPES = 250
MAX_NESTING = 32
MAX_RULES = 5000
MAX_SPRITES_IN_CELL = 16
LONGEST_COOLDOWN = 30_000  # fits the engine's 16 bits; in a short game any longer one acts alike


class Catalogue:
    """`kinds` are the types that can be on the board; the engine knows them by their index."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.nodes: dict[str, SpriteType] = {}
        self.lineage: dict[str, tuple[str, ...]] = {}  # from the root down to the node itself
        self._enter(rules.sprites, ())
        if "wall" not in self.nodes:
            wall = {"wall": Immovable("wall", solid=True)}
            self.nodes, self.lineage["wall"] = wall | self.nodes, ("wall",)
        if "avatar" not in self.nodes:
            self._enter([MovingAvatar("avatar")], ())
        self.kinds = [node for node in self.nodes.values() if isinstance(node, Sprite)]
        self.numbers = {kind.name: number for number, kind in enumerate(self.kinds)}
        self.names = tuple(self.numbers)
        self._members = {name: self._find_members(name) for name in self.nodes}
        self.mapping = self._read_mapping()
        self._check()
        self.resources = self._find_resources()

    def members(self, name: str) -> frozenset[int]:
        """The kinds that a name covers: those nested in it and, as in GVGAI, those it is in."""
        return self._members[name]

    def capacity(self, resource: str) -> int:
        """The most that a sprite can hold of it."""
        node = self.nodes[resource]
        return node.limit if isinstance(node, Resource) else 0

    def effects(self) -> Iterator[Effect]:
        for interaction in self.rules.interactions:
            yield from with_delayed(interaction.effect)

    def made_by(self, part: Part) -> list[int]:
        """The kinds that a sprite or an effect names as ones to make."""
        if isinstance(part, TransformToRandomChild):
            return [self.numbers[name] for name in self.kin(part.target) if name in self.numbers]
        return [self.numbers[name] for use, name in part.references() if use is Names.NEW_SPRITE]

    def kin(self, name: str) -> list[str]:
        """The names of all that the node is nested in, and of all that is nested in it."""
        return [
            other
            for other, lineage in self.lineage.items()
            if other != name and (name in lineage or other in self.lineage[name])
        ]

    def makeable(self) -> list[Sprite]:
        """The kinds that some level could place, or some rule could make."""
        return self._makeable

    @functools.cached_property
    def _makeable(self) -> list[Sprite]:
        names = {self.kinds[kind].name for kinds in self.mapping.values() for kind in kinds}
        for part in (*self.kinds, *self.effects()):
            names.update(self.names[kind] for kind in self.made_by(part))
        return [kind for kind in self.kinds if kind.name in names]

    def actions(self) -> tuple[Action, ...]:
        """All that any of the game's avatars can do, in order."""
        avatars = [kind for kind in self.makeable() if isinstance(kind, MovingAvatar)]
        return tuple(sorted({Action.NIL, *(action for one in avatars for action in one.actions)}))

    def _enter(self, nodes: Sequence[SpriteType], above: tuple[str, ...]) -> None:
        for node in nodes:
            if not isinstance(node, SpriteType) or not isinstance(node.name, str):
                raise RulesError(f"expected a named sprite type, not {node!r}")
            if node.name in self.nodes:
                raise RulesError(f"the sprite {node.name!r} is defined twice", node)
            if node.name.upper() in (EDGE, "TIME"):
                raise RulesError(f"{node.name!r} is a word of VGDL, so cannot name a sprite", node)
            if len(self.nodes) >= MAX_SPRITE_TYPES and node.name != "avatar":
                raise RulesError(f"a game has at most {MAX_SPRITE_TYPES} sprite types", node)
            if len(above) >= MAX_NESTING:
                raise RulesError(f"sprites nest at most {MAX_NESTING} deep", node)
            self.nodes[node.name] = node
            self.lineage[node.name] = (*above, node.name)
            self._enter(node.children, self.lineage[node.name])

    def _find_members(self, name: str) -> frozenset[int]:
        covered = (name, *self.kin(name))
        return frozenset(self.numbers[other] for other in covered if other in self.numbers)

    def _read_mapping(self) -> dict[str, tuple[int, ...]]:
        defaults = {"w": "wall", "A": "avatar"}
        usable = {character: name for character, name in defaults.items() if name in self.numbers}
        return self.resolve({**usable, **self.rules.mapping})

    def resolve(self, mapping: Mapping[str, str]) -> dict[str, tuple[int, ...]]:
        """The kinds that each character of a LevelMapping stands for."""
        for character, names in mapping.items():
            if len(character) != 1 or not isinstance(names, str):
                cause = "a mapping goes from one character to sprite names separated by spaces"
                raise RulesError(f"{cause}, not from {character!r} to {names!r}", character)
            if len(names.split()) > MAX_SPRITES_IN_CELL:
                raise RulesError(f"a cell holds at most {MAX_SPRITES_IN_CELL} sprites", character)
            for name in names.split():
                self._check_name(name, Names.NEW_SPRITE, character)
        return {
            character: tuple(self.numbers[name] for name in names.split())
            for character, names in mapping.items()
        }

    def _find_resources(self) -> tuple[str, ...]:
        parts: list[Part] = [*self.kinds, *self.effects()]
        used = {name for part in parts for use, name in part.references() if use is Names.RESOURCE}
        on_board = {kind.name for kind in self.makeable() if isinstance(kind, Resource)}
        for interaction in self.rules.interactions:
            if isinstance(interaction.effect, CollectResource | CollectResourceIfHeld):
                collected = (self.kinds[kind] for kind in self.members(interaction.first))
                used.update(kind.name for kind in collected if kind.name in on_board)
        return tuple(name for name in self.nodes if name in used)

    def _check_name(self, name: str, use: Names, part: object) -> None:
        if name not in self.nodes:
            raise RulesError(unknown("sprite", name, self.nodes), part)
        if use is Names.NEW_SPRITE and name not in self.numbers:
            cause = f"{name!r} only groups other sprites, so it cannot be put on the board"
            raise RulesError(cause, part)

    def _check_references(self, part: Part, blamed: object) -> None:
        for use, name in part.references():
            self._check_name(name, use, blamed)

    def _check(self) -> None:
        self._check_references(self.rules, self.rules)
        for kind in self.kinds:
            self._check_references(kind, kind)
            check_icon(kind.icon, kind)
            if isinstance(kind, PathChaser | PathAltChaser) and not self.rules.obstacles:
                raise RulesError(
                    f"{type(kind).__name__} needs the game's obstacles, as obs=wall", kind
                )
            if kind.cooldown > LONGEST_COOLDOWN and 2 * self.rules.last_tick >= LONGEST_COOLDOWN:
                cause = f"in a game of {LONGEST_COOLDOWN // 2:,} ticks or more, cooldown is at most"
                raise RulesError(f"{cause} {LONGEST_COOLDOWN:,}", kind)
        for termination in self.rules.terminations:
            if not isinstance(termination, Termination):
                raise RulesError(f"expected a termination, not {termination!r}")
            self._check_references(termination, termination)
        size = len(self.rules.terminations)
        at_edge: Counter[str] = Counter()
        for interaction in self.rules.interactions:
            self._check_interaction(interaction)
            for second in interaction.seconds if isinstance(interaction, When) else [""]:
                # GVGAI runs all of a sprite's edge rules once for each of them: n * n in all.
                size += (
                    2 * at_edge[interaction.first] + 1
                    if second == EDGE
                    else interaction.effect.repeat
                )
                at_edge[interaction.first] += second == EDGE
            if size > MAX_RULES:
                raise RulesError(f"a game has at most {MAX_RULES:,} rules", interaction)
        if size > MAX_RULES:
            raise RulesError(f"a game has at most {MAX_RULES:,} rules")

    def _check_interaction(self, interaction: When | Timed) -> None:
        if not isinstance(interaction, When | Timed) or not isinstance(interaction.effect, Effect):
            raise RulesError(f"expected a When or a Timed with an effect, not {interaction!r}")
        effect, word = interaction.effect, effect_name(type(interaction.effect))
        self._check_name(interaction.first, Names.SPRITE, interaction)
        for part in with_delayed(effect):
            self._check_references(part, interaction)
        if isinstance(effect, ShieldFrom) and effect.effect not in vocabulary.EFFECTS:
            raise RulesError(unknown("effect", effect.effect, vocabulary.EFFECTS), interaction)
        for second in interaction.seconds if isinstance(interaction, When) else [EDGE]:
            if second != EDGE:
                self._check_name(second, Names.SPRITE, interaction)
            elif effect.needs == 2:
                raise RulesError(f"{word} needs a second sprite", interaction)
            if isinstance(effect, TeleportToExit) and not any(
                isinstance(self.kinds[kind], Portal) for kind in self.members(second)
            ):
                raise RulesError(f"{word} needs a Portal, not {second!r}", interaction)


def with_delayed(effect: Effect) -> tuple[Effect, ...]:
    """The effect, and the one that it runs later if it is a timer."""
    return (effect, effect.then) if isinstance(effect, AddTimer) else (effect,)


def check_icon(icon: str, part: object = None) -> None:
    if icon and icon.lower() not in vocabulary.ICONS:
        cause = unknown("icon", icon, vocabulary.ICONS)
        known = f"; the icons are {', '.join(sorted(vocabulary.ICONS))}"
        raise RulesError(cause if cause.endswith("?") else cause + known, part)
