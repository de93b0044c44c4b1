"""Reads the text of a VGDL game into typed rules."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from typing import Any, TypeVar

from edsgym.vgdl import vocabulary
from edsgym.vgdl.catalogue import MAX_NESTING, Catalogue
from edsgym.vgdl.effects import AddTimer, Effect, SubtractHealthPoints
from edsgym.vgdl.errors import RulesError, VGDLError, unknown
from edsgym.vgdl.outline import Line, outline
from edsgym.vgdl.parameters import Parameter, parameters_of
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.sprites import Group, Sprite, SpriteType
from edsgym.vgdl.terminations import Termination

T = TypeVar("T")
Settings = dict[str, str]  # a line's name=value pairs

_SPELLINGS = {
    name.lower(): name
    for name in (*vocabulary.KNOWN_PARAMETERS, "square_size", "no_players")
}  # fmt: skip
_UNSUPPORTED = {
    name.lower() for name in vocabulary.UNSUPPORTED_CLASSES | vocabulary.UNSUPPORTED_PARAMETERS
}


def parse_rules(text: str, file: str = "<game>") -> Rules:
    """Read a game. Raises `VGDLError`, with the line, at the first mistake."""
    return _Parser(file).parse(text)


class _Parser:
    def __init__(self, file: str) -> None:
        self.file = file
        self.lines_of_parts: dict[int, int] = {}
        self.lines_of_characters: dict[str, int] = {}

    def parse(self, text: str) -> Rules:
        heading, sections = outline(text, self.file)

        def lines(title: str) -> list[Line]:
            return sections[title].children if title in sections else []

        with self.blaming(heading):
            name, settings = _split(heading.text)
            _look_up("game class", name, {"BasicGame": None})
            if settings.get("no_players", "1") != "1":
                raise RulesError(f"no_players={settings['no_players']} is not supported yet")
            if "SpriteSet" not in sections:
                raise RulesError("the game has no SpriteSet")
        if "ParameterSet" in sections:
            number = sections["ParameterSet"].number
            raise VGDLError(self.file, number, "ParameterSet is not supported yet")
        parts = {
            "sprites": tuple(self.sprite(line, None, {}, 0) for line in lines("SpriteSet")),
            "interactions": tuple(
                each for line in lines("InteractionSet") for each in self.interactions(line)
            ),
            "terminations": tuple(map(self.termination, lines("TerminationSet"))),
            "mapping": self.mapping(lines("LevelMapping")),
        }
        with self.blaming(heading):
            rules = _build(Rules, settings, **parts)
        try:
            Catalogue(rules)
        except RulesError as error:
            if isinstance(error.part, str):
                raise VGDLError(
                    self.file, self.lines_of_characters[error.part], str(error)
                ) from None
            raise VGDLError(
                self.file, self.lines_of_parts.get(id(error.part)), str(error)
            ) from None
        return rules

    @contextmanager
    def blaming(self, line: Line) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            raise VGDLError(self.file, line.number, str(error)) from None

    def noted(self, part: T, line: Line) -> T:
        self.lines_of_parts[id(part)] = line.number
        return part

    def sprite(
        self, line: Line, parent_class: type[Sprite] | None, inherited: Settings, depth: int
    ) -> SpriteType:
        with self.blaming(line):
            if depth >= MAX_NESTING:
                raise RulesError(f"sprites nest at most {MAX_NESTING} deep")
            names, class_name, own = _split_definition(line.text, "name > Class parameter=value")
            if len(names) != 1:
                raise RulesError(f"expected one sprite name before '>', not {len(names)}")
            own_class = None
            if class_name:
                own_class = _look_up("sprite class", class_name, vocabulary.SPRITE_CLASSES)
            settings = inherited | own
            heritage = {key: value for key, value in settings.items() if key != "singleton"}
            # As in GVGAI, a parent's class overrules the line's own, which only passes downwards.
            cls: type[SpriteType] | None = parent_class or own_class
            if line.children and (cls is None or _missing(cls, settings)):
                _arguments(
                    cls or Sprite, own
                )  # a bad value is this line's fault, not its children's
                cls = Group
            if cls is None:
                raise RulesError(f"the sprite {names[0]!r} has no class, and inherits none")
            arguments = _arguments(cls, settings)
            if not line.children:
                return self.noted(_build(cls, settings, name=names[0]), line)
            cls(name=names[0], **arguments)
        children = tuple(
            self.sprite(child, own_class or parent_class, heritage, depth + 1)
            for child in line.children
        )
        return self.noted(cls(name=names[0], children=children, **arguments), line)

    def interactions(self, line: Line) -> list[When | Timed]:
        with self.blaming(line):
            names, name, settings = _split_definition(line.text, "first second > effect")
            if len(names) < 2:
                raise RulesError("an interaction needs two sprites before '>'")
            effect = _effect(name, settings)
            first, *seconds = (
                name.upper() if name.upper() in (EDGE, "TIME") else name for name in names
            )
            found: list[When | Timed] = []
            for second in seconds:
                one, other = (second, first) if first in (EDGE, "TIME") else (first, second)
                if one in (EDGE, "TIME"):
                    raise RulesError(f"a rule between {one} and {other} is not supported yet")
                if other == "TIME":
                    found.append(Timed(one, effect, _period(settings)))
                else:
                    found.append(When(one, other, effect))
            return [self.noted(interaction, line) for interaction in found]

    def termination(self, line: Line) -> Termination:
        with self.blaming(line):
            name, settings = _split(line.text)
            cls = _look_up("termination", name, vocabulary.TERMINATIONS)
            return self.noted(_build(cls, settings), line)

    def mapping(self, lines: list[Line]) -> dict[str, str]:
        mapping: dict[str, str] = {}
        for line in lines:
            with self.blaming(line):
                match = re.fullmatch(r"(\S)\s*>(.*)", line.text)
                if not match:
                    raise RulesError("expected one character, '>', and the sprites it stands for")
                character, names = match[1], " ".join(match[2].split())
                if mapping.setdefault(character, names) != names:
                    earlier = self.lines_of_characters[character]
                    raise RulesError(
                        f"{character!r} already has another meaning, in line {earlier}"
                    )
                self.lines_of_characters[character] = line.number
        return mapping


def _split(text: str) -> tuple[str, Settings]:
    """The one bare word of a text, or "", and its settings under their proper spellings."""
    words: list[str] = []
    settings: Settings = {}
    tokens = "=".join(piece.strip() for piece in text.split("=")).split()
    for token in sorted(
        tokens, key=lambda token: "=" in token
    ):  # blame a class before its settings
        key, is_setting, value = token.partition("=")
        if key.lower() in _UNSUPPORTED:
            raise RulesError(f"{'the parameter ' if is_setting else ''}{key} is not supported yet")
        if not is_setting:
            words.append(token)
            continue
        if key.lower() not in _SPELLINGS:
            raise RulesError(unknown("parameter", key, _SPELLINGS.values()))
        if not value or "=" in value:
            raise RulesError(f"the parameter {key} has no value")
        if settings.setdefault(_SPELLINGS[key.lower()], value) != value:
            raise RulesError(f"the parameter {key} is given two values")
    if len(words) > 1:
        raise RulesError(f"expected name=value after {words[0]!r}, not {words[1]!r}")
    return words[0] if words else "", settings


def _split_definition(text: str, form: str) -> tuple[list[str], str, Settings]:
    names, arrow, rest = text.partition(">")
    if not arrow:
        raise RulesError(f"expected '{form}', but the line has no '>'")
    return names.split(), *_split(rest)


def _look_up(what: str, name: str, table: Mapping[str, T]) -> T:
    for known, value in table.items():
        if known.lower() == name.lower():
            return value
    if name.lower() in _UNSUPPORTED:
        raise RulesError(f"{name} is not supported yet")
    raise RulesError(unknown(what, name, table) if name else f"the {what} is missing")


def _effect(name: str, settings: Settings) -> Effect:
    cls = _look_up("effect", name, vocabulary.EFFECTS)
    if cls is SubtractHealthPoints and "stype" in settings:
        raise RulesError(f"the parameter stype of {name} is not supported yet")
    if cls is not AddTimer:
        return _build(cls, settings)
    if _period(settings):
        raise RulesError(f"the parameter repeating of {name} is not supported yet")
    delayed = _look_up("effect for ftype", settings.get("ftype", ""), vocabulary.EFFECTS)
    if delayed is AddTimer:
        raise RulesError("a timer cannot start another timer")
    return _build(cls, settings, then=_build(delayed, settings | {"scoreChange": "0"}))


def _period(settings: Settings) -> int:
    if not _truth("repeating", settings.get("repeating", "False")):
        return 0
    if not re.fullmatch(r"0*[1-9][0-9]{0,5}", settings.get("timer", "")):
        raise RulesError("a repeating effect needs a timer from 1 to 999,999")
    return int(settings["timer"])


def _missing(cls: type, settings: Settings) -> list[str]:
    required = (parameter.vgdl_name for parameter in parameters_of(cls) if parameter.required)
    return [name for name in required if name not in settings]


def _arguments(cls: type, settings: Settings) -> dict[str, Any]:
    return {
        parameter.field: _value(parameter, settings[parameter.vgdl_name])
        for parameter in parameters_of(cls)
        if parameter.vgdl_name in settings
    }


def _build(cls: type[T], settings: Settings, **parts: Any) -> T:
    if missing := _missing(cls, settings):
        raise RulesError(f"{cls.__name__} needs the parameter {missing[0]}")
    return cls(**_arguments(cls, settings), **parts)


def _truth(name: str, text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise RulesError(f"{name} must be True or False, not {text!r}")
    return text.lower() == "true"


def _value(parameter: Parameter, text: str) -> object:
    name = parameter.vgdl_name
    if parameter.names and "," in text:
        raise RulesError(f"a list of sprites in {name} is not supported yet")
    if parameter.type is bool:
        return _truth(name, text)
    if issubclass(parameter.type, Enum):
        return _look_up(name, text, parameter.type.__members__)
    try:
        value = parameter.type(text)
    except ValueError:
        wanted = "a whole number" if parameter.type is int else "a number, with a decimal point"
        raise RulesError(f"{name} must be {wanted}, not {text!r}") from None
    if parameter.bounds and value not in parameter.bounds:
        raise RulesError(f"{name} must be {parameter.bounds}, not {text}")
    return value
