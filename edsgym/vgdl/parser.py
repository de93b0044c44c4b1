"""Reads the text of a VGDL game into typed rules."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from edsgym.vgdl import space, vocabulary
from edsgym.vgdl.catalogue import MAX_NESTING, Catalogue
from edsgym.vgdl.effects import AddTimer, Effect, ShieldFrom
from edsgym.vgdl.errors import RulesError, VGDLError
from edsgym.vgdl.outline import Line, outline
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.sprites import Group, Sprite, SpriteType
from edsgym.vgdl.terminations import Termination
from edsgym.vgdl.words import Settings, arguments, build, look_up, missing, split, truth

T = TypeVar("T")
TIME = "TIME"


def parse_rules(
    text: str,
    file: str = "<game>",
    parameters: Mapping[str, object] | None = None,
    *,
    warn: bool = False,
) -> Rules:
    """Read a game. Raises `VGDLError`, with the line, at the first mistake.

    `parameters` sets names of the file's ParameterSet. `warn` gives a warning for each parameter
    that has no effect where it stands.
    """
    heading, sections = outline(text, file)
    choices = space.read_choices(sections.get("ParameterSet"), file)
    return _Parser(file, space.chosen(choices, parameters or {}), warn).parse(heading, sections)


class _Parser:
    def __init__(self, file: str, variables: dict[str, str], warn: bool) -> None:
        self.file, self.variables, self.warn = file, variables, warn
        self.lines_of_parts: dict[int | str, int] = {}  # by id, or by a mapping's character

    def parse(self, heading: Line, sections: dict[str, Line]) -> Rules:
        def lines(title: str) -> list[Line]:
            return sections[title].children if title in sections else []

        with self.blaming(heading):
            name, settings = split(heading.text, self.variables)
            look_up("game class", name, {"BasicGame": None, "GameSpace": None})
            if "SpriteSet" not in sections:
                raise RulesError("the game has no SpriteSet")
        parts = {
            "sprites": tuple(self.sprite(line, None, {}, 0) for line in lines("SpriteSet")),
            "interactions": tuple(
                each for line in lines("InteractionSet") for each in self.interactions(line)
            ),
            "terminations": tuple(map(self.termination, lines("TerminationSet"))),
            "mapping": self.mapping(lines("LevelMapping")),
        }
        with self.blaming(heading):
            rules = self.noted(build(Rules, settings, **parts), heading)
        self.note_idle(heading, settings, Rules)
        try:
            Catalogue(rules)
        except RulesError as error:
            key = error.part if isinstance(error.part, str) else id(error.part)
            raise VGDLError(self.file, self.lines_of_parts.get(key), str(error)) from None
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

    def note_idle(
        self, line: Line, settings: Settings, *readers: type, timed: bool = False
    ) -> None:
        read = {parameter.vgdl_name for cls in readers for parameter in parameters_of(cls)}
        read |= vocabulary.COSMETIC_PARAMETERS | (vocabulary.TIMER_PARAMETERS if timed else set())
        for name in sorted(settings.keys() - read) if self.warn else ():
            cause = f"the parameter {name} has no effect on {readers[0].__name__}"
            warnings.warn(str(VGDLError(self.file, line.number, cause)), stacklevel=1)

    def definition(self, line: Line, form: str) -> tuple[list[str], str, Settings]:
        names, arrow, rest = line.text.partition(">")
        if not arrow:
            raise RulesError(f"expected '{form}', but the line has no '>'")
        return names.split(), *split(rest, self.variables)

    def sprite(
        self, line: Line, parent_class: type[Sprite] | None, inherited: Settings, depth: int
    ) -> SpriteType:
        with self.blaming(line):
            if depth >= MAX_NESTING:
                raise RulesError(f"sprites nest at most {MAX_NESTING} deep")
            names, class_name, own = self.definition(line, "name > Class parameter=value")
            if len(names) != 1:
                raise RulesError(f"expected one sprite name before '>', not {len(names)}")
            own_class = None
            if class_name:
                own_class = look_up("sprite class", class_name, vocabulary.SPRITE_CLASSES)
            settings = inherited | own
            # As in GVGAI, a parent's class overrules the line's own, which only passes downwards.
            cls: type[SpriteType] | None = parent_class or own_class
            if line.children and (cls is None or missing(cls, settings)):
                arguments(cls or Sprite, own)  # a bad value is this line's fault, not a child's
                cls = Group
            if cls is None:
                raise RulesError(f"the sprite {names[0]!r} has no class, and inherits none")
            build(cls, settings, name=names[0])
        if not line.children:
            self.note_idle(line, own, cls)
        heritage = {key: value for key, value in settings.items() if key != "singleton"}
        children = tuple(
            self.sprite(child, own_class or parent_class, heritage, depth + 1)
            for child in line.children
        )
        return self.noted(build(cls, settings, name=names[0], children=children), line)

    def interactions(self, line: Line) -> list[When | Timed]:
        with self.blaming(line):
            names, name, settings = self.definition(line, "first second > effect")
            if len(names) < 2:
                raise RulesError("an interaction needs two sprites before '>'")
            first, *seconds = (n.upper() if n.upper() in (EDGE, TIME) else n for n in names)
            effect = _effect(name, settings)
            if first not in (EDGE, TIME) and TIME not in seconds:
                found: list[When | Timed] = [When(first, tuple(seconds), effect)]
            else:
                found = [_pair(first, second, effect, settings) for second in seconds]
        delayed = [type(effect.then)] if isinstance(effect, AddTimer) else []
        timed = bool(delayed) or TIME in (first, *seconds)
        self.note_idle(line, settings, type(effect), *delayed, timed=timed)
        return [self.noted(interaction, line) for interaction in found]

    def termination(self, line: Line) -> Termination:
        with self.blaming(line):
            name, settings = split(line.text, self.variables)
            cls = look_up("termination", name, vocabulary.TERMINATIONS)
            self.note_idle(line, settings, cls)
            return self.noted(build(cls, settings), line)

    def mapping(self, lines: list[Line]) -> dict[str, str]:
        mapping: dict[str, str] = {}
        for line in lines:
            with self.blaming(line):
                match = re.fullmatch(r"(\S)\s*>(.*)", line.text)
                if not match:
                    raise RulesError("expected one character, '>', and the sprites it stands for")
                character, names = match[1], " ".join(match[2].split())
                if mapping.setdefault(character, names) != names:
                    earlier = self.lines_of_parts[character]
                    raise RulesError(
                        f"{character!r} already has another meaning, in line {earlier}"
                    )
                self.lines_of_parts[character] = line.number
        return mapping


def _effect(name: str, settings: Settings) -> Effect:
    cls = look_up("effect", name, vocabulary.EFFECTS)
    if cls not in (AddTimer, ShieldFrom):
        return build(cls, settings)
    named = look_up("effect for ftype", settings.get("ftype", ""), vocabulary.EFFECTS)
    if cls is ShieldFrom:
        return build(cls, settings | {"ftype": vocabulary.effect_name(named)})
    if named is AddTimer:
        raise RulesError("a timer cannot start another timer")
    own = {parameter.vgdl_name for parameter in parameters_of(Effect)}
    rest = {key: value for key, value in settings.items() if key not in own}
    return build(cls, settings, then=build(named, rest))


def _pair(first: str, second: str, effect: Effect, settings: Settings) -> When | Timed:
    one, other = (second, first) if first in (EDGE, TIME) else (first, second)
    if one in (EDGE, TIME):
        raise RulesError(f"a rule between {one} and {other} is not supported")
    if other != TIME:
        return When(one, (other,), effect)
    repeats = truth("repeating", settings.get("repeating", "False"))
    waits = settings.get("nextExecution", "-1") != "-1"  # GVGAI waits for `timer`, whatever this is
    if not (repeats or waits):
        return Timed(one, effect)
    if not re.fullmatch(r"0*[1-9][0-9]{0,5}", settings.get("timer", "")):
        raise RulesError("this TIME rule needs a timer from 1 to 999,999")
    return Timed(one, effect, int(settings["timer"]) * repeats, int(settings["timer"]) * waits)
