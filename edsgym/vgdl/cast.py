"""Who is in a level: the sprites that it places, and what can ever become of them there."""

from dataclasses import dataclass

from edsgym.vgdl.catalogue import Catalogue, with_delayed
from edsgym.vgdl.effects import CloneSprite, Effect, TransformToAll
from edsgym.vgdl.levels import EMPTY, Level
from edsgym.vgdl.parameters import Names, Part
from edsgym.vgdl.rules import EDGE, When
from edsgym.vgdl.sprites import MovingAvatar, Sprite


@dataclass(frozen=True)
class Cast:
    """All sets are of kinds. A kind can be both `tiled` and `recorded` if more of it are born."""

    placed: list[tuple[int, int]]  # (kind, cell), by kind and then in reading order
    tiled: frozenset[int]  # placed, and nothing can do more to them than kill them
    recorded: frozenset[int]  # can be records in a state
    mortal: frozenset[int]

    @property
    def present(self) -> frozenset[int]:
        return self.tiled | self.recorded


def is_inert(kind: Sprite) -> bool:
    return kind.behaviour == "drift" and not kind.drifts


def cast_of(catalogue: Catalogue, level: Level) -> Cast:
    placed = _place(catalogue, level)
    at_start = {kind for kind, _ in placed}
    born: set[int] = set()
    while True:
        more, altered, mortal = _consequences(catalogue, at_start | born)
        if more == born:
            break
        born = more
    tiled = {kind for kind in at_start - altered if is_inert(catalogue.kinds[kind])}
    return Cast(placed, frozenset(tiled), frozenset(at_start - tiled | born), frozenset(mortal))


def _place(catalogue: Catalogue, level: Level) -> list[tuple[int, int]]:
    placed: list[tuple[int, int]] = []
    seen: set[int] = set()
    rivals = [singleton_rivals(catalogue, kind) for kind in catalogue.kinds]
    has_avatar = False
    for y, row in enumerate(level.rows):
        for x, character in enumerate(row):
            if character != EMPTY and character not in catalogue.mapping:
                cause = f"{character!r} in column {x + 1} is not in the game's LevelMapping"
                raise level.error(y, f"{cause}, which has {' '.join(catalogue.mapping)}")
            for kind in catalogue.mapping.get(character, ()):
                if rivals[kind] & seen:
                    continue
                if isinstance(catalogue.kinds[kind], MovingAvatar):
                    if has_avatar:
                        raise level.error(y, f"a second avatar is in column {x + 1}")
                    has_avatar = True
                seen.add(kind)
                placed.append((kind, y * level.width + x))
    if not has_avatar:
        raise level.error(None, "the level has no avatar")
    return sorted(placed)


def singleton_rivals(catalogue: Catalogue, kind: Sprite) -> frozenset[int]:
    """The kinds whose presence keeps `kind` from being born."""
    singletons = (name for name in catalogue.lineage[kind.name] if catalogue.nodes[name].singleton)
    return frozenset().union(*map(catalogue.members, singletons))


def _consequences(catalogue: Catalogue, present: set[int]) -> tuple[set[int], set[int], set[int]]:
    """The kinds that can be born, altered and killed, if those `present` are on the board."""
    born: set[int] = set()
    altered: set[int] = set()
    mortal: set[int] = set()

    def note_births(part: Part) -> None:
        made = (name for use, name in part.references() if use is Names.NEW_SPRITE)
        born.update(catalogue.numbers[name] for name in made)

    def note(effect: Effect, firsts: set[int], seconds: set[int]) -> None:
        note_births(effect)
        mortal.update(firsts, seconds if effect.kills_second else ())
        altered.update(
            firsts if effect.alters_first else (), seconds if effect.alters_second else ()
        )
        if isinstance(effect, CloneSprite):
            born.update(firsts)
        if isinstance(effect, TransformToAll):
            mortal.update(catalogue.members(effect.target))

    for kind in present:
        note_births(catalogue.kinds[kind])
    for interaction in catalogue.rules.interactions:
        firsts = present & catalogue.members(interaction.first)
        names = interaction.seconds if isinstance(interaction, When) else [EDGE]
        seconds = {kind for name in names if name != EDGE for kind in catalogue.members(name)}
        if firsts and (seconds & present or EDGE in names):
            for effect in with_delayed(interaction.effect):
                note(effect, firsts, seconds)
    return born, altered, mortal
