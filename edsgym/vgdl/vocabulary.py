"""The words of VGDL: those that we implement, those without effect, and those that we refuse."""

from collections.abc import Iterator
from types import ModuleType
from typing import TypeVar

from edsgym.vgdl import effects, sprites, terminations
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.rules import Rules

T = TypeVar("T")


def _classes(module: ModuleType, base: type[T]) -> Iterator[type[T]]:
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, base) and value is not base:
            yield value


def effect_name(cls: type[effects.Effect]) -> str:
    return cls.__name__[0].lower() + cls.__name__[1:]


SPRITE_CLASSES = {cls.__name__: cls for cls in _classes(sprites, sprites.Sprite)}
EFFECTS = {effect_name(cls): cls for cls in _classes(effects, effects.Effect)}
TERMINATIONS = {cls.__name__: cls for cls in _classes(terminations, terminations.Termination)}

# These say how GVGAI draws a game or reads its keyboard.
COSMETIC_PARAMETERS = frozenset(
    "img orientedImg autotiling randomtiling frameRate shrinkfactor draw_arrow key_handler".split()
)

# GVGAI passes over these, and over any that belongs to another class. Its own games rely on that.
IDLE_PARAMETERS = frozenset({"alternate_keys"})

# These are read by the parser itself, for TIME rules and timers.
TIMER_PARAMETERS = frozenset({"ftype", "nextExecution", "repeating", "timer"})

_PARTS: list[type] = [Rules, *SPRITE_CLASSES.values(), *EFFECTS.values(), *TERMINATIONS.values()]
KNOWN_PARAMETERS = {
    *COSMETIC_PARAMETERS,
    *IDLE_PARAMETERS,
    *TIMER_PARAMETERS,
    *(parameter.vgdl_name for cls in _PARTS for parameter in parameters_of(cls)),
}

# GVGAI has these, but none of its games uses them, so there is nothing to check ours against.
UNSUPPORTED_CLASSES = frozenset(
    """
    AlternateChaser Conveyor ErraticMissile NullAvatar RandomAltChaser RandomInertial
    ResourcePack SpriteProducer spawnIfCounterSubTypes waterPhysics
    """.split()
)
UNSUPPORTED_PARAMETERS = frozenset(
    "applyScore is_oriented limits maxHealthPoints only_active resource_name rotation".split()
)
