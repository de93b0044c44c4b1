"""Reads the text of a VGDL game into typed rules."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from edsgym.vgdl import dialect, errata, lint, space, vocabulary
from edsgym.vgdl.catalogue import MAX_NESTING, Catalogue, check_icon
from edsgym.vgdl.effects import AddTimer, Effect, ShieldFrom, effect_name
from edsgym.vgdl.errors import RulesError, VGDLError, unknown, warn_of
from edsgym.vgdl.outline import Line, outline, read_mapping
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.sprites import Group, MovingAvatar, Sprite, SpriteType
from edsgym.vgdl.terminations import StopCounter, Termination
from edsgym.vgdl.words import Settings, arguments, build, idle, look_up, missing, split, truth

T = TypeVar("T")
TIME = "TIME"


def parse_rules(
    text: str,
    file: str = "<game>",
    parameters: Mapping[str, object] | None = None,
    *,
    warn: bool | None = None,
) -> Rules:
    """Read a game. Raises `VGDLError`, with the line, at the first mistake.

    `parameters` sets names of the file's ParameterSet. A word that does nothing, or not what it
    says, gives a `VGDLWarning`, except in the files that GVGAI publishes. `warn=True` warns of
    those too, and `warn=False` of none.
    """
    heading, sections = outline(text, file)
    choices = space.read_choices(sections.get("ParameterSet"), file)
    parser = _Parser(file, space.chosen(choices, parameters or {}))
    catalogue = parser.parse(heading, sections)
    if warn or (warn is None and not errata.is_published(text)):
        for line, cause in parser.findings(catalogue):
            warn_of(file, line, cause)
    return catalogue.rules


@dataclass
class _Definition:
    """A line of the SpriteSet, with the lines that are nested in it."""

    line: Line
    name: str
    cls: type[Sprite] | None
    settings: Settings
    children: list["_Definition"]

    def classes(self) -> Iterator[type[Sprite]]:
        """Of the sprites that get this line's settings."""
        yield from [self.cls] if self.cls else []
        for child in self.children:
            yield from child.classes()


