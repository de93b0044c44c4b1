"""Writes typed rules as the text of a VGDL game."""

import dataclasses
from collections.abc import Iterator
from enum import Enum

from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.effects import AddTimer, effect_name
from edsgym.vgdl.errors import RulesError
from edsgym.vgdl.parameters import Part, items_of, parameters_of
from edsgym.vgdl.parser import parse_rules
from edsgym.vgdl.rules import Rules, Timed, When
from edsgym.vgdl.sprites import Sprite, SpriteType
from edsgym.vgdl.terminations import Termination

INDENT = "    "


def write_rules(rules: Rules) -> str:
    """Text that `parse_rules` reads back as the same game."""
    Catalogue(rules)
    sections = {
        "SpriteSet": [line for node in rules.sprites for line in _sprite(node, set())],
        "InteractionSet": [interaction_line(interaction) for interaction in rules.interactions],
        "TerminationSet": [ending_line(ending) for ending in rules.terminations],
        "LevelMapping": [f"{character} > {names}" for character, names in rules.mapping.items()],
    }
    lines = [_words("BasicGame", _settings(rules))]
    for title, entries in sections.items():
        lines += [INDENT + title, *(2 * INDENT + entry for entry in entries)]
    text = "\n".join(lines) + "\n"
    _check_round_trip(rules, text)
    return text


def _check_round_trip(rules: Rules, text: str) -> None:
    """VGDL cannot say all that typed rules can: ' ' as a character, or a child's own class."""
    written, read = Catalogue(rules), Catalogue(parse_rules(text, "the rules as VGDL", warn=False))
    for name, node in written.nodes.items():
        if dataclasses.replace(node, children=()) != dataclasses.replace(
            read.nodes.get(name, SpriteType(name)), children=()
        ):
            raise RulesError(f"VGDL cannot express the sprite {name!r} where it is nested", node)
    if lost := written.mapping.keys() - read.mapping.keys():
        raise RulesError(f"VGDL cannot map the character {lost.pop()!r}")


def _settings(part: Part, always: set[str] | frozenset[str] = frozenset()) -> dict[str, str]:
    """The parameters that differ from their defaults, or that are named in `always`."""
    settings = {}
    for parameter in parameters_of(type(part)):
        value = getattr(part, parameter.field)
        if value != "" and (value != parameter.default or parameter.vgdl_name in always):
            items = items_of(parameter, value)
            texts = (item.name if isinstance(item, Enum) else str(item) for item in items)
            settings[parameter.vgdl_name] = ",".join(texts)
    return settings


def _words(head: str, settings: dict[str, str]) -> str:
    return " ".join([head, *(f"{name}={value}" for name, value in settings.items())])


def _sprite(node: SpriteType, inherited: set[str], has_class: bool = False) -> Iterator[str]:
    settings = _settings(node, inherited)
    # Under a parent with a class, the class on a line is not its own, but its children's.
    named = node.children[0] if has_class and node.children else node
    head = f"{node.name} > {type(named).__name__ if isinstance(named, Sprite) else ''}".rstrip()
    has_class |= isinstance(node, Sprite)
    yield _words(head, settings)
    for child in node.children:
        for line in _sprite(child, inherited | settings.keys() - {"singleton"}, has_class):
            yield INDENT + line


def ending_line(ending: Termination) -> str:
    return _words(type(ending).__name__, _settings(ending, {"win", "limit"}))


def rule_text(rule: When | Timed) -> str:
    """Its line, for a person. VGDL cannot say every start of a repeating rule, so none is given."""
    if isinstance(rule, Timed) and rule.every:
        rule = dataclasses.replace(rule, start=0)
    return interaction_line(rule)


def interaction_line(interaction: When | Timed) -> str:
    effect = interaction.effect
    name, settings = effect_name(type(effect)), _settings(effect)
    if isinstance(effect, AddTimer):
        settings |= {"ftype": effect_name(type(effect.then))} | _settings(effect.then)
    if isinstance(interaction, When):
        seconds = " ".join(interaction.seconds)
        return _words(f"{interaction.first} {seconds} > {name}", settings)
    if interaction.every and interaction.start not in (0, interaction.every):
        raise RulesError("in VGDL a repeating rule starts at once or after one period", interaction)
    if interaction.start:
        settings |= {"timer": str(interaction.start), "nextExecution": str(interaction.start)}
    if interaction.every:
        settings |= {"timer": str(interaction.every), "repeating": "True"}
    return _words(f"{interaction.first} TIME > {name}", settings)