class _Parser:
    def __init__(self, file: str, variables: dict[str, str]) -> None:
        self.file, self.variables = file, variables
        self.lines_of_parts: dict[int | str, int] = {}  # by id, or by a mapping's character
        self._findings: list[tuple[int, str]] = []
        self._unstated: list[Termination] = []  # those with no `win`

    def parse(self, heading: Line, sections: dict[str, Line]) -> Catalogue:
        def lines(title: str) -> list[Line]:
            return sections[title].children if title in sections else []

        with self.blaming(heading):
            name, settings = split(heading.text, self.variables)
            look_up("game class", name, {"BasicGame": None, "GameSpace": None})
            if "SpriteSet" not in sections:
                raise RulesError("the game has no SpriteSet")
            if settings.pop("block_size", None):
                cause = "block_size has no effect; it is py-vgdl's word, and GVGAI's is square_size"
                self.note(heading, f"{cause}; {dialect.WHERE_TO_READ}")
            self.check_words(heading, settings, name, [Rules])
        parts = {
            "sprites": tuple(
                self.sprite(self.definition(line, None, 0), {}) for line in lines("SpriteSet")
            ),
            "interactions": tuple(
                each for line in lines("InteractionSet") for each in self.interactions(line)
            ),
            "terminations": tuple(map(self.termination, lines("TerminationSet"))),
        }
        mapping, numbers = read_mapping(lines("LevelMapping"), self.file)
        self.lines_of_parts.update(numbers.items())
        with self.blaming(heading):
            rules = self.placed(build(Rules, settings, mapping=mapping, **parts), heading)
        try:
            return Catalogue(rules)
        except RulesError as error:
            key = error.part if isinstance(error.part, str) else id(error.part)
            raise VGDLError(self.file, self.lines_of_parts.get(key), str(error)) from None

    def findings(self, catalogue: Catalogue) -> list[tuple[int, str]]:
        """Each line that will not play as it reads, with what will happen."""
        found = list(lint.findings(catalogue))
        for ending in self._unstated:
            counted = (kind for _, name in ending.references() for kind in catalogue.members(name))
            if not all(isinstance(catalogue.kinds[kind], MovingAvatar) for kind in counted):
                found.append((ending, "there is no win=, so this ending is a loss"))
        return sorted({*self._findings, *((self.lines_of_parts[id(a)], b) for a, b in found)})

    @contextmanager
    def blaming(self, line: Line) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            raise VGDLError(self.file, line.number, str(error)) from None

    def placed(self, part: T, line: Line) -> T:
        self.lines_of_parts[id(part)] = line.number
        return part

    def note(self, line: Line, cause: str) -> None:
        self._findings.append((line.number, cause))

    def check_words(
        self,
        line: Line,
        settings: Settings,
        word: str,
        readers: Collection[type],
        also: Collection[str] = (),
    ) -> None:
        for name in idle(settings, readers, also):
            self.note(line, f"the parameter {name} has no effect on {word}")

    def halves(self, line: Line, form: str) -> tuple[list[str], str, Settings]:
        names, arrow, rest = line.text.partition(">")
        if not arrow:
            raise RulesError(f"expected '{form}', but the line has no '>'")
        return names.split(), *split(rest, self.variables)

    def definition(self, line: Line, inherited: type[Sprite] | None, depth: int) -> _Definition:
        with self.blaming(line):
            if depth >= MAX_NESTING:
                raise RulesError(f"sprites nest at most {MAX_NESTING} deep")
            names, word, settings = self.halves(line, "name > Class parameter=value")
            if len(names) != 1:
                raise RulesError(f"expected one sprite name before '>', not {len(names)}")
            own = look_up("sprite class", word, vocabulary.SPRITE_CLASSES) if word else None
        # As in GVGAI, a parent's class overrules the line's own, which only passes downwards.
        if inherited and own not in (None, inherited) and not line.children:
            self.note(
                line, f"{names[0]} keeps its parent's class, {inherited.__name__}, not {word}"
            )
        children = [self.definition(child, own or inherited, depth + 1) for child in line.children]
        return _Definition(line, names[0], inherited or own, settings, children)

    def sprite(self, defined: _Definition, inherited: Settings) -> SpriteType:
        line, name, own = defined.line, defined.name, defined.settings
        settings = inherited | own
        cls: type[SpriteType] | None = defined.cls
        with self.blaming(line):
            readers = dict.fromkeys(defined.classes()) or {Sprite: None}
            self.check_words(line, own, " or ".join(each.__name__ for each in readers), readers)
            check_icon(own.get("icon", ""))  # here, as its line may only pass it on
            if line.children and (cls is None or missing(cls, settings)):
                arguments(cls or Sprite, own)  # a bad value is this line's fault, not a child's
                cls = Group
            if cls is None:
                raise RulesError(f"the sprite {name!r} has no class, and inherits none")
            build(cls, settings, name=name)
        if own.get("color", "RANDOM").upper() not in vocabulary.COLOURS:
            cause = unknown("color", own["color"], vocabulary.COLOURS)
            self.note(line, f"{name} is drawn as if it had no color: {cause}")
        heritage = {key: value for key, value in settings.items() if key != "singleton"}
        children = tuple(self.sprite(child, heritage) for child in defined.children)
        return self.placed(build(cls, settings, name=name, children=children), line)

    def interactions(self, line: Line) -> list[When | Timed]:
        with self.blaming(line):
            names, word, settings = self.halves(line, "first second > effect")
            if len(names) < 2:
                raise RulesError("an interaction needs two sprites before '>'")
            first, *seconds = (n.upper() if n.upper() in (EDGE, TIME) else n for n in names)
            timed = TIME in (first, *seconds)
            effect = self.effect(line, word, settings, timed)
            if first != EDGE and not timed:
                found: list[When | Timed] = [When(first, tuple(seconds), effect)]
            else:
                found = [self.pair(line, first, second, effect, settings) for second in seconds]
        return [self.placed(interaction, line) for interaction in found]

    def effect(self, line: Line, word: str, settings: Settings, timed: bool) -> Effect:
        cls = look_up("effect", word, vocabulary.EFFECTS)
        also = vocabulary.TIME_PARAMETERS if timed else frozenset()
        if cls not in (AddTimer, ShieldFrom):
            self.check_words(line, settings, word, [cls], also)
            return build(cls, settings)
        if "ftype" not in settings:
            idle(settings, [cls, *vocabulary.EFFECTS.values()])  # it may be misspelt
            raise RulesError(f"{word} needs the parameter ftype")
        named = look_up("effect for ftype", settings["ftype"], vocabulary.EFFECTS)
        if cls is ShieldFrom:
            self.check_words(line, settings, word, [cls], also)
            return build(cls, settings | {"ftype": effect_name(named)})
        if named is AddTimer:
            raise RulesError("a timer cannot start another timer")
        self.check_words(line, settings, word, [cls, named], also | {"ftype"})
        own = {parameter.vgdl_name for parameter in parameters_of(Effect)}
        rest = {key: value for key, value in settings.items() if key not in own}
        return build(cls, settings, then=build(named, rest))

    def pair(
        self, line: Line, first: str, second: str, effect: Effect, settings: Settings
    ) -> When | Timed:
        one, other = (second, first) if first in (EDGE, TIME) else (first, second)
        if one in (EDGE, TIME):
            raise RulesError(f"a rule between {one} and {other} is not supported")
        if other != TIME:
            return When(one, (other,), effect)
        repeats = truth("repeating", settings.get("repeating", "False"))
        start = settings.get("nextExecution", "-1")
        waits = start != "-1"  # GVGAI waits for `timer`, whatever this is
        if not (repeats or waits):
            if "timer" in settings and not isinstance(effect, AddTimer):
                self.note(line, "with no nextExecution, this runs once, on the first tick")
            return Timed(one, effect)
        if not re.fullmatch(r"0*[1-9][0-9]{0,5}", settings.get("timer", "")):
            raise RulesError("this TIME rule needs a timer from 1 to 999,999")
        timer = int(settings["timer"])
        if waits and start.lstrip("0") != str(timer):
            cause = f"this first runs when the clock reads timer={timer}, not nextExecution={start}"
            self.note(line, cause)
        return Timed(one, effect, timer * repeats, timer * waits)

    def termination(self, line: Line) -> Termination:
        with self.blaming(line):
            word, settings = split(line.text, self.variables)
            cls = look_up("termination", word, vocabulary.TERMINATIONS)
            self.check_words(line, settings, word, [cls])
            ending = self.placed(build(cls, settings), line)
        if not ("win" in settings or ending.by_score or isinstance(ending, StopCounter)):
            self._unstated.append(ending)
        return ending
